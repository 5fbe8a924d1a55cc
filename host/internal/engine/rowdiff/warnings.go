package rowdiff

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

func (e *Engine) warnings() []hint.Message {
	if e.spec.MatchOnly {
		return slices.Concat(e.blankKeyWarnings(), e.encodingWarnings(), e.keyRuleWarnings(), lookalikeWarnings(e.keyCauses()))
	}
	return slices.Concat(e.duplicateWarnings(), e.blankKeyWarnings(), e.encodingWarnings(), e.nullWarnings(), e.keyRuleWarnings(), e.idleRuleWarnings())
}

func plural(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// rowsBySide lists the counts that are not 0, as in "2 rows in left and 1 row in right".
func rowsBySide(left, right int64) string {
	var found []string
	for side, count := range [...]int64{left, right} {
		if count > 0 {
			found = append(found, plural(count, "row")+" in "+sideNames[side])
		}
	}
	return strings.Join(found, " and ")
}

var sideNames = [...]string{"left", "right"}

// duplicateWarnings tells of each side's surplus rows. Programs that were written for
// csv-stream-diff look for its wording, so a drop-in run keeps it.
func (e *Engine) duplicateWarnings() []hint.Message {
	counts := [...]int64{e.tally.Found[DuplicateLeft], e.tally.Found[DuplicateRight]}
	found := rowsBySide(counts[job.Left], counts[job.Right])
	if found == "" {
		return nil
	}
	if !e.spec.DropIn {
		return []hint.Message{hint.Say("Duplicate keys detected: " + found + ". The first occurrence of each was compared.")}
	}
	warnings := []hint.Message{hint.Say("Duplicate keys detected. The comparison used the first occurrence for each key.")}
	for side, name := range []string{"Left", "Right"} {
		if counts[side] > 0 {
			warnings = append(warnings, hint.Say(fmt.Sprintf("%s file contains %d duplicate rows and comparison uses the first occurrence.", name, counts[side])))
		}
	}
	return warnings
}

func (e *Engine) blankKeyWarnings() []hint.Message {
	found := rowsBySide(e.tally.Sides[job.Left].BlankKeys, e.tally.Sides[job.Right].BlankKeys)
	if found == "" || e.spec.DropIn {
		return nil
	}
	return []hint.Message{hint.Say("the key is blank for " + found + "; blank keys match and repeat like any other")}
}

func (e *Engine) encodingWarnings() (warnings []hint.Message) {
	for side, in := range e.inputs {
		if row := e.tally.Sides[side].FirstInvalid; row != math.MaxInt64 {
			warnings = append(warnings, hint.NotUTF8(fmt.Sprintf("%s: row %d", in.Name(), e.RowNumber(side, row))))
		} else if !utf8.ValidString(strings.Join(in.Columns, ",")) {
			warnings = append(warnings, hint.NotUTF8(in.Name()+": the header"))
		}
	}
	return warnings
}

func (e *Engine) nullWarnings() []hint.Message {
	if e.tally.NullsAgainstEmpty == 0 {
		return nil
	}
	text := "a null faces an empty string in " + plural(e.tally.NullsAgainstEmpty, "cell") + ", which passed as equal; to tell them apart, use "
	return []hint.Message{hint.Say(text, sdk.Setting{Name: "strict-nulls"})}
}

func (e *Engine) keyRuleWarnings() (warnings []hint.Message) {
	for _, c := range e.columns[:e.firstValue()] {
		if barred := c.rule.BarredFromKeys(); len(barred) > 0 {
			warnings = append(warnings, ruleWarning(c, barred, "is in the key, and keys cannot be matched by "))
		}
	}
	return warnings
}

func (e *Engine) idleRuleWarnings() (warnings []hint.Message) {
	for i := e.keys; i < e.compared; i++ {
		c, t := e.columns[i], &e.tally.Columns[i]
		if idle := t.Diagnosis.Idle(c.rule); c.named != "" && t.Mismatches > 0 && len(idle) > 0 {
			warnings = append(warnings, ruleWarning(c, idle, "differs, but none of its differing cells is of a kind that can take "))
		}
	}
	return warnings
}

func ruleWarning(c Column, settings []sdk.Setting, complaint string) hint.Message {
	settings = slices.Clone(settings)
	for i := range settings {
		settings[i].Column = c.Name[job.Left]
	}
	return hint.Say(fmt.Sprintf("column %q %s", c.Name[job.Left], complaint), settings...)
}

// lookalikeWarnings stand in for the diagnosis of keys where a run reports only bridges.
func lookalikeWarnings(causes []sdk.Cause) (warnings []hint.Message) {
	for _, cause := range causes {
		warning := hint.Say(fmt.Sprintf("%d of the removed keys and as many added ones differ only in %s", cause.Count, strings.ReplaceAll(cause.Kind, "_", " ")))
		if len(cause.Fix) > 0 {
			warning = warning.Say("; try ", cause.Fix...)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
