package sdk_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// settings reads lines of NAME=VALUE.
type settings struct {
	lines *bufio.Scanner
	line  int64
}

func (*settings) Columns() []string { return []string{"name", "value"} }
func (*settings) Close() error      { return nil }

func (s *settings) Read(_ context.Context, b *sdk.Batch) error {
	for !b.Full() {
		if !s.lines.Scan() {
			if err := s.lines.Err(); err != nil {
				return err
			}
			return io.EOF
		}
		s.line++
		name, value, found := strings.Cut(s.lines.Text(), "=")
		if !found {
			return &sdk.InputError{Line: s.line, Err: errors.New("no equals sign")}
		}
		b.AppendString(name)
		b.AppendString(value)
		b.EndRow(s.line)
	}
	return nil
}

func ExampleFormat() {
	format := sdk.Format{Name: "settings", Text: true, Open: func(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
		return &settings{lines: bufio.NewScanner(src.Input)}, nil
	}}

	ctx := context.Background()
	reader, err := format.Open(ctx, &sdk.Source{Input: strings.NewReader("colour=red\nsize\n")})
	if err != nil {
		log.Fatal(err)
	}
	var b sdk.Batch
	err = reader.Read(ctx, &b)
	fmt.Printf("%s is %s\n", b.Record(0).Field(0), b.Record(0).Field(1))
	fmt.Println(errors.Join(err, reader.Close()))
	// Output:
	// colour is red
	// line 2: no equals sign
}

func ExampleSink() {
	sink := sdk.Sink{Name: "print", Deliver: func(ctx context.Context, d *sdk.Delivery) error {
		var staged strings.Builder
		for _, table := range d.Tables {
			reader, err := table.Open(ctx)
			if err != nil {
				return err
			}
			for b := new(sdk.Batch); err == nil; b.Reset() {
				err = reader.Read(ctx, b)
				for i := range b.Rows {
					fmt.Fprintf(&staged, "%s: %s\n", table.Name, b.Record(i).Field(0))
				}
			}
			if err == io.EOF {
				err = nil
			}
			if err := errors.Join(err, reader.Close()); err != nil {
				return err
			}
		}
		_, err := fmt.Print(staged.String()) // only once every table is whole
		return err
	}}

	table := sdk.Table{Name: "only_in_left", Columns: []sdk.Column{{Name: "name"}, {Name: "value"}}, Keys: 1, Rows: 2}
	table.Open = func(context.Context) (sdk.Reader, error) {
		return &settings{lines: bufio.NewScanner(strings.NewReader("colour=red\nsize=9\n"))}, nil
	}
	if err := sink.Deliver(context.Background(), &sdk.Delivery{Tables: []sdk.Table{table}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// only_in_left: colour
	// only_in_left: size
}

func ExampleKey() {
	key := sdk.Key(nil).Append([]byte("north")).Append([]byte("2024"))
	for field := range key.Fields() {
		fmt.Printf("%s\n", field)
	}
	// Output:
	// north
	// 2024
}

func ExampleInputError() {
	fmt.Println(&sdk.InputError{Record: 3, RecordLine: 4, Field: 2, Column: "amount", Err: errors.New("not a number")})
	// Output: record 3, line 4, field 2 ("amount"): not a number
}
