// Package version tells which build of a plugin is running.
package version

import "runtime/debug"

// release is set by the linker: -X github.com/tieout/tieout/plugins/internal/version.release=v1.2.3
var release string

// String returns the release, or else the module's version as the go command recorded it.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
