//go:build !linux

package location

import "os"

func widenPipe(*os.File) {}
