package run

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

	"github.com/tieout/tieout/host/internal/cluster"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/source"
	"github.com/tieout/tieout/host/internal/spill"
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
	schedule := r.Scheduler
	if schedule == nil {
		if schedule, err = cluster.FindSpark(); err != nil {
			return err
		}
	}
	m := &manifest{Job: *r.job, Seed: rand.Uint64()}
	if m.Folder, err = cluster.NewFolder(r.job.Resources.TempDir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Folder.Remove()) }()
	for side := range r.inputs {
		if err := r.share(ctx, m, side); err != nil {
			if side == job.Right && r.job.Command == job.Compare {
				return cmp.Or(r.scan(ctx, job.Left), err) // an error on the left comes first
			}
			return err
		}
	}
	if err := r.divide(m); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(m); err != nil {
		return err
	}
	err = schedule(ctx, &cluster.Submission{
		Spark: *r.job.Spark, Manifest: encoded.Bytes(), Tasks: len(m.Tasks), Buckets: m.Buckets, Plugins: r.Registry.PluginsInUse(),
	})
	if err = cmp.Or(r.inputs[job.Left].Unchanged(), r.inputs[job.Right].Unchanged(), err); err != nil {
		return err
	}
	return r.gather(m)
}

// share opens one side here, where its header is checked, and tells the executors how to open it.
func (r *run) share(ctx context.Context, m *manifest, side int) (err error) {
	spec := &r.sources[side]
	switch spec.Keep = nil; {
	case spec.Format.Access == sdk.Locator:
	case source.IsRegular(spec.Location) && !strings.HasPrefix(spec.Location, "/dev/"):
		spec.Path, err = filepath.Abs(spec.Location)
	default:
		spec.Path, err = source.Copy(ctx, spec.Location, string(m.Folder))
	}
	for _, option := range spec.Format.Options {
		if path := spec.Options[option.Name]; option.Path && path != "" && err == nil {
			spec.Options[option.Name], err = filepath.Abs(path)
		}
	}
	if err != nil {
		return m.Inputs[side].Input(*spec).Blame(err)
	}
	if err := r.open(ctx, side); err != nil {
		return err
	}
	m.Job.Sources[side] = job.Source{Location: spec.Location, Format: spec.Format.Name, Options: spec.Options, NoHeader: !spec.Header}
	m.Paths[side], m.Inputs[side] = spec.Path, r.inputs[side].Description()
	return nil
}

// divide cuts the sources into tasks and chooses the number of buckets.
func (r *run) divide(m *manifest) error {
	total := r.inputs[job.Left].Size() + r.inputs[job.Right].Size()
	step, err := r.sparkSetting("spark.tieout.rangeBytes", min(max(total/leastTasks, leastTaskBytes), taskBytes))
	if err != nil {
		return err
	}
	buckets, err := r.sparkSetting("spark.tieout.buckets", max(total/taskBytes, leastTasks))
	m.Buckets, step = int(min(buckets, mostTasks)), max(step, total/mostTasks)
	for side, in := range r.inputs {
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
func (r *run) gather(m *manifest) error {
	links, err := cluster.Read[chain](m.Folder, cluster.Chain, 0, nil)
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
		split, err := cluster.Read[outcome](m.Folder, cluster.Split, i, receive)
		if err != nil {
			return err
		}
		r.inputs[t.Side].Absorb(split.Reading)
		first, unaccounted = first.or(split.Fault), unaccounted+split.Shuffled
	}
	for bucket := range m.Buckets {
		reduced, err := cluster.Read[outcome](m.Folder, cluster.Reduce, bucket, receive)
		if err != nil {
			return err
		}
		first, unaccounted = first.or(reduced.Fault), unaccounted-reduced.Shuffled
	}
	switch {
	case first != nil:
		return cluster.Restate(first.Message, first.Refused)
	case unaccounted != 0:
		return errors.New("the cluster did not deliver the rows that were sent to it; did a source change between attempts at a task?")
	}
	return nil
}
