//go:build !amd64 || purego

package rowdiff

import "github.com/tieout/tieout/sdk"

func (h *hasher) add(states []uint64, data []byte, cells []sdk.Span, stride int) {
	h.addPortable(states, data, cells, stride)
}

func (h *hasher) addTrimmed(states []uint64, data []byte, cells []sdk.Span, stride int) {
	h.addTrimmedPortable(states, data, cells, stride)
}

func foldASCII(dst, text []byte) bool { return foldASCIIPortable(dst, text) }

func countVisible(data []byte, cells []sdk.Span, stride int) int {
	return countVisiblePortable(data, cells, stride)
}

func (h *hasher) records(hashes []uint64, written []byte, starts []uint32) {
	h.recordsPortable(hashes, written, starts)
}

func makeEntries(entries []entry, partitions []uint8, keyHashes, rowHashes []uint64, row, hashMask uint64, counts *[indexPartitions]uint16) {
	makeEntriesPortable(entries, partitions, keyHashes, rowHashes, row, hashMask, counts)
}

func scatter(grouped, entries []entry, partitions []uint8, next *[indexPartitions]uint32) {
	scatterPortable(grouped, entries, partitions, next)
}

func putPlainMembers(dst []byte, object []member, cells [][]byte) (size, done int) {
	return putPlainMembersPortable(dst, object, cells)
}
