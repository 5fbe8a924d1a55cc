//go:build !amd64 || purego

package main

// A snappyStream is a page that is being decompressed.
type snappyStream struct{ dst, src []byte }

func newSnappyStream(dst, src []byte) snappyStream { return snappyStream{dst, src} }

// interleave leaves all the work to finish.
func interleave(_, _ *snappyStream) {}

func (s *snappyStream) finish() error { return unsnappy(s.dst, s.src) }
