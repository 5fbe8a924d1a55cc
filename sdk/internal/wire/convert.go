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
		Catalog: f.OpenCatalog != nil, Ranges: f.Ranges, Snapshot: f.Snapshot,
	}
}

func decodeFormat(f *pb.Format) sdk.Format {
	return sdk.Format{
		Name: f.Name, Help: f.Help, Extensions: f.Extensions, Schemes: f.Schemes,
		Access: sdk.Access(f.Access), Text: f.Text, Options: each(f.Options, decodeOption), Ranges: f.Ranges, Snapshot: f.Snapshot,
	}
}

func encodeSink(s sdk.Sink) *pb.Sink {
	return &pb.Sink{Name: s.Name, Help: s.Help, Options: each(s.Options, encodeOption)}
}

func decodeSink(s *pb.Sink) sdk.Sink {
	return sdk.Sink{Name: s.Name, Help: s.Help, Options: each(s.Options, decodeOption)}
}

func encodeStore(s sdk.Store) *pb.Store {
	return &pb.Store{Name: s.Name, Help: s.Help, Schemes: s.Schemes}
}

func encodeObject(o sdk.Object) *pb.Object {
	return &pb.Object{Url: []byte(o.URL), Size: o.Size, Version: []byte(o.Version)}
}

func decodeObject(o *pb.Object) sdk.Object {
	return sdk.Object{URL: string(o.GetUrl()), Size: o.GetSize(), Version: string(o.GetVersion())}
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

func encodeSource(format string, src *sdk.Source) *pb.Open {
	return &pb.Open{
		Format: format, Location: []byte(src.Location), Header: src.Header,
		Expect: each(src.Expect, encodeText), Options: encodeSettings(src.Options), Details: true,
	}
}

func decodeSource(open *pb.Open) *sdk.Source {
	return &sdk.Source{
		Location: string(open.Location), Header: open.Header,
		Expect: each(open.Expect, decodeText), Options: decodeSettings(open.Options),
	}
}

func encodePosition(i int) uint32 { return uint32(i) }
func decodePosition(i uint32) int { return int(i) }

func encodeSchema(s *sdk.Schema) *pb.Schema {
	if s == nil {
		return nil
	}
	fields := each(s.Fields, func(f sdk.Field) *pb.Schema_Field {
		return &pb.Schema_Field{
			Kind: uint32(f.Kind), Declared: []byte(f.Declared), Length: int64(f.Length),
			Precision: int64(f.Precision), Scale: int64(f.Scale), Padded: f.Padded, NotNull: f.NotNull,
		}
	})
	return &pb.Schema{Fields: fields, Key: each(s.Key, encodePosition), Declares: uint32(s.Declares)}
}

func decodeSchema(s *pb.Schema) *sdk.Schema {
	if s == nil {
		return nil
	}
	fields := each(s.Fields, func(f *pb.Schema_Field) sdk.Field {
		return sdk.Field{
			Kind: sdk.Kind(f.Kind), Declared: string(f.Declared), Length: int(f.Length),
			Precision: int(f.Precision), Scale: int(f.Scale), Padded: f.Padded, NotNull: f.NotNull,
		}
	})
	return &sdk.Schema{Fields: fields, Key: each(s.Key, decodePosition), Declares: sdk.Declarations(s.Declares)}
}

func encodeVectorType(t sdk.VectorType) *pb.VectorType {
	return &pb.VectorType{Kind: uint32(t.Kind), Scale: uint32(t.Scale)}
}

func decodeVectorType(t *pb.VectorType) sdk.VectorType {
	return sdk.VectorType{Kind: sdk.Kind(t.Kind), Scale: int(t.Scale)}
}

func encodeSuspicion(s sdk.Suspicion) *pb.Suspicion {
	fix := each(s.Fix, func(f sdk.Setting) *pb.Suspicion_Fix {
		return &pb.Suspicion_Fix{Name: []byte(f.Name), Value: []byte(f.Value), Option: f.Option, Column: []byte(f.Column)}
	})
	return &pb.Suspicion{Kind: []byte(s.Kind), Evidence: []byte(s.Evidence), Fix: fix}
}

func decodeSuspicion(s *pb.Suspicion) sdk.Suspicion {
	fix := each(s.Fix, func(f *pb.Suspicion_Fix) sdk.Setting {
		return sdk.Setting{Name: string(f.Name), Value: string(f.Value), Option: f.Option, Column: string(f.Column)}
	})
	return sdk.Suspicion{Kind: string(s.Kind), Evidence: string(s.Evidence), Fix: fix}
}

func encodeRowNumbers(rows []int64) []int64 {
	steps, last := make([]int64, len(rows)), int64(0)
	for i, row := range rows {
		steps[i], last = row-last, row
	}
	return steps
}

// decodeRowNumbers works in place.
func decodeRowNumbers(steps []int64) []int64 {
	for i := 1; i < len(steps); i++ {
		steps[i] += steps[i-1]
	}
	return steps
}

func decodeProjection(start *pb.Start) projection {
	if !start.Projected {
		return nil
	}
	return append(projection{}, each(start.Columns, decodePosition)...)
}
