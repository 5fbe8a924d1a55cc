//go:build !linux

package source

import "os"

func widenPipe(*os.File) {}
