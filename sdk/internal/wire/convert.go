package wire

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

func each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func encodeText(text string) []byte { return []byte(text) }
func decodeText(text []byte) string { return string(text) }

func encodeFormat(f sdk.Format) *pb.Format {
	return &pb.Format{
		Name: f.Name, Help: f.Help, Extensions: f.Extensions, Schemes: f.Schemes,
		Access: pb.Format_Access(f.Access), Text: f.Text, Options: each(f.Options, encodeOption),
	}
}

func decodeFormat(f *pb.Format) sdk.Format {
	return sdk.Format{
		Name: f.Name, Help: f.Help, Extensions: f.Extensions, Schemes: f.Schemes,
		Access: sdk.Access(f.Access), Text: f.Text, Options: each(f.Options, decodeOption),
	}
}

func encodeSink(s sdk.Sink) *pb.Sink {
	return &pb.Sink{Name: s.Name, Help: s.Help, Options: each(s.Options, encodeOption)}
}

func decodeSink(s *pb.Sink) sdk.Sink {
	return sdk.Sink{Name: s.Name, Help: s.Help, Options: each(s.Options, decodeOption)}
}

func encodeOption(o sdk.Option) *pb.Option {
	return &pb.Option{Name: o.Name, Help: o.Help, Default: []byte(o.Default), Required: o.Required, Secret: o.Secret, Path: o.Path}
}

func decodeOption(o *pb.Option) sdk.Option {
	return sdk.Option{Name: o.Name, Help: o.Help, Default: string(o.Default), Required: o.Required, Secret: o.Secret, Path: o.Path}
}

func encodeSettings(options map[string]string) (settings []*pb.Setting) {
	for name, value := range options {
		settings = append(settings, &pb.Setting{Name: []byte(name), Value: []byte(value)})
	}
	return settings
}

func decodeSettings(settings []*pb.Setting) map[string]string {
	options := map[string]string{}
	for _, setting := range settings {
		options[string(setting.Name)] = string(setting.Value)
	}
	return options
}

func encodeTable(t sdk.Table) *pb.Table {
	columns := each(t.Columns, func(c sdk.Column) *pb.Column { return &pb.Column{Name: []byte(c.Name), Type: pb.Column_Type(c.Type)} })
	return &pb.Table{Name: []byte(t.Name), Columns: columns, Keys: uint32(t.Keys), Rows: t.Rows}
}

func decodeTable(t *pb.Table) sdk.Table {
	columns := each(t.Columns, func(c *pb.Column) sdk.Column { return sdk.Column{Name: string(c.Name), Type: sdk.Type(c.Type)} })
	return sdk.Table{Name: string(t.Name), Columns: columns, Keys: int(t.Keys), Rows: t.Rows}
}

func encodeProjection(p projection) *pb.Start {
	return &pb.Start{Projected: p != nil, Columns: each(p, func(column int) uint32 { return uint32(column) })}
}

func decodeProjection(start *pb.Start) projection {
	if !start.Projected {
		return nil
	}
	return append(projection{}, each(start.Columns, func(column uint32) int { return int(column) })...)
}
