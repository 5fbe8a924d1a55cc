package plan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/engine/match"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
)

const summaryFile = "summary.json"

// An earlierResult is what carrying forward needs of a result's summary.
type earlierResult struct {
	Match struct {
		Manifest *match.Manifest `json:"carry_forward"`
	} `json:"match"`
	// start begins the path of each of its files.
	start string
}

// carryForward gives the engine the open items of the result in a folder.
func (p *matchPart) carryForward(folder string) error {
	j := p.plan.Job
	earlier, err := findResult(folder, j.Outputs)
	if err != nil {
		return fmt.Errorf("cannot carry forward from %s: %w", folder, err)
	}
	j.Protected = append(j.Protected, earlier.start+summaryFile)
	for side := range j.Sources {
		src := job.Source{Location: earlier.start + match.OpenTable(side) + ".csv", Format: "csv"}
		j.Protected = append(j.Protected, src.Location)
		err := p.read("carried items", src, func(ctx context.Context, in *table.Input) error {
			return p.engine.CarryResult(ctx, side, in, earlier.Match.Manifest)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// findResult returns a folder's only match or, of several, the one with the prefix of an output.
func findResult(folder string, outputs []job.Output) (*earlierResult, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if slices.ContainsFunc(outputs, func(o job.Output) bool { return sameFile(o.Directory, folder) }) {
		return nil, errors.New("it is the output folder too; write each period to a folder of its own")
	}
	var found []*earlierResult
	var names []string
	for _, entry := range entries {
		prefix, isSummary := strings.CutSuffix(entry.Name(), summaryFile)
		if !isSummary {
			continue
		}
		r := &earlierResult{start: strings.TrimSuffix(folder, string(os.PathSeparator)) + string(os.PathSeparator) + prefix}
		if err := r.read(); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		switch {
		case r.Match.Manifest == nil:
		case slices.ContainsFunc(outputs, func(o job.Output) bool { return o.Directory != "" && o.Prefix == prefix }):
			return r, nil
		default:
			found, names = append(found, r), append(names, entry.Name())
		}
	}
	switch len(found) {
	case 0:
		return nil, errors.New("it holds no complete result of a match, which ends with its " + summaryFile)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("it holds several results (%s); keep the one to carry in a folder of its own", strings.Join(names, ", "))
}

func (r *earlierResult) read() error {
	text, err := os.ReadFile(r.start + summaryFile)
	if err == nil && json.Unmarshal(text, r) != nil {
		return match.ErrAltered
	}
	return err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
