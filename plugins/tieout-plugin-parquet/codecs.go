package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errWrongSize = errors.New("a page is not the size that its header declares")

// codecs decompresses one page at a time, and keeps its memory for the next.
type codecs struct {
	codec    format.CompressionCodec
	dst, src []byte

	snappy snappyStream
	zstd   *zstd.Decoder
	gzip   gzip.Reader
	brotli *brotli.Reader
}

func (c *codecs) begin(codec format.CompressionCodec, dst, src []byte) {
	c.codec, c.dst, c.src, c.snappy = codec, dst[:len(dst):len(dst)], src, snappyStream{}
	if codec == format.Snappy {
		c.snappy = newSnappyStream(c.dst, src)
	}
}

// finish fills dst exactly, and never makes more than that.
func (c *codecs) finish() (err error) {
	dst, src := c.dst, c.src
	if len(dst) == 0 {
		return nil
	}
	switch c.codec {
	case format.Snappy:
		err = c.snappy.finish()
	case format.Zstd:
		err = c.unzstd(dst, src)
	case format.Gzip:
		if err = c.gzip.Reset(bytes.NewReader(src)); err == nil {
			err = readExactly(dst, &c.gzip)
		}
	case format.Brotli:
		if c.brotli == nil {
			c.brotli = brotli.NewReader(nil)
		}
		if err = c.brotli.Reset(bytes.NewReader(src)); err == nil {
			err = readExactly(dst, c.brotli)
		}
	case format.Lz4Raw:
		err = unlz4(dst, src)
	case format.Lz4:
		// Writers disagree on whether the deprecated codec has Hadoop's framing.
		if err = unlz4Hadoop(dst, src); err != nil {
			err = unlz4(dst, src)
		}
	default:
		return fmt.Errorf("compression %v is not supported", c.codec)
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

func checkSize(got, want int, err error) error {
	if err == nil && got != want {
		return errWrongSize
	}
	return err
}

func unsnappy(dst, src []byte) error {
	size, err := s2.DecodedLen(src)
	if err = checkSize(size, len(dst), err); err == nil {
		_, err = s2.Decode(dst, src)
	}
	return err
}

func (c *codecs) unzstd(dst, src []byte) (err error) {
	if c.zstd == nil {
		if c.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return err
		}
	}
	out, err := c.zstd.DecodeAll(src, dst[:0])
	if len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return checkSize(len(out), len(dst), err)
}

func unlz4(dst, src []byte) error {
	size, err := lz4.UncompressBlock(src, dst)
	return checkSize(size, len(dst), err)
}

// unlz4Hadoop reads blocks that each follow their two sizes, plain and compressed.
func unlz4Hadoop(dst, src []byte) error {
	for len(src) >= 8 {
		plain, stored := int(binary.BigEndian.Uint32(src)), int(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; plain > len(dst) || stored > len(src) {
			return errWrongSize
		}
		if err := unlz4(dst[:plain:plain], src[:stored]); err != nil {
			return err
		}
		dst, src = dst[plain:], src[stored:]
	}
	return checkSize(len(dst), 0, nil)
}

// readExactly reads on to the end, where a stream has its checksum.
func readExactly(dst []byte, stream io.Reader) error {
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	surplus, err := io.Copy(io.Discard, io.LimitReader(stream, 1))
	return checkSize(int(surplus), 0, err)
}
