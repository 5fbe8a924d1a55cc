package main

import (
	"encoding/binary"
	"errors"

	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

var errMalformedRow = errors.New("the server sent a row that does not fit its description")

// appendRows adds whole DataRow messages to a batch. They are copied at once, and cells that need
// no decoding stay where they lie.
func (r *reader) appendRows(b *sdk.Batch, messages []byte) error {
	const countBytes, lengthBytes = 2, 4
	base := len(b.Data)
	b.Data = append(b.Data, messages...)
	for at := 0; at < len(messages); {
		end := at + messageBytes(messages[at:])
		at += headerBytes + countBytes
		for i := range r.decoders {
			if at+lengthBytes > end {
				return errMalformedRow
			}
			size := int(int32(binary.BigEndian.Uint32(messages[at:])))
			at += lengthBytes
			switch decoder := &r.decoders[i]; {
			case size < 0:
				if decoder.wanted {
					sqldb.AppendNull(b, r.style)
				}
				continue
			case size > end-at || decoder.size != 0 && decoder.size != size:
				return errMalformedRow
			case !decoder.wanted:
			case decoder.append == nil || decoder.onlyWords && size > 0 && messages[at+size-1] <= '9':
				b.Cells = append(b.Cells, sdk.Span{Off: uint32(base + at), Len: uint32(size)})
			default:
				start := len(b.Data)
				b.Data = decoder.append(b.Data, messages[at:at+size])
				b.Cells = append(b.Cells, sdk.Span{Off: uint32(start), Len: uint32(len(b.Data) - start)})
			}
			at += size
		}
		if at != end {
			return errMalformedRow
		}
		r.EndRow(b, 0)
	}
	return nil
}
