//go:build !linux

package wire

import "os/exec"

func confine(*exec.Cmd) {}
