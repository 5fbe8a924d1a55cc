package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// versionOption chooses a version of a Delta table. The host consumes it.
const versionOption = "version"

// A snapshot is a Delta table as of one version.
type snapshot struct {
	protocol *protocolAction
	metadata *metadataAction
	added    map[string]*addAction // by decoded path
}

func (s *snapshot) apply(a *action) {
	s.protocol, s.metadata = cmp.Or(a.Protocol, s.protocol), cmp.Or(a.MetaData, s.metadata)
	if a.Remove != nil {
		delete(s.added, percentDecode(a.Remove.Path))
	}
	if a.Add != nil {
		s.added[percentDecode(a.Add.Path)] = a.Add
	}
}

// replayDeltaLog narrows the listed files to those of one version, and takes the columns from its schema.
func (d *Dataset) replayDeltaLog(ctx context.Context) error {
	log := listDeltaLog(d.Files)
	version, err := d.takeVersion(log.latest)
	if err != nil {
		return err
	}
	checkpoint, commits, err := log.segment(version)
	if err != nil {
		return err
	}
	s := &snapshot{added: map[string]*addAction{}}
	for _, f := range checkpoint {
		if err := d.readCheckpoint(ctx, f, s.apply); err != nil {
			return f.wrap(err)
		}
	}
	for _, f := range commits {
		if err := d.readCommit(ctx, f, s.apply); err != nil {
			return f.wrap(err)
		}
	}
	if err := s.checkFeatures(); err != nil {
		return err
	}
	if d.Columns, err = s.metadata.columns(); err != nil {
		return err
	}
	d.Files, err = d.filesOf(s, version)
	return err
}

// takeVersion removes the option from those that the files are read with.
func (d *Dataset) takeVersion(latest int64) (int64, error) {
	text, given := d.Settings.Options[versionOption]
	d.Settings.Options = maps.Clone(d.Settings.Options)
	delete(d.Settings.Options, versionOption)
	switch version, err := strconv.ParseInt(text, 10, 64); {
	case latest < 0:
		return 0, fmt.Errorf("%s holds no commit", deltaLogFolder)
	case !given:
		return latest, nil
	case err != nil || version < 0:
		return 0, fmt.Errorf("option %s must be a whole number from 0, not %q", versionOption, text)
	case version > latest:
		return 0, fmt.Errorf("the Delta table has no version %d; its latest is %d", version, latest)
	default:
		return version, nil
	}
}

// checkFeatures fails if the table needs a reader to do more than read its files' rows by name.
func (s *snapshot) checkFeatures() error {
	const mostKnown = 3
	switch {
	case s.protocol == nil || s.metadata == nil:
		return errors.New("the Delta log lacks the table's protocol or its metadata")
	case s.protocol.MinReaderVersion > mostKnown:
		return errLacks(fmt.Sprintf("reader version %d", s.protocol.MinReaderVersion))
	}
	needed := slices.DeleteFunc(slices.Clone(s.protocol.ReaderFeatures), func(feature string) bool {
		// The first asks nothing while its mode is none.
		return slices.Contains([]string{"columnMapping", "timestampNtz", "vacuumProtocolCheck"}, feature)
	})
	if mode := s.metadata.Configuration["delta.columnMapping.mode"]; mode != "" && !strings.EqualFold(mode, "none") {
		needed = append(needed, "columnMapping")
	}
	for _, add := range s.added {
		if add.DeletionVector != nil && add.DeletionVector.StorageType != "" {
			needed = append(needed, "deletionVectors")
			break
		}
	}
	if slices.Sort(needed); len(needed) > 0 {
		return errLacks(slices.Compact(needed)...)
	}
	return nil
}

func errLacks(features ...string) error {
	plainly := strings.NewReplacer("deletionVectors", "deletion vectors (deletionVectors)", "columnMapping", "column mapping (columnMapping)")
	return fmt.Errorf("the Delta table needs %s, which tieout lacks", plainly.Replace(strings.Join(features, " and ")))
}

// filesOf returns a snapshot's files, in the byte order of their paths.
func (d *Dataset) filesOf(s *snapshot, version int64) (files []file, err error) {
	base := d.Base
	if d.how.Store == nil {
		if base, err = filepath.Abs(base); err != nil {
			return nil, err
		}
		base = filepath.ToSlash(base) + "/"
	}
	local := strings.NewReplacer("file:///", "/", "file:/", "/")
	for _, logged := range slices.Sorted(maps.Keys(s.added)) {
		name := path.Clean(strings.TrimPrefix(local.Replace(logged), base))
		at, found := slices.BinarySearchFunc(d.Files, name, func(f file, name string) int { return strings.Compare(f.Name, name) })
		if !found {
			return nil, fmt.Errorf("%s: version %d of the Delta table holds this file, but its folder does not", logged, version)
		}
		f := d.Files[at]
		f.Partition = partitionOf(s.added[logged], d.Columns)
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}
