package summary

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk/float80"
)

// A KeyError is a result that could not be completed for one key.
type KeyError struct {
	// First is the data record, from 0, that brought the key. Of several errors, the least counts.
	First int64
	Err   error
}

func (e *KeyError) Error() string { return e.Err.Error() }
func (e *KeyError) Unwrap() error { return e.Err }

// Complete computes every key's results once the side has been read, and frees the accumulators.
func (f *Fold) Complete(ctx context.Context) error {
	for _, s := range f.shards {
		if f.side == job.Right || f.Exact { // Join needs the left side's
			s.slots = nil
		}
	}
	f.recycle()
	var first *KeyError
	for _, s := range f.shards {
		err := f.completeShard(ctx, s)
		if failed := (*KeyError)(nil); errors.As(err, &failed) {
			if first == nil || failed.First < first.First {
				first = failed
			}
		} else if err != nil {
			return f.in.Wrap(err)
		}
		s.accumulators, s.firsts = nil, nil
	}
	f.scratch = nil
	if first != nil {
		return f.in.Wrap(first)
	}
	return nil
}

func (f *Fold) keyCount() (count int) {
	for _, s := range f.shards {
		count += s.keys.len()
	}
	return count
}

// recycle comes before a step that takes memory for every key.
func (f *Fold) recycle() { memory.Recycle(f.keyCount() * len(probe{})) }

func (f *Fold) completeShard(ctx context.Context, s *shard) (err error) {
	results := len(f.Results)
	if s.values, err = memory.Make[float80.Float](f.guard, s.keys.len()*results); err != nil {
		return err
	}
	return f.inBlocks(ctx, len(s.values), func(from, to int) (err error) {
		group, r := from/results, from%results
		for i := from; i < to; i++ {
			if s.values[i], err = s.accumulators[r].Result(group); err == nil && f.Exact {
				err = f.checkCurrencies(s, group, r)
			}
			if err != nil {
				return &KeyError{s.firsts[group], f.wrapResultError(r, f.labels, f.spellingsOf(s).at(group), err)}
			}
			if r++; r == results {
				group, r = group+1, 0
			}
		}
		return nil
	})
}

func (f *Fold) spellingsOf(s *shard) *keyList {
	if f.keepsSpellings() {
		return &s.spellings
	}
	return &s.keys
}

// wrapResultError prefixes an error with a result and a key.
func (p *Plan) wrapResultError(r int, labels []string, spelling []byte, err error) error {
	place := fmt.Sprintf("result %d, %s", r+1, labels[r])
	if len(p.By) > 0 {
		place += ", key " + p.showKey(spelling)
	}
	return fmt.Errorf("%s: %w", place, err)
}

func (p *Plan) showKey(spelling []byte) string {
	var fields []string
	for field := range fieldsOf(spelling, len(p.By)) {
		fields = append(fields, fmt.Sprintf("%q", clip(field)))
	}
	return strings.Join(fields, ", ")
}
