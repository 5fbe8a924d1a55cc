package propose

import (
	"fmt"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/frontend/profile"
	"github.com/tieout/tieout/host/internal/job"
)

// TablesProfile returns a commented profile that compares two collections. Of the request's samples
// it uses only the formats.
func TablesProfile(r Request, tables []exec.ListedTable) string {
	p := &proposal{Request: r}
	out := newDraft(fmt.Sprintf("the schemas of %d tables", len(tables)))
	for side := range p.Sources {
		p.writeSource(out, side)
	}
	out.block(true)
	out.comment("A table that is not equal ends the run with status 3, unless it has checks of its own.")
	out.line("[tables]")
	writeUnpairedTables(out, tables)
	out.block(true)
	out.comment("For every table. Result files give one-sided rows in their own columns.")
	out.line("[rows]")
	out.line(`row_layout = "columns"`)
	out.comment(`ignore_columns = ["loaded_at"]`)
	for _, t := range tables {
		if t.Names[job.Left] != "" && t.Names[job.Right] != "" {
			p.writeTable(out, t)
		}
	}
	if r.Gate {
		out.block(true)
		out.check("nothing seems misread", "suspicions")
	}
	p.writeReport(out)
	return out.String()
}

func writeUnpairedTables(out *draft, tables []exec.ListedTable) {
	var lone [2][]string
	for _, t := range tables {
		for side, name := range t.Names {
			if t.Names[1-side] == "" {
				lone[side] = append(lone[side], name)
			}
		}
	}
	for side, names := range lone {
		if names != nil {
			out.comment("These are only on the %s. Unless they are ignored or renamed, they fail the run.", out.job.SideName(side))
			out.comment("  %s", profile.List(names...))
		}
	}
	out.comment(`ignore = ["tmp_*"]`)
	if lone[job.Left] != nil && lone[job.Right] != nil {
		out.comment("rename = { %s = %s }", profile.Key(lone[job.Left][0]), profile.Text(lone[job.Right][0]))
	}
}

// writeTable leaves a table's settings off, so that a run follows the schema as it then is.
func (p *proposal) writeTable(out *draft, t exec.ListedTable) {
	out.block(false)
	key := t.Key
	switch {
	case t.Err != nil:
		out.comment("This table cannot be read: %s", p.Redact(t.Err.Error()))
	case key == nil:
		out.comment("This table declares no key, so whole rows are matched. If some columns identify them, name those:")
		key = []string{"id"}
	}
	out.line("[[table]]")
	out.line("name = %s", profile.Text(t.Names[job.Left]))
	if key != nil {
		out.line("key = %s", profile.List(key...))
	}
}
