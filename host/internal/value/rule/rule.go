// Package rule decides when two cells count as equal, and tells why others do not.
package rule

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A Rule compares the cells of one column. It is immutable, so goroutines may share it.
type Rule struct {
	// on has what the settings and the column's types turn on, and keyed the part that reaches a key.
	on, keyed features
	sides     [2]Reader

	tolerance, relative decimal.Decimal
	places, digits      int
	span                time.Duration

	// named holds the settings that were made for this column by name.
	named []Setting
}

// features is a set of things that a Rule does.
type features uint32

const (
	trim features = 1 << iota
	ignoreCase
	unicodeForms
	unguard
	unpad
	nullTexts
	nullWords
	nullAsZero
	booleans
	jsonValues
	numbers
	tolerances
	rounding
	significance
	narrowFloats
	dates
	timeTolerance

	// cleaning changes a cell before anything looks at it.
	cleaning = trim | unicodeForms | unguard | unpad | nullTexts
	// intransitive lets a equal b, and b equal c, without a equalling c.
	intransitive = tolerances | timeTolerance | nullAsZero
)

func (f features) has(some features) bool { return f&some != 0 }

func (f features) when(on bool) features {
	if on {
		return f
	}
	return 0
}

// New validates rules and prepares them for use.
func New(rules job.Rules) (*Rule, error) {
	r := &Rule{on: featuresOf(&rules), places: rules.DecimalPlaces, digits: rules.SignificantDigits}
	if rules.NullAsZero && !rules.NullEqual {
		return nil, hint.Advise(errors.New("a null can count as zero only when nulls are equal"), hint.Say(": add ", sdk.Setting{Name: "null-equal"}))
	}
	if max(r.places, -r.places) > decimal.MaxDigits {
		return nil, fmt.Errorf("cannot round to %d decimal places: %w", r.places, decimal.ErrLimit)
	}
	var errs [5]error
	r.tolerance, errs[0] = parseTolerance(rules.Tolerance)
	r.relative, errs[1] = parseTolerance(rules.RelativeTolerance)
	r.span, errs[2] = datetime.ParseSpan(cmp.Or(rules.TimeTolerance, "0s"))
	r.sides[job.Left], errs[3] = newReader(&rules, job.Left)
	r.sides[job.Right], errs[4] = newReader(&rules, job.Right)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	r.keyed = r.on & (trim | ignoreCase)
	if rules.Named != "" {
		r.noteNamed(&rules)
	}
	return r, nil
}

func featuresOf(r *job.Rules) features {
	on := trim.when(r.Trim) | ignoreCase.when(r.IgnoreCase) | unicodeForms.when(r.Unicode) | unguard.when(r.Unguard) |
		nullTexts.when(r.NullTexts != "") | nullWords.when(r.NullEqual) | nullAsZero.when(r.NullAsZero) |
		booleans.when(r.Boolean) | jsonValues.when(r.JSONValues) |
		tolerances.when(r.Tolerance != "" || r.RelativeTolerance != "") | rounding.when(r.Round) |
		significance.when(r.SignificantDigits != 0) | timeTolerance.when(r.TimeTolerance != "")
	notated := r.DecimalComma != [2]bool{} || r.Accounting != [2]bool{} || r.Thousands != [2]string{}
	return on | numbers.when(r.Numeric || notated || on.has(tolerances|rounding|significance)) |
		dates.when(r.DateLayout != [2]string{} || r.TimeZone != [2]string{} || on.has(timeTolerance))
}

func (r *Rule) noteNamed(rules *job.Rules) {
	for _, s := range Settings() {
		if !rules.Named.Has(s.Name) || s.features&r.on != s.features {
			continue
		}
		if r.named = append(r.named, s); !s.features.has(intransitive) {
			r.keyed |= s.features
		}
	}
}

func parseTolerance(number string) (decimal.Decimal, error) {
	if number == "" {
		return decimal.Decimal{}, nil
	}
	value, err := decimal.Parse([]byte(number))
	if err == decimal.ErrLimit {
		return value, fmt.Errorf("tolerance %s: %w", text.Quote([]byte(number)), err)
	}
	if err != nil || value.Sign() < 0 {
		return value, fmt.Errorf("a tolerance is a number of at least 0, such as 0.01, not %q", number)
	}
	return value, nil
}

// Typed returns r for a column whose cells are compared by their types, in a key too. A side with
// no type has the zero Field. One with a type is in its one spelling, whatever its side's notation.
func (r *Rule) Typed(left, right sdk.Field) *Rule {
	typed := *r
	var added features
	for side, fields := range [...][2]sdk.Field{{left, right}, {right, left}} {
		kind, other := fields[0].Kind, fields[1].Kind
		switch kind {
		case sdk.KindInteger, sdk.KindDecimal, sdk.KindFloat32, sdk.KindFloat64:
			typed.sides[side].notation = notation.Notation{}
			// Two integers already share one spelling. One that faces text may be a flag.
			added |= numbers.when(kind != sdk.KindInteger || other != kind) |
				booleans.when(kind == sdk.KindInteger && other <= sdk.KindText) |
				narrowFloats.when(kind == sdk.KindFloat32 && other == sdk.KindFloat64)
		case sdk.KindDate, sdk.KindTime, sdk.KindTimestamp:
			typed.sides[side].layout = datetime.Layout{}
			added |= dates
		case sdk.KindBoolean:
			added |= booleans
		case sdk.KindJSON:
			added |= jsonValues
		}
		added |= unpad.when(fields[0].Padded)
	}
	typed.on, typed.keyed = r.on|added, r.keyed|added
	return &typed
}

// ForKey returns the part of r that reaches a key: trimming and letter case, the column's types,
// and the settings that name it. Those read the cell in its side's notation, layout and zone.
func (r *Rule) ForKey() *Rule {
	key := *r
	key.on = r.keyed
	for side := range key.sides {
		if !key.on.has(numbers) {
			key.sides[side].notation = notation.Notation{}
		}
		if !key.on.has(dates) {
			key.sides[side].layout, key.sides[side].zone = datetime.Layout{}, nil
		}
	}
	return &key
}

// BarredFromKeys returns the settings that name the column but cannot reach a key.
func (r *Rule) BarredFromKeys() []sdk.Setting {
	return r.namedSettings(func(f features) bool { return f.has(intransitive) })
}

func (r *Rule) namedSettings(wanted func(features) bool) []sdk.Setting {
	var settings []sdk.Setting
	for _, s := range r.named {
		if wanted(s.features) {
			settings = append(settings, s.asData())
		}
	}
	return settings
}

// Side returns the reader of one side's cells.
func (r *Rule) Side(side int) *Reader { return &r.sides[side] }

// Exact reports whether only equal bytes are equal.
func (r *Rule) Exact() bool { return r.on == 0 }

// Transitive reports whether AppendCanonical stands for all of the rule.
func (r *Rule) Transitive() bool {
	return !r.on.has(intransitive) && (!r.on.has(rounding) || !r.on.has(significance))
}

// NullsEqual reports whether a null equals an empty text even between sources that tell them apart.
func (r *Rule) NullsEqual() bool { return r.on.has(nullWords) }

// EqualsPlainNumbers reports whether two plain decimals of one value are always equal.
func (r *Rule) EqualsPlainNumbers() bool { return r.on&(numbers|dates|nullTexts) == numbers }

// Loose reports whether two ASCII cells are always equal if they are the same once trimmed, and
// once in lower case, as long as the sides do not differ.
func (r *Rule) Loose() (trims, folds bool) {
	marked := r.sides[job.Left].notation.Accounting() || r.sides[job.Right].notation.Accounting()
	return r.on.has(trim), r.on.has(ignoreCase) && !r.on.has(nullTexts) && !marked
}

// OnlyLoose reports whether the steps of Loose are all that KeyForm does to an ASCII cell.
func (r *Rule) OnlyLoose() bool { return r.on&^(trim|ignoreCase|unicodeForms) == 0 }

// SidesDiffer reports whether the sides write numbers or dates differently, so that equal bytes
// may be unequal values.
func (r *Rule) SidesDiffer() bool {
	left, right := &r.sides[job.Left], &r.sides[job.Right]
	return r.on.has(numbers) && left.notation != right.notation ||
		r.on.has(dates) && (left.layout.Name() != right.layout.Name() || !left.sameZone(right))
}
