package exec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

const (
	// Large inputs are cut into ranges and buckets of about taskBytes. Small ones still make
	// leastTasks, down to leastTaskBytes each.
	taskBytes      = 256 << 20
	leastTaskBytes = 64 << 10
	leastTasks     = 8
	mostTasks      = 1 << 16
)

// spread has a cluster read the sources, and gathers what it found.
func (r *run) spread(ctx context.Context) (err error) {
	submitter, err := spark.FindSpark()
	if err != nil {
		return err
	}
	for _, setting := range r.job.Spark.Conf {
		r.Registry.ConcealSetting(setting)
	}
	plugins := r.Registry.PluginsInUse()
	m := &manifest{Job: forStages(r.job, plugins), Seed: rand.Uint64()}
	if m.Folder, err = spark.NewFolder(r.job.Resources.TempDir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Folder.Remove()) }()
	if err := r.share(ctx, m, job.Left); err != nil {
		return err
	}
	rightErr := r.share(ctx, m, job.Right)
	if m.LeftOnly = rightErr != nil; m.LeftOnly && r.job.Command != job.Compare {
		return rightErr
	}
	if err := r.divide(m); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(m); err != nil {
		return err
	}
	err = submitter.Submit(ctx, &spark.Submission{
		Spark: *r.job.Spark, Manifest: encoded.Bytes(), Folder: m.Folder, Tasks: len(m.Tasks), Buckets: m.Buckets, Plugins: plugins,
	})
	for _, in := range r.shared(m) {
		if changed := in.Unchanged(); changed != nil {
			return changed
		}
	}
	if err != nil {
		return cmp.Or(rightErr, err)
	}
	return cmp.Or(r.gather(ctx, m), rightErr)
}

// shared returns the inputs that the cluster reads.
func (r *run) shared(m *manifest) []*table.Input {
	if m.LeftOnly {
		return r.inputs[:job.Right]
	}
	return r.inputs[:]
}

// share opens one side here, where its header is checked, and tells the executors how to open it.
func (r *run) share(ctx context.Context, m *manifest, side int) (err error) {
	spec := &r.sources[side]
	switch spec.Keep = nil; {
	case spec.Format.Access == sdk.Locator:
	case location.IsRegular(spec.Location) && !strings.HasPrefix(spec.Location, "/dev/"):
		spec.Path, err = filepath.Abs(spec.Location)
	default:
		spec.Copied = true
		spec.Path, err = location.Copy(ctx, spec.Location, string(m.Folder))
	}
	for _, option := range spec.Format.Options {
		if path := spec.Options[option.Name]; option.Path && path != "" && err == nil {
			spec.Options[option.Name], err = filepath.Abs(path)
		}
	}
	m.Job.Sources[side] = job.Source{Location: spec.Location, Format: spec.Format.Name, Options: spec.Options, NoHeader: !spec.Header}
	if err != nil {
		return m.Inputs[side].Input(*spec).Wrap(err)
	}
	if err := r.open(ctx, side); err != nil {
		return err
	}
	m.Paths[side], m.Inputs[side] = spec.Path, r.inputs[side].Description()
	return nil
}

// divide cuts the sources into tasks and chooses the number of buckets.
func (r *run) divide(m *manifest) error {
	total := int64(0)
	for _, in := range r.shared(m) {
		total += in.Size()
	}
	step, err := r.sparkSetting("spark.tieout.rangeBytes", min(max(total/leastTasks, leastTaskBytes), taskBytes))
	if err != nil {
		return err
	}
	buckets, err := r.sparkSetting("spark.tieout.buckets", max(total/taskBytes, leastTasks))
	m.Buckets, step = int(min(buckets, mostTasks)), max(step, total/mostTasks)
	for side, in := range r.shared(m) {
		if !in.Splittable() {
			m.Tasks = append(m.Tasks, task{Side: side, Whole: true})
			continue
		}
		t := task{Side: side, From: m.Inputs[side].Start.Offset, First: true}
		for ; step < in.Size()-t.From; t.From, t.First = t.To, false {
			t.To = t.From + step
			m.Tasks = append(m.Tasks, t)
		}
		t.To = math.MaxInt64
		m.Tasks = append(m.Tasks, t)
	}
	return err
}

func (r *run) sparkSetting(name string, value int64) (_ int64, err error) {
	for _, setting := range r.job.Spark.Conf {
		if text, found := strings.CutPrefix(setting, name+"="); found {
			if value, err = strconv.ParseInt(text, 10, 64); err != nil || value < 1 {
				return 0, fmt.Errorf("%s must be a whole number above 0", name)
			}
		}
	}
	return value, nil
}

// gather takes in what the stages kept, or returns the first fault in the data.
func (r *run) gather(ctx context.Context, m *manifest) error {
	links, err := spark.Read[chain](m.Folder, spark.Chain, 0, nil)
	if err != nil {
		return err
	}
	if r.rows != nil {
		r.rows.diff.Share(m.Seed, links.Sample)
	}
	receive := func(channel int, record spill.Record) error {
		return r.parts[channel/partChannels].gather(channel%partChannels, record)
	}
	var first *fault
	unaccounted := int64(0)
	for i, t := range m.Tasks {
		split, err := spark.Read[outcome](m.Folder, spark.Split, i, receive)
		if err != nil {
			return err
		}
		r.inputs[t.Side].Absorb(split.Reading)
		first, unaccounted = first.or(split.Fault), unaccounted+split.Shuffled
	}
	for bucket := range m.Buckets {
		reduced, err := spark.Read[outcome](m.Folder, spark.Reduce, bucket, receive)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		first, unaccounted = first.or(reduced.Fault), unaccounted-reduced.Shuffled
	}
	switch {
	case first != nil:
		return spark.Restate(first.Message, first.Refused)
	case unaccounted != 0:
		return errors.New("the cluster did not deliver the rows that were sent to it; did a source change between attempts at a task?")
	}
	return nil
}
