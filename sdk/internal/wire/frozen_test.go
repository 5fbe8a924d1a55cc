package wire

import (
	"slices"
	"testing"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

// Plugins that are already built depend on these bytes. The messages are frozen in testdata/frozen.

func TestFrozenHandshake(t *testing.T) {
	cookie := handshake()
	if cookie.MagicCookieKey != "TIEOUT_PLUGIN" || cookie.MagicCookieValue != "formats-and-sinks" || versions(nil)[1]["tieout"] == nil {
		t.Errorf("version 1 is no longer offered as it was: %+v, %v", cookie, versions(nil))
	}
}

func TestFrozenBatchLayout(t *testing.T) {
	const frozen = "\x07\x00\x00\x00\x00\x00\x00\x00" + "\x02\x00\x00\x00" + "\x02\x00\x00\x00" + "\x03\x00\x00\x00" +
		"\x01\x00\x00\x00" + "\x02\x00\x00\x00" + "\x02\x00\x00\x00" + "\x00\x00\x00\x00" +
		"\x01\x00\x00\x00" + "\x01\x00\x00\x00" + "\x01\x00\x00\x00" + "\x03\x00\x00\x00" +
		"\x02\x00\x03" + "abcde"
	var want, got sdk.Batch
	want.AppendString("ab")
	want.AppendString("")
	want.EndRow(7)
	want.AppendString("cde")
	want.EndRow(10)

	if err := unpack(&got, mem.BufferSlice{mem.SliceBuffer(frozen)}, nil); err != nil || !slices.Equal(describe(&got), describe(&want)) {
		t.Errorf("read %q, %v; want %q", describe(&got), err, describe(&want))
	}
	packed, err := new(packer).pack(&want)
	if err != nil || len(packed) != 1 {
		t.Fatalf("packed %d payloads: %v", len(packed), err)
	}
	if wrote := string(packed[0].ReadOnlyData()); wrote != frozen {
		t.Errorf("wrote %q, want %q", wrote, frozen)
	}
}
