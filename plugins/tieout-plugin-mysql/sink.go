package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

func outputSink() sdk.Sink {
	options := delivery.Options(sdk.Option{Name: "url", Secret: true, Help: "mysql://USER:PASSWORD@HOST/DATABASE"}, "existing tables")
	return sdk.Sink{
		Name:    "mysql",
		Help:    "tables of a MySQL or MariaDB database",
		Options: append(options, sdk.Option{Name: "schema", Help: "database to write in, if not the URL's"}),
		Deliver: deliver,
	}
}

// A publication fills tables under passing names and then renames them all in one statement, since
// no transaction can take back a CREATE or a DROP.
type publication struct {
	*session
	database string
	names    []string
	replace  bool
	id       string
}

func (p *publication) draft(i int) string    { return fmt.Sprintf("_tieout_%s_new_%d", p.id, i) }
func (p *publication) previous(i int) string { return fmt.Sprintf("_tieout_%s_old_%d", p.id, i) }

func deliver(ctx context.Context, d *sdk.Delivery) (err error) {
	settings, err := delivery.NewSettings(d, "url")
	if err != nil {
		return err
	}
	config, err := parseURL(settings.Destination)
	if err != nil {
		return err
	}
	if config.DBName = cmp.Or(d.Options["schema"], config.DBName); config.DBName == "" {
		return errNoDatabase
	}
	config.InterpolateParams = true
	s, err := connect(ctx, config, "SET sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES', autocommit = 1")
	if err != nil {
		return err
	}
	defer s.disconnect()
	p := &publication{s, config.DBName, identifiers(settings.TableNames), settings.Replace, strings.ToLower(rand.Text()[:12])}
	if _, err := p.findExisting(ctx); err != nil || len(d.Tables) == 0 {
		return err
	}
	defer func() {
		if err != nil {
			s.disconnect() // its transaction would hold up the DROP
			err = errors.Join(err, p.dropDrafts(config))
		}
	}()
	for i, table := range d.Tables {
		if err := writeTable(ctx, s, p.draft(i), table); err != nil {
			return delivery.InTable(p.names[i], err)
		}
	}
	return p.publish(ctx)
}

// findExisting tells which of the names are taken, and fails if one may not be replaced.
func (p *publication) findExisting(ctx context.Context) ([]bool, error) {
	taken := make([]bool, len(p.names))
	tables, err := listTables(ctx, p.session, p.database)
	if err != nil {
		return nil, err
	}
	folds, err := p.queryText(ctx, "SELECT @@lower_case_table_names")
	if err != nil {
		return nil, err
	}
	key := strings.ToLower
	if folds[0][0] == "0" {
		key = strings.Clone
	}
	existing := map[string]*table{}
	for name, t := range tables {
		existing[key(name)] = t
	}
	for i, name := range p.names {
		switch t := existing[key(name)]; {
		case t == nil:
		case !t.base:
			return nil, fmt.Errorf("%q is a view, which is never replaced; choose a prefix", name)
		case !p.replace:
			return nil, sqldb.TableExists(name)
		default:
			taken[i] = true
		}
	}
	return taken, nil
}

func (p *publication) publish(ctx context.Context) error {
	// Runs take turns from here on. The lock ends with the session.
	if err := p.execute(ctx, "DO GET_LOCK('tieout sink', 60)"); err != nil {
		return err
	}
	taken, err := p.findExisting(ctx)
	if err != nil {
		return err
	}
	var moves, replaced []string
	for i, name := range p.names {
		if taken[i] {
			moves, replaced = append(moves, quote(name)+" TO "+p.previous(i)), append(replaced, p.previous(i))
		}
		moves = append(moves, p.draft(i)+" TO "+quote(name))
	}
	if err := p.execute(ctx, "RENAME TABLE "+strings.Join(moves, ", ")); err != nil || len(replaced) == 0 {
		return err
	}
	if err := p.execute(context.WithoutCancel(ctx), "DROP TABLE "+strings.Join(replaced, ", ")); err != nil {
		return fmt.Errorf("the tables are stored, but those that they replaced remain as _tieout_%s_old_*: %w", p.id, err)
	}
	return nil
}

// dropDrafts has a session of its own, since an interrupt ends the first.
func (p *publication) dropDrafts(config *mysql.Config) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	drafts := make([]string, len(p.names))
	for i := range drafts {
		drafts[i] = p.draft(i)
	}
	s, err := connect(ctx, config, "DROP TABLE IF EXISTS "+strings.Join(drafts, ", "))
	if err != nil {
		return fmt.Errorf("unfinished tables may remain as _tieout_%s_new_*: %w", p.id, err)
	}
	s.disconnect()
	return nil
}

// identifiers makes names that the server takes: none ends in a space or needs four bytes a character.
func identifiers(wishes []string) []string {
	const maxNameBytes = 64
	cleaned := make([]string, len(wishes))
	for i, wish := range wishes {
		wish = strings.Map(func(r rune) rune {
			if r > 0xFFFF {
				return '_'
			}
			return r
		}, wish)
		wish = strings.ToValidUTF8(wish[:min(len(wish), maxNameBytes)], "_")
		if rest, found := strings.CutSuffix(wish, " "); found {
			wish = rest + "_"
		}
		cleaned[i] = wish
	}
	return (&delivery.Namer{MaxBytes: maxNameBytes}).Names(cleaned)
}
