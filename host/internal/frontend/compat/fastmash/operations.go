// Package fastmash reads compare's operations and selectors, in the grammar of the program that it
// replaces.
package fastmash

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Fastmash has these words too. They are refused rather than unknown.
const (
	otherModes = "groupby grouping gb crosstab ct transpose reverse check rmdup dedup noop nop health line"
	// notNumerical operations take no parameter, and notNumericalWithParam at most one.
	notNumerical = "first last rand unique uniq collapse cut echo round floor ceil trunc frac base64 debase64 " +
		"md5 sha1 sha224 sha256 sha384 sha512 dirname basename extname barename"
	notNumericalWithParam = "bin strbin getnum"
)

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// ParseOperations reads an operation list as the command line spells it, such as
// "sum 2-3 perc:90 price". It lets through the operations that RefuseOperations refuses.
func ParseOperations(text string, known []sdk.Operation) (results []job.Result, err error) {
	for s := (&script{text}); results == nil || s.rest != ""; {
		more, err := s.operation(known)
		if err != nil {
			return nil, err
		}
		results = append(results, more...)
	}
	return results, nil
}

// RefuseOperations fails if a result is not a numerical summary.
func RefuseOperations(results []job.Result, known []sdk.Operation) error {
	for _, result := range results {
		if _, found := job.FindOperation(known, result.Operation); !found {
			return fmt.Errorf("%w: %s is not a numerical summary, so it cannot be compared", sdk.ErrRefused, result.Operation)
		}
	}
	return nil
}

func (s *script) operation(known []sdk.Operation) (results []job.Result, err error) {
	t, err := s.take("an operation", word)
	if err != nil {
		return nil, err
	}
	result := job.Result{Operation: lowerASCII(t.text)}
	op, found := job.FindOperation(known, result.Operation)
	if !found && !among(notNumerical+" "+notNumericalWithParam, result.Operation) {
		return nil, s.notAnOperation(t.text, known)
	}
	params, err := s.params(op, result.Operation == "getnum")
	var list [][]job.Field
	if err == nil {
		list, err = s.selectors(1)
	}
	if err == nil {
		result.Param, err = checkParams(op, params, among(notNumericalWithParam, result.Operation))
	}
	if err = cmp.Or(err, checkPairs(op, list)); err != nil {
		return nil, fmt.Errorf("%s: %w", result.Operation, err)
	}
	for _, result.Fields = range list {
		results = append(results, result)
	}
	return results, nil
}

func (s *script) params(op sdk.Operation, words bool) (params []string, err error) {
	kinds := []tokenKind{integer, fraction}
	if words {
		kinds = append(kinds, word)
	}
	for !s.peek().spaced && s.skip(":") {
		t, err := s.take("a number after the colon", kinds...)
		switch {
		case err != nil:
			return nil, err
		case t.spaced:
			return nil, errors.New("a parameter must touch its colon")
		case op.Param != nil && op.Param.Whole && t.kind == fraction:
			return nil, fmt.Errorf("%w: the parameter must be a whole number", sdk.ErrRefused)
		}
		params = append(params, t.text)
	}
	return params, nil
}

func (s *script) notAnOperation(typed string, known []sdk.Operation) error {
	name := lowerASCII(typed)
	switch {
	case among(otherModes, name) || among("top bottom", name) && s.recordSelection():
		return fmt.Errorf("%w: %s is not a summary, so it cannot be compared", sdk.ErrRefused, name)
	case among("rank limit absolute percent", name):
		return fmt.Errorf("%s is out of place: write rank RESULT [absolute|percent] [limit N] once, before the operations", typed)
	}
	var names []string
	for _, op := range known {
		names = append(names, op.Name)
	}
	if meant := suggest.Closest(name, names); meant != "" {
		return fmt.Errorf("unknown operation %q; did you mean %s?", typed, meant)
	}
	return fmt.Errorf("unknown operation %q", typed)
}

// recordSelection reports whether all that follows top or bottom is a well-formed ":N FIELD".
func (s *script) recordSelection() bool {
	params, err := s.params(sdk.Operation{}, false)
	if err != nil || len(params) != 1 || strings.Trim(params[0], "0") == "" || strings.Contains(params[0], ".") {
		return false
	}
	_, err = s.field()
	return err == nil && s.rest == ""
}

// checkParams returns the value of an operation's parameter, or nothing if it has none.
func checkParams(op sdk.Operation, params []string, unchecked bool) (string, error) {
	switch {
	case len(params) > 1:
		return "", errors.New("there are too many parameters")
	case op.Param == nil && len(params) > 0 && !unchecked:
		return "", errors.New("it takes no parameter")
	case op.Param == nil:
		return "", nil
	case len(params) == 0:
		return op.Param.Default.String(), nil
	}
	value, err := float80.Parse([]byte(params[0]))
	if err != nil || value.Less(op.Param.Min) || op.Param.Max.Less(value) {
		return "", fmt.Errorf("the parameter runs from %v to %v", op.Param.Min, op.Param.Max)
	}
	return params[0], nil
}

func checkPairs(op sdk.Operation, list [][]job.Field) error {
	for _, fields := range list {
		if op.Paired && len(fields) == 1 {
			return errors.New("it takes pairs of fields, such as 1:2")
		}
		if !op.Paired && len(fields) == 2 {
			return errors.New("it takes single fields, not pairs")
		}
	}
	return nil
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}
