// Package delivery holds what sinks share: their options, the walk over a table, a survey of its
// columns, and names that the destination accepts.
package delivery

import (
	"fmt"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

// Options declares a sink's options: its destination, and those that Settings reads.
func Options(destination sdk.Option, replaces string) []sdk.Option {
	destination.Required = true
	return []sdk.Option{
		destination,
		{Name: "replace", Default: "false", Help: "true to replace " + replaces},
		{Name: "prefix", Help: "text to put before the name of each table"},
	}
}

// Settings are the options that every sink takes.
type Settings struct {
	Destination string
	Replace     bool
	// TableNames has the name of each table, after the prefix.
	TableNames []string
}

// NewSettings reads Options, given the name of the one for the destination.
func NewSettings(d *sdk.Delivery, destination string) (s Settings, err error) {
	if s.Destination = d.Options[destination]; s.Destination == "" {
		return s, fmt.Errorf("option %s is required", destination)
	}
	if text := d.Options["replace"]; text != "" {
		if s.Replace, err = strconv.ParseBool(text); err != nil {
			return s, fmt.Errorf("option replace must be true or false, not %q", text)
		}
	}
	for _, table := range d.Tables {
		s.TableNames = append(s.TableNames, d.Options["prefix"]+table.Name)
	}
	return s, nil
}
