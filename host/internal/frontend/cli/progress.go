package cli

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
)

// progressInterval is also how long a run must last before it gets bars.
const progressInterval = 200 * time.Millisecond

// showProgress has the next job draw bars, if they are wanted and stderr is a terminal.
func (a *app) showProgress(wanted bool) { a.progress = wanted && isTerminal(a.stderr) }

// watch gives a job a bar for each side, or one for all its tables.
func (a *app) watch(j *job.Job, env *exec.Env) (stop func()) {
	switch {
	case a.progress && j.Tables != nil:
		var done, total atomic.Int64
		env.WatchTables = func(finished, all int) {
			done.Store(int64(finished))
			total.Store(int64(all))
		}
		atLeastOne := func() int64 { return max(total.Load(), 1) } // the total comes with the first table
		return a.drawLater(gauge{"tables", done.Load, atLeastOne, func() string { return fmt.Sprintf("%d of %d", done.Load(), atLeastOne()) }})
	case a.progress:
		env.Watch = func(inputs ...*table.Input) func() {
			var gauges []gauge
			for _, in := range inputs {
				gauges = append(gauges, gauge{in.Side, in.Progress, in.Size, func() string { return fmt.Sprintf("%d rows", in.Rows()) }})
			}
			return a.drawLater(gauges...)
		}
	}
	return func() {}
}

// A gauge is what one bar shows. A total of 0 is unknown.
type gauge struct {
	name           string
	current, total func() int64
	caption        func() string
}

// drawLater draws bars once a run has lasted, until stop erases them.
func (a *app) drawLater(gauges ...gauge) (stop func()) {
	done, erased := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(erased)
		select {
		case <-time.After(progressInterval):
			a.draw(gauges, done)
		case <-done:
		}
	}()
	return func() {
		close(done)
		<-erased
	}
}

func (a *app) draw(gauges []gauge, done <-chan struct{}) {
	display := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(40))
	var bars []*mpb.Bar
	for _, g := range gauges {
		bars = append(bars, g.addBar(display))
	}
	for tick := time.Tick(progressInterval); ; {
		for i, bar := range bars {
			bar.SetTotal(gauges[i].total(), false)
			bar.SetCurrent(gauges[i].current())
		}
		select {
		case <-tick:
		case <-done:
			for _, bar := range bars {
				bar.Abort(true)
			}
			display.Wait()
			return
		}
	}
}

// addBar draws a spinner for an unknown total.
func (g gauge) addBar(display *mpb.Progress) *mpb.Bar {
	options := []mpb.BarOption{
		mpb.PrependDecorators(decor.Name(g.name, decor.WCSyncWidthR)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return g.caption() })),
	}
	if g.total() == 0 {
		return display.New(0, mpb.SpinnerStyle().PositionLeft(), options...)
	}
	// A bar that starts with no total never completes by itself, so Abort can erase it.
	return display.AddBar(0, options...)
}
