package profile

import (
	"strings"
	"testing"
)

func TestMistakes(t *testing.T) {
	const summary = "[[summary]]\nname = 's'\noperations = ['sum a', 'mean a']\n" // lines 5 to 7
	for text, want := range map[string]string{
		"version = 2\nnovelty = 1":     "line 1: version: this tieout reads profiles of version 1, not 2",
		"":                             "p.toml: left.path: missing",
		"workers = '4'":                "line 1: workers: found text; expected a whole number",
		"name = 'a'\nname = 'b'":       "line 2: name: ",
		`name = "C:\data"`:             "single quotes",
		"name = '${TIEOUT_TEST_NONE}'": "name: the environment variable TIEOUT_TEST_NONE is not set",
		"name = '${a b}'":              "write $${",
		"Name = 'a'":                   `Name: unknown key; did you mean "name"?`,
		"plugins.x.sha256 = 'ab'":      "plugins.x.sha256: expected the 64",
		"memory = 'lots'\n" + sources:  "line 1: memory: ",
		"delimiter = ';'\ninput_format = 'db'\ninput_options.table = 't'\n" + sources: "line 1: delimiter: the sources' format has no such option",

		sources + "key = 'id'":                                    "line 5: right.key: unknown key; it belongs in [rows]",
		sources + "format = 'delimted'":                           "line 5: right.format: unknown format",
		sources + "format = 'db'":                                 `right.options: format db needs the option "table"`,
		sources + "options.delimeter = ';'":                       `right.options.delimeter: format delimited has no such option; did you mean "delimiter"?`,
		sources + "[rows]\nkey = [\n'a',\n1]":                     "line 8: rows.key[2]: found the number 1; expected text in quotes",
		sources + "[rows]\nkey = ['a']\nright_key = ['a', 'b']":   "line 7: rows.right_key: it lists 2 and key lists 1",
		sources + "[rows]\nleft_delimiter = ';'":                  `it belongs in [left], as "delimiter"`,
		sources + "[rows]\ntolerance = -1":                        "line 6: rows.tolerance: a tolerance is",
		sources + "[rows]\ntolerance = nan":                       "rows.tolerance: found the number nan",
		sources + "[rows]\ntolerance = '0,01'":                    "rows.tolerance: found text; expected a number",
		sources + "[rows.columns.'a b']\ntolerence = 1":           `line 6: rows.columns."a b".tolerence: unknown key; did you mean "tolerance"?`,
		sources + "[rows]\ncolumns = ['a']\n[rows.columns.a]":     `{ name = "b", trim = true }`,
		sources + "[rows]\nsample_size = 1\n[[explain]]\nsum='a'": "a bridge needs every row",
		sources + "[[rows]]":                                      "rows: expected a table",
		sources + "[[explain]]\nby = 'a'":                         "line 5: explain[1].sum: missing",
		sources + "[[summary]]\noperations = ['summ a']":          `line 6: summary[1].operations[1]: unknown operation "summ"; did you mean sum?`,
		sources + "[[summary]]\nname = 'Checks'":                  "another result table",
		sources + "[[summary]]\nname = '../x'":                    "cannot hold a slash",
		sources + summary + "group = 'a'":                         `did you mean "by"?`,
		sources + summary + "limit = 3":                           "add rank = 1",
		sources + summary + "rank = 3":                            `summary[1].rank: unknown result "3"`,
		sources + summary + "locale = 'xx_YY'":                    "summary[1].locale: ",
		sources + summary + "rename = { b = 'c' }":                `unknown left column "b"`,
		sources + summary + summary:                               "line 9: summary[2].name: an earlier summary",

		sources + "drop_zero = true":                               "line 5: right.drop_zero: it needs sum_duplicates",
		sources + "sum_duplicates = 'a'":                           "line 5: right.sum_duplicates: it needs a key",
		sources + "where = [\n'a',\n'b = (']":                      "line 7: right.where[2]: ",
		sources + "skip_footer = -1":                               "right.skip_footer: -1 is too small",
		sources + "where.x = 'a'":                                  "right.where: found a list or a table",
		sources + "[rows]\npair_duplicates = true":                 "rows.pair_duplicates: it needs a key",
		sources + "[rows]\nrow_layout = 'column'":                  `did you mean "columns"?`,
		sources + "[rows]\ntrim = [true]":                          "line 6: rows.trim: found a list or a table",
		sources + "[[explain]]\nsum = 'a'\ntop = 'every'":          `line 7: explain[1].top: it takes a whole number or all`,
		"check = [{ max = 1 }, { max = 'x' }]\n" + sources:         "line 1: check[2].max: found text",
		sources + "[match]\n[rows]":                                "line 6: rows: it cannot be combined with [match]",
		sources + "[match]\ntrim = true":                           "match.trim: unknown key",
		sources + "[tables]\n" + summary:                           "line 6: summary: it applies to one pair of tables",
		sources + "[[table]]\nkey = 'a'":                           "table[1].name: missing",
		sources + "[[table]]\nname = 'a'\nleft = { filter = 'b' }": `table[1].left.filter: unknown key; did you mean "where"?`,

		sources + "[[check]]\ncount = 'open_left'\nmax = 0":                       "has no [match]",
		sources + "[[check]]\ncount = 'suspicions'\nmax_percent = 1":              "no share of anything",
		sources + "[[check]]\nbridge = 'a'\nmax = 0":                              `add an [[explain]] with sum = "a"`,
		sources + "[[explain]]\nsum='a'\n[[check]]\nbridge='a'\nterm='add'":       `check[1].term: unknown term "add"`,
		sources + summary + "[[check]]\nsummary = 't'\nmax = 1":                   `line 9: check[1].summary: unknown summary "t"`,
		sources + summary + "[[check]]\nsummary = 's'\nmax = 1":                   "check[1].result: missing; choose from sum(a), mean(a)",
		sources + summary + "[[check]]\nsummary = 's'\nresult = 'sum a'\nmax = 1": `unknown result "sum a"`,
		sources + "[[check]]\ncount = 'only_left'\nmax = 0":                       `did you mean "only_in_left"?`,
		sources + "[[check]]\ncount = 'matched'":                                  "line 5: check[1]: it has no limit",
		sources + "[[check]]\nmax = 1":                                            "it has no subject",
		sources + "[[check]]\ncount = 'matched'\nmin = 2\nmax = 1":                "line 7: check[1].min: it is above max",
		sources + "[[check]]\ncount = 'matched'\nmin_percent = -2":                "leave out the minus",
		sources + "[[check]]\ncount = 'different_rows'\nmax = 0":                  "could never fail",
		sources + "[rows]\nkey = 'a'\n[[check]]\ncolumn = 'a'\nmax = 0":           "is in the key",
		sources + "[rows]\nkey='a'\ncolumns='b'\n[[check]]\ncolumn='c'\nmax=0":    `line 9: check[1].column: column "c" is not compared`,

		sources + "[[output]]\nformat = 'htm'":                           "line 6: output[1].format: unknown output format",
		sources + "[[output]]\nsink = 'stor'":                            "line 6: output[1].sink: unknown sink",
		sources + "[[output]]\nsink = 'store'\npath = 'x'":               "line 7: output[1].path: a sink takes its destination as an option",
		sources + "[[output]]\nsink = 'store'\noptions.pth = 'x'":        `did you mean "path"?`,
		sources + "[[output]]\nformat='json'\n[[output]]\nformat='html'": "output[2].path: an earlier output goes to standard output too",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}
