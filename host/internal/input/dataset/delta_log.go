package dataset

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

const deltaLogFolder = "_delta_log"

// A deltaLog is the files of a table's log, by version.
type deltaLog struct {
	commits map[int64]*file
	// checkpoints holds only those that have all their parts.
	checkpoints map[int64][]*file
	latest      int64
	// v2 says that there is a checkpoint of the newer kind, which is named by a UUID.
	v2 bool
}

func listDeltaLog(files []file) *deltaLog {
	log := &deltaLog{commits: map[int64]*file{}, checkpoints: map[int64][]*file{}, latest: -1}
	names := regexp.MustCompile(`^` + deltaLogFolder + `/(\d{20})\.(?:(json)|checkpoint(?:\.\d{10}\.(\d{10}))?\.parquet|checkpoint\.([\w-]{36})\.(?:json|parquet))$`)
	parts := map[[2]int64][]*file{}
	for i := range files {
		name := names.FindStringSubmatch(files[i].Name)
		if name == nil {
			continue
		}
		version, _ := strconv.ParseInt(name[1], 10, 64) // one too large stays the largest
		count, _ := strconv.ParseInt(name[3], 10, 64)   // 0 for a checkpoint in one file
		switch key := [2]int64{version, count}; {
		case name[2] != "":
			log.commits[version] = &files[i]
		case name[4] != "":
			log.v2 = true
		default:
			if parts[key] = append(parts[key], &files[i]); int64(len(parts[key])) != max(count, 1) {
				continue
			}
			log.checkpoints[version] = parts[key]
		}
		log.latest = max(log.latest, version)
	}
	return log
}

// segment returns the files that make up a version: the last checkpoint up to it, and the commits since.
func (log *deltaLog) segment(version int64) (checkpoint, commits []*file, err error) {
	for at := version; at >= 0; at-- {
		if checkpoint = log.checkpoints[at]; checkpoint != nil {
			break
		}
		switch {
		case log.commits[at] != nil:
			commits = append(commits, log.commits[at])
		case log.v2:
			return nil, nil, errLacks("v2Checkpoint")
		default:
			return nil, nil, fmt.Errorf("version %d of the Delta table cannot be read, since its log no longer has version %d or a checkpoint after that", version, at)
		}
	}
	slices.Reverse(commits)
	return checkpoint, commits, nil
}

// An action is one line of a commit, or one row of a checkpoint. Other kinds do not bear on the rows.
type action struct {
	Add      *addAction
	Remove   *struct{ Path string }
	MetaData *metadataAction
	Protocol *protocolAction
}

type addAction struct {
	Path            string
	PartitionValues map[string]*string
	DeletionVector  *struct{ StorageType string }
}

type metadataAction struct {
	SchemaString     string
	PartitionColumns []string
	Configuration    map[string]string
}

type protocolAction struct {
	MinReaderVersion int
	ReaderFeatures   []string
}

func (d *Dataset) readCommit(ctx context.Context, f *file, apply func(*action)) (err error) {
	text, err := location.Open(ctx, d.Base+f.Name, d.optionsFor(f))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, text.Close()) }()
	actions := json.NewDecoder(io.NewSectionReader(text, 0, math.MaxInt64))
	for count := 0; ; count++ {
		var a action
		switch err := actions.Decode(&a); {
		case errors.Is(err, io.EOF) && count > 0:
			return nil
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("the commit is cut off")
		case err != nil:
			return fmt.Errorf("action %d: %w", count+1, err)
		case ctx.Err() != nil:
			return ctx.Err()
		}
		apply(&a)
		text.Release(actions.InputOffset())
	}
}

// readCheckpoint relies on the Parquet format to give each action as JSON.
func (d *Dataset) readCheckpoint(ctx context.Context, f *file, apply func(*action)) (err error) {
	defaults := map[string]string{}
	for _, option := range d.Format.Options {
		if option.Default != "" {
			defaults[option.Name] = option.Default
		}
	}
	opened, err := location.OpenReader(ctx, d.Format, &sdk.Source{Location: d.Base + f.Name, Header: true, Options: defaults}, d.optionsFor(f))
	if opened != nil {
		defer func() { err = errors.Join(err, opened.Close()) }()
	}
	if err != nil {
		return err
	}
	// Its remove actions are of files that it already leaves out.
	var a action
	kinds := map[string]any{"add": &a.Add, "metaData": &a.MetaData, "protocol": &a.Protocol}
	projector, projects := opened.Reader.(sdk.Projector)
	var columns []int
	var targets []any
	for i, name := range opened.Reader.Columns() {
		if kinds[name] != nil || !projects {
			columns, targets = append(columns, i), append(targets, kinds[name])
		}
	}
	if projects {
		err = projector.Project(columns)
	}
	for b := (&sdk.Batch{}); err == nil; b.Reset() {
		err = opened.Reader.Read(ctx, b)
		for row := range b.Rows {
			a = action{}
			if err := decodeCells(b.Record(row), targets); err != nil {
				return err
			}
			apply(&a)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func decodeCells(row sdk.Record, targets []any) error {
	for i, target := range targets[:min(len(targets), row.Len())] {
		if cell := row.Field(i); len(cell) > 0 && target != nil {
			if err := json.Unmarshal(cell, target); err != nil {
				return fmt.Errorf("the checkpoint is damaged: %w", err)
			}
		}
	}
	return nil
}
