package main

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A group is one row of the right answer to a summary.
type group struct {
	Key string
	// Sides has a value for each operation, or none if the side lacks the key.
	Sides [2][]float64
}

// summarise works out the right answer from the generator's rows, sharing no code with any tool.
func (j job) summarise() []group {
	p := j.plan()
	var sides [2]map[string][]float64
	var both sync.WaitGroup
	for side := range sides {
		both.Go(func() { sides[side] = j.summariseSide(p, side) })
	}
	both.Wait()

	keys := slices.AppendSeq(slices.Collect(maps.Keys(sides[left])), maps.Keys(sides[right]))
	slices.Sort(keys)
	var groups []group
	for _, key := range slices.Compact(keys) {
		groups = append(groups, group{key, [2][]float64{sides[left][key], sides[right][key]}})
	}
	return groups
}

func (j job) summariseSide(p plan, side int) map[string][]float64 {
	columns := j.columns()
	samples := map[string][][]float64{}
	var line []byte
	for row, e := range p.rows(side) {
		line = j.appendRow(line[:0], row, e)
		cells := strings.Split(string(line), ",")
		key := cells[slices.Index(columns, groupColumn)]
		if j.ungrouped {
			key = ""
		}
		sample := samples[key]
		if sample == nil {
			sample = make([][]float64, len(j.operations))
			samples[strings.Clone(key)] = sample
		}
		for i, op := range j.operations {
			sample[i] = append(sample[i], number(cells[slices.Index(columns, op.Column)]))
		}
	}
	results := make(map[string][]float64, len(samples))
	for key, sample := range samples {
		for i, op := range j.operations {
			results[key] = append(results[key], op.of(sample[i]))
		}
	}
	return results
}

func (op operation) of(values []float64) float64 {
	n := float64(len(values))
	total := func(term func(float64) float64) (sum float64) {
		for _, v := range values {
			sum += term(v)
		}
		return sum
	}
	sum := total(func(v float64) float64 { return v })
	switch op.Name {
	case "sum":
		return sum
	case "mean":
		return sum / n
	case "geomean":
		return math.Exp(total(math.Log) / n)
	case "sstdev":
		return math.Sqrt(total(func(v float64) float64 { return (v - sum/n) * (v - sum/n) }) / (n - 1))
	case "median":
		return quantile(values, 0.5)
	case "perc:95":
		return quantile(values, 0.95)
	}
	panic("no reference for " + op.Name)
}

func quantile(values []float64, share float64) float64 {
	slices.Sort(values)
	whole, part := math.Modf(share * float64(len(values)-1))
	low := int(whole)
	return values[low] + part*(values[min(low+1, len(values)-1)]-values[low])
}

// number is NaN, which is close to nothing, if the text is not a number.
func number(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}
