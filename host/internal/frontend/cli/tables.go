package cli

import (
	"cmp"
	"context"

	"github.com/tieout/tieout/host/internal/job"
)

func tablesCommand() command {
	return command{
		name:    job.TablesCommand,
		summary: "Diff every table of two databases, workbooks or folders",
		usage:   []string{"[flags] LEFT RIGHT"},
		details: func(a *app) string {
			return paragraphs("Tables pair by name, and take their keys and types from the schema. --key serves each\n"+
				"table that declares none and has those columns. The other flags apply to every table.", rowDetails(a))
		},
		examples: []string{
			"tieout tables mysql://app@old/shop postgres://app@new/shop --exit-code --output report.html",
			"tieout tables exports/ shop.db --ignore-tables 'tmp_*' --ignore-columns loaded_at",
		},
		grammar: func() grammar { return &tablesGrammar{diffFlags: diffFlags{rowFlags: newRowFlags()}} },
	}
}

type tablesGrammar struct {
	Left  string `arg:"" help:"The earlier database, workbook or folder."`
	Right string `arg:"" help:"The later database, workbook or folder."`

	Tables       []string `group:"Tables:" placeholder:"NAMES" sep:"none" help:"Compare only these tables; * stands for any text."`
	IgnoreTables []string `group:"Tables:" placeholder:"NAMES" sep:"none" help:"Leave these tables out."`
	RenameTables []string `group:"Tables:" placeholder:"LEFT=RIGHT" sep:"none" help:"Pair tables whose names differ."`

	diffFlags
}

func (g *tablesGrammar) run(ctx context.Context, a *app) error {
	j := newJob(job.TablesCommand, g.Left, g.Right)
	if err := applyFlags(j, g); err != nil {
		return err
	}
	a.showProgress(!g.NoProgress)
	return a.execute(ctx, j)
}

func (g *tablesGrammar) apply(j *job.Job) error {
	var errs [3]error
	j.Tables = &job.Tables{}
	j.Tables.Include, errs[0] = parseNames("tables", g.Tables...)
	j.Tables.Ignore, errs[1] = parseNames("ignore-tables", g.IgnoreTables...)
	j.Tables.Renamed, errs[2] = parseRenames("rename-tables", g.RenameTables...)
	if err := cmp.Or(cmp.Or(errs[:]...), g.diffFlags.apply(j)); err != nil {
		return err
	}
	j.Rows.UseTableDefaults()
	return nil
}
