package cli

import (
	"fmt"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/tieout/tieout/host/internal/input/table"
)

// progressInterval is also how long a run must last before it gets bars.
const progressInterval = 200 * time.Millisecond

// showProgress has the next job draw a bar for each side, if wanted and stderr is a terminal.
func (a *app) showProgress(wanted bool) {
	if !wanted || !isTerminal(a.stderr) {
		return
	}
	a.watch = func(inputs ...*table.Input) (stop func()) {
		done, erased := make(chan struct{}), make(chan struct{})
		go func() {
			defer close(erased)
			select {
			case <-time.After(progressInterval):
				a.drawProgress(inputs, done)
			case <-done:
			}
		}()
		return func() {
			close(done)
			<-erased
		}
	}
}

func (a *app) drawProgress(inputs []*table.Input, done <-chan struct{}) {
	display := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(40))
	var bars []*mpb.Bar
	for _, in := range inputs {
		bars = append(bars, addBar(display, in))
	}
	for tick := time.Tick(progressInterval); ; {
		for i, bar := range bars {
			bar.SetCurrent(inputs[i].Progress())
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

// addBar draws a spinner for a source of unknown size.
func addBar(display *mpb.Progress, in *table.Input) *mpb.Bar {
	options := []mpb.BarOption{
		mpb.PrependDecorators(decor.Name(in.Side, decor.WCSyncWidthR)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return fmt.Sprintf("%d rows", in.Rows()) })),
	}
	if in.Size() == 0 {
		return display.New(0, mpb.SpinnerStyle().PositionLeft(), options...)
	}
	// A bar that starts with no total never completes by itself, so Abort can erase it.
	bar := display.AddBar(0, options...)
	bar.SetTotal(in.Size(), false)
	return bar
}
