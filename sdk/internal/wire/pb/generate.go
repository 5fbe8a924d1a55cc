// Package pb holds the messages and the service of the plugin protocol.
package pb

//go:generate go run -C ../../../../.tools ./protogen ../sdk/internal/wire/pb/tieout_plugin.proto
