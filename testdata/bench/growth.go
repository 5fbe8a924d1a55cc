package main

import "fmt"

const resultHeader = `| Case | Result |
| --- | --- |`

// tenfold times a job at its size and at ten times that.
func (b *bench) tenfold(c benchmark) (string, error) {
	large := c.job
	large.rows *= 10
	runs, err := b.inTurns(b.rounds, c.job, large)
	if err != nil {
		return "", err
	}
	small, big := runs[0].best(), runs[1].best()
	return fmt.Sprintf("%.1f times as long for %d rows as for %d: %.3f s and %.0f MB against %.3f s and %.0f MB",
		big.Wall.Seconds()/small.Wall.Seconds(), large.rows, c.job.rows, big.Wall.Seconds(), big.PeakMB, small.Wall.Seconds(), small.PeakMB), nil
}

// twoWorkers measures the gain of a second worker.
func (b *bench) twoWorkers(c benchmark) (string, error) {
	one, two := c.job, c.job
	one.workers, two.workers = 1, 2
	runs, err := b.inTurns(b.rounds, one, two)
	if err != nil {
		return "", err
	}
	gain := runs[0].best().Wall.Seconds() / runs[1].best().Wall.Seconds()
	return fmt.Sprintf("Two workers are %.2f times as fast as one", gain), nil
}

// startUp times a job too small to cost anything but the start of the process.
func (b *bench) startUp(c benchmark) (string, error) {
	runs, err := b.inTurns(10*b.rounds, c.job)
	if err != nil {
		return "", err
	}
	timings := runs[0].timings
	return fmt.Sprintf("%.1f ms at the median of %d runs", 1e3*timings[len(timings)/2].Wall.Seconds(), len(timings)), nil
}

func (b *bench) inTurns(rounds int, jobs ...job) ([]*entrant, error) {
	var runs []*entrant
	for _, j := range jobs {
		_, e, err := b.enter(j)
		if err != nil {
			return nil, err
		}
		runs = append(runs, e)
	}
	return runs, takeTurns(rounds, runs...)
}

func takeTurns(rounds int, runs ...*entrant) error {
	for turn := range rounds * len(runs) {
		if err := runs[turn%len(runs)].run(); err != nil {
			return err
		}
	}
	for _, e := range runs {
		fmt.Println(e)
	}
	return nil
}
