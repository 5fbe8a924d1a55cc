package sdktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A FormatCase is one source and what a format must make of it.
type FormatCase struct {
	Name string
	// Source is what to open. The kit sets its Input and adds the options' defaults.
	Source sdk.Source
	// Input is the content of a Stream, or of a File if Source has no Location.
	Input   []byte
	Columns []string
	// Want has the records. With WantErr, it has those that precede the error.
	Want [][]string
	// Null stands in Want for a cell that is marked as a null.
	Null string
	// Schema, if set, is what the Reader must describe.
	Schema *sdk.Schema
	// WantErr, if set, is part of the error that Open or Read must return.
	WantErr string
	_       struct{}
}

// TestFormat returns the first way in which a format fails its cases or its contract. It reads
// each case whole, projected, in pages, twice at once, cancelled, and from input that trickles or
// fails. Where the format offers them, it also reads vectors, selected rows and ranges.
func TestFormat(ctx context.Context, format sdk.Format, cases ...FormatCase) (err error) {
	if err := checkFormat(format, cases); err != nil {
		return fmt.Errorf("format %q: %w", format.Name, err)
	}
	dir, err := os.MkdirTemp("", "sdktest")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for i, c := range cases {
		if err := testCase(ctx, format, c, dir); err != nil {
			return fmt.Errorf("format %q, case %s: %w", format.Name, cmp.Or(c.Name, strconv.Itoa(i+1)), err)
		}
	}
	return nil
}

func checkFormat(format sdk.Format, cases []FormatCase) error {
	for _, extension := range format.Extensions {
		if extension != strings.ToLower(filepath.Ext(extension)) {
			return fmt.Errorf("extension %q is not one dot and a suffix in lower case", extension)
		}
	}
	if len(cases) == 0 {
		return errors.New("there are no cases")
	}
	return cmp.Or(checkSchemes(format.Schemes), checkDeclaration(format.Name, format.Options))
}

func testCase(ctx context.Context, format sdk.Format, c FormatCase, dir string) (err error) {
	if c.Source.Options, err = withDefaults(format.Options, c.Source.Options); err != nil {
		return err
	}
	if format.Access == sdk.File && c.Source.Location == "" {
		c.Source.Location = filepath.Join(dir, "input"+cmp.Or(format.Extensions...))
		if err := os.WriteFile(c.Source.Location, c.Input, 0o600); err != nil {
			return err
		}
	}
	return bothWays(ctx, sdk.Extension{Formats: []sdk.Format{format}}, func(ext sdk.Extension) error {
		return runChecks(ctx, (&trial{ext.Formats[0], c}).checks())
	})
}
