package spark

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

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/input/dataset"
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

// A coordinator is the process that submits a job and reports on it.
type coordinator struct {
	*plan.Plan
	parts   []plan.Partitioned
	sampler plan.Sampler
}

// Compute has a cluster read the plan's sources, and gathers what it found.
func Compute(ctx context.Context, planned *plan.Plan) (err error) {
	p := &coordinator{Plan: planned}
	if p.parts, p.sampler, err = partitioned(planned); err != nil {
		return err
	}
	submitter, err := FindSpark()
	if err != nil {
		return err
	}
	for _, setting := range p.Job.Spark.Conf {
		p.Registry.ConcealSetting(setting)
	}
	plugins := p.Registry.PluginsInUse()
	m := &manifest{Job: forStages(p.Job, plugins), Seed: rand.Uint64()}
	if m.Folder, err = NewFolder(p.Job.Resources.TempDir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Folder.Remove()) }()
	if err := p.share(ctx, m, job.Left); err != nil {
		return err
	}
	rightErr := p.share(ctx, m, job.Right)
	if m.LeftOnly = rightErr != nil; m.LeftOnly && p.Job.Command != job.Compare {
		return rightErr
	}
	if err := cmp.Or(p.divide(m), p.broadcast(m)); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(m); err != nil {
		return err
	}
	err = submitter.Submit(ctx, &Submission{
		Spark: *p.Job.Spark, Manifest: encoded.Bytes(), Folder: m.Folder, Tasks: len(m.Tasks), Buckets: m.Buckets, Plugins: plugins,
		TaskBytes: p.Space.Memory(),
	})
	for _, in := range p.shared(m) {
		if changed := in.Unchanged(); changed != nil {
			return changed
		}
	}
	if err != nil {
		return cmp.Or(rightErr, err)
	}
	return cmp.Or(p.gather(ctx, m), rightErr)
}

func (p *coordinator) broadcast(m *manifest) (err error) {
	m.Broadcasts = map[int][]byte{}
	for i, part := range p.parts {
		if b, ok := part.(plan.Broadcaster); ok && err == nil {
			m.Broadcasts[i], err = b.Broadcast()
		}
	}
	return err
}

// shared returns the inputs that the cluster reads.
func (p *coordinator) shared(m *manifest) []*table.Input {
	if m.LeftOnly {
		return p.Inputs[:job.Right]
	}
	return p.Inputs[:]
}

// share opens one side here, where its header is checked, and tells the executors how to open it.
func (p *coordinator) share(ctx context.Context, m *manifest, side int) (err error) {
	spec := &p.Sources[side]
	switch spec.Keep = nil; {
	case spec.Format.Access == sdk.Locator || spec.Store != nil || spec.Files != nil:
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
	m.Job.Sources[side] = job.Source{
		Location: spec.Location, Format: spec.Format.Name, Options: spec.Options,
		NoHeader: p.Job.Sources[side].NoHeader, Shape: p.Job.Sources[side].Shape,
	}
	if err != nil {
		return m.Described[side].Input(*spec).Wrap(err)
	}
	if err := p.Open(ctx, side); err != nil {
		return err
	}
	if err := p.Bind(side); err != nil {
		return err
	}
	m.Paths[side], m.Described[side] = spec.Path, p.Inputs[side].Description()
	if files, ok := spec.Files.(*dataset.Dataset); ok {
		m.Job.Sources[side].Listing, err = files.Encode()
	}
	return err
}

// divide cuts the sources into tasks and chooses the number of buckets.
func (p *coordinator) divide(m *manifest) error {
	total := int64(0)
	for _, in := range p.shared(m) {
		total += in.Size()
	}
	step, err := p.sparkSetting("spark.tieout.rangeBytes", min(max(total/leastTasks, leastTaskBytes), taskBytes))
	if err != nil {
		return err
	}
	buckets, err := p.sparkSetting("spark.tieout.buckets", max(total/taskBytes, leastTasks))
	m.Buckets, step = int(min(buckets, mostTasks)), max(step, total/mostTasks)
	for side, in := range p.shared(m) {
		if !in.Splittable() {
			m.Tasks = append(m.Tasks, task{Side: side, Whole: true})
			continue
		}
		t := task{Side: side, From: m.Described[side].Start.Offset, First: true}
		for ; step < in.Size()-t.From; t.From, t.First = t.To, false {
			t.To = t.From + step
			m.Tasks = append(m.Tasks, t)
		}
		t.To = math.MaxInt64
		m.Tasks = append(m.Tasks, t)
	}
	return err
}

func (p *coordinator) sparkSetting(name string, value int64) (_ int64, err error) {
	for _, setting := range p.Job.Spark.Conf {
		if text, found := strings.CutPrefix(setting, name+"="); found {
			if value, err = strconv.ParseInt(text, 10, 64); err != nil || value < 1 {
				return 0, fmt.Errorf("%s must be a whole number above 0", name)
			}
		}
	}
	return value, nil
}

// gather takes in what the stages kept, or returns the first fault in the data.
func (p *coordinator) gather(ctx context.Context, m *manifest) error {
	links, err := Read[chain](m.Folder, Chain, 0, nil)
	if err != nil {
		return err
	}
	if p.sampler != nil {
		p.sampler.Share(m.Seed, links.Sample)
	}
	receive := func(channel int, record spill.Record) error {
		return p.parts[channel/plan.Channels].Gather(channel%plan.Channels, record)
	}
	var first *fault
	unaccounted := int64(0)
	for i, t := range m.Tasks {
		split, err := Read[outcome](m.Folder, Split, i, receive)
		if err != nil {
			return err
		}
		p.Inputs[t.Side].Absorb(split.Reading)
		first, unaccounted = first.or(split.Fault), unaccounted+split.Shuffled
	}
	for bucket := range m.Buckets {
		reduced, err := Read[outcome](m.Folder, Reduce, bucket, receive)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		first, unaccounted = first.or(reduced.Fault), unaccounted-reduced.Shuffled
	}
	switch {
	case first != nil:
		return first.err()
	case unaccounted != 0:
		return errors.New("the cluster did not deliver the rows that were sent to it; did a source change between attempts at a task?")
	}
	return nil
}
