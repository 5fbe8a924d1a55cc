package main

import (
	"encoding/xml"
	"regexp"
	"strings"
)

type numberFormat struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

// A formatList is the children of an element. Any of them may be wrapped in mc:AlternateContent,
// of whose branches one counts.
type formatList []numberFormat

func (l *formatList) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	for {
		token, err := d.Token()
		if _, ended := token.(xml.EndElement); ended || err != nil {
			return err
		}
		if child, ok := token.(xml.StartElement); ok {
			if err := l.add(d, &child); err != nil {
				return err
			}
		}
	}
}

func (l *formatList) add(d *xml.Decoder, child *xml.StartElement) error {
	switch child.Name.Local {
	case "xf", "numFmt":
		*l = append(*l, numberFormat{})
		return d.DecodeElement(&(*l)[len(*l)-1], child)
	case "AlternateContent":
		var branches struct {
			Choice   []formatList
			Fallback formatList
		}
		err := d.DecodeElement(&branches, child)
		if len(branches.Fallback) == 0 && len(branches.Choice) > 0 {
			branches.Fallback = branches.Choice[0]
		}
		*l = append(*l, branches.Fallback...)
		return err
	}
	return d.Skip()
}

func (w *workbook) loadStyles(name string) error {
	var styles struct {
		Custom formatList `xml:"numFmts"`
		Cells  formatList `xml:"cellXfs"`
	}
	if err := w.decode(name, &styles); err != nil {
		return err
	}
	custom := map[int]numberKind{}
	for _, format := range styles.Custom {
		custom[format.ID] = customKind(format.Code)
	}
	for _, style := range styles.Cells {
		kind, found := custom[style.ID]
		if !found {
			kind = builtInKind(style.ID)
		}
		w.styles = append(w.styles, kind)
	}
	return nil
}

// A numberKind says what a cell's format makes of its number. Zero is a plain number.
type numberKind uint8

const (
	hasDate numberKind = 1 << iota
	hasTime
	elapsed
)

// builtInKind knows the formats that a workbook need not spell out. Those from 27 to 36 and from
// 50 on are East Asian and Thai.
func builtInKind(id int) numberKind {
	between := func(low, high int) bool { return low <= id && id <= high }
	switch {
	case id == 22 || id == 77:
		return hasDate | hasTime
	case id == 46 || id == 79:
		return elapsed
	case between(18, 21), between(32, 35), between(45, 47), between(75, 80):
		return hasTime
	case between(14, 17), between(27, 36), between(50, 58), between(71, 81):
		return hasDate
	}
	return 0
}

// formatToken matches a literal, a bracket, seconds with their fraction, a word, a run of a letter
// that may repeat, or one character.
var formatToken = regexp.MustCompile(`(?s)"[^"]*"?|[\\_*].|\[(?:s+\][.,]0+|[^\]]*\]?)|s+(?:[.,]0+)?|general|am/pm|a/p|y+|m+|h+|.`)

// customKind goes by the first section of a format, which is the one for positive numbers. Beside
// the digits of a number, letters are a unit or a currency, as in #,##0.00 DM.
func customKind(code string) (kind numberKind) {
	const maxCodeBytes = 1024 // Excel allows 255 characters
	var digits, year, monthsOrMinutes bool
	for _, token := range formatToken.FindAllString(strings.ToLower(code[:min(len(code), maxCodeBytes)]), -1) {
		if token == ";" {
			break
		}
		switch bracket, _, _ := strings.Cut(token[1:], "]"); {
		case token[0] == '[' && bracket != "" && strings.Trim(bracket, "hms") == "":
			kind |= elapsed
		case token == "general" || strings.Contains("0#?@", token):
			digits = true
		case token[0] == 'h' || token[0] == 's' || token == "am/pm" || token == "a/p":
			kind |= hasTime
		case token == "m" || token == "mm":
			monthsOrMinutes = true
		case strings.Contains("ymde", token[:1]):
			kind, year = kind|hasDate, year || strings.HasPrefix(token, "yy")
		}
	}
	switch {
	case kind&elapsed != 0:
		return elapsed
	case digits && !year:
		return 0
	case kind == 0 && monthsOrMinutes:
		return hasDate
	}
	return kind
}
