package expr

import (
	"bytes"
	"regexp"
	"strconv"
	"unicode"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/sdk"
)

func like(x, pattern term, ignoreCase bool) term {
	fold := func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
	return condition(apply2(x.asText(), pattern.asText(), func(b *Batch, row int32, x, pattern sdk.Span) truth {
		if !b.worthMatching(row) {
			return truth{}
		}
		if !ignoreCase {
			return some(isLike(b.bytes(x), b.bytes(pattern)))
		}
		b.scratch = appendMapped(b.scratch[:0], b.bytes(x), fold)
		length := len(b.scratch)
		b.scratch = appendMapped(b.scratch, b.bytes(pattern), fold)
		return some(isLike(b.scratch[:length], b.scratch[length:]))
	}))
}

// isLike matches % with any characters and _ with one. After a mismatch, only the latest % needs to
// take more.
func isLike(text, pattern []byte) bool {
	at, next, retryAt, retryNext := 0, 0, 0, -1
	for at < len(text) {
		switch {
		case next < len(pattern) && pattern[next] == '%':
			next++
			retryAt, retryNext = at, next
		case next < len(pattern) && pattern[next] == '_':
			at, next = at+skip(text[at:], 1), next+1
		case next < len(pattern) && pattern[next] == text[at]:
			at, next = at+1, next+1
		case retryNext < 0:
			return false
		default:
			retryAt += skip(text[retryAt:], 1)
			at, next = retryAt, retryNext
		}
	}
	return len(bytes.TrimLeft(pattern[next:], "%")) == 0
}

// pattern returns nil after a mistake.
func (c *compiler) pattern(t term) *regexp.Regexp {
	re, err := regexp.Compile(c.quoted(t, "the pattern"))
	c.check(t.at, err)
	return re
}

func (c *compiler) regexpMatches(_ *syntax.Node, args []term) term {
	re := c.pattern(args[1])
	return condition(apply(args[0].asText(), func(b *Batch, row int32, x sdk.Span) truth {
		return some(b.worthMatching(row) && re.Match(b.bytes(x)))
	}))
}

func (c *compiler) regexpExtract(_ *syntax.Node, args []term) term {
	re, group := c.pattern(args[1]), 0
	if len(args) > 2 && re != nil {
		var err error
		if group, err = strconv.Atoi(args[2].at.String()); err != nil || group < 0 || group > re.NumSubexp() {
			c.fail(args[2].at, "the group must be a number from 0 to %d, which is how many the pattern has", re.NumSubexp())
		}
	}
	return textual(apply(args[0].asText(), func(b *Batch, row int32, x sdk.Span) sdk.Span {
		if !b.worthMatching(row) {
			return sdk.Span{}
		}
		if match := re.FindSubmatchIndex(b.bytes(x)); match != nil && match[2*group] >= 0 {
			return cut(x, match[2*group], match[2*group+1])
		}
		return sdk.Span{}
	}))
}

func (c *compiler) regexpReplace(at *syntax.Node, args []term) term {
	re := c.pattern(args[1])
	if re != nil && args[2].isLiteralText() {
		c.checkGroups(re, args[2].at)
	}
	return textual(apply2(args[0].asText(), args[2].asText(), func(b *Batch, row int32, x, with sdk.Span) sdk.Span {
		if !b.worthMatching(row) {
			return sdk.Span{}
		}
		text, template, start, done := b.bytes(x), b.bytes(with), len(b.Data), 0
		references := bytes.Count(template, []byte("$"))
		for _, match := range re.FindAllSubmatchIndex(text, -1) {
			if !b.reserve(row, len(text)-done+len(template)+references*(match[1]-match[0]), at) {
				return sdk.Span{}
			}
			b.Data, done = re.Expand(append(b.Data, text[done:match[0]]...), template, text, match), match[1]
		}
		if done == 0 && len(b.Data) == start {
			return x
		}
		b.Data = append(b.Data, text[done:]...)
		return b.since(start)
	}))
}

// checkGroups fails where Go would silently put nothing, as it does for $1_x, the group "1_x".
func (c *compiler) checkGroups(re *regexp.Regexp, template *syntax.Node) {
	for _, reference := range regexp.MustCompile(`\$\$|\$\{([\pL\pN_]+)\}|\$([\pL\pN_]+)`).FindAllStringSubmatch(template.Text, -1) {
		name := reference[1] + reference[2]
		if n, err := strconv.Atoi(name); name != "" && re.SubexpIndex(name) < 0 && (err != nil || n > re.NumSubexp()) {
			c.fail(template, "the pattern has no group %.40q; write ${1} before a letter or a digit, and $$ for a dollar sign", name)
		}
	}
}
