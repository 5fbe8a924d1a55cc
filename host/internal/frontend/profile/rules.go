package profile

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// A ruleTaker is a table that has rules as keys, beside its fields.
type ruleTaker interface {
	ruleKeys() []rule.Setting
}

func (*rows) ruleKeys() []rule.Setting   { return rule.Settings() }
func (*column) ruleKeys() []rule.Setting { return rule.Settings() }

// NotationSettings returns the rules that say how a side writes its numbers, dates and nulls.
func NotationSettings() []rule.Setting {
	all := rule.Settings()
	return slices.DeleteFunc(slices.Clone(all), func(s rule.Setting) bool {
		sided := slices.ContainsFunc(all, func(other rule.Setting) bool { return other.Name == "left_"+s.Name })
		return !sided && !strings.HasPrefix(s.Name, "left_") && !strings.HasPrefix(s.Name, "right_") && s.Type != rule.Texts
	})
}

func ruleKeysOf(t reflect.Type) []rule.Setting {
	if table, ok := reflect.New(t).Interface().(ruleTaker); ok {
		return table.ruleKeys()
	}
	return nil
}

// rules applies a table's rule keys over the rules that it inherits.
func (b *builder) rules(rules job.Rules, table *node, ofColumn bool) job.Rules {
	set := rule.Set
	if ofColumn {
		set = rule.SetNamed
	}
	before := len(b.mistakes)
	_, inherited := rule.New(rules)
	for _, setting := range rule.Settings() {
		if n := table.get(setting.Name); n != nil {
			for _, value := range b.ruleValues(n, setting.Type) {
				b.accept(n, set(&rules, setting.Name, value))
			}
		}
	}
	if _, err := rule.New(rules); len(b.mistakes) == before && inherited == nil {
		b.accept(table, err)
	}
	return rules
}

// ruleValues returns a key's values as package rule takes them, or none after a mistake.
func (b *builder) ruleValues(n *node, t rule.Type) (values []string) {
	before := len(b.mistakes)
	switch {
	case t == rule.Switch:
		values = append(values, strconv.FormatBool(bool(decodeAt[toggle](b, n))))
	case n.kind == unstable.Bool && !bool(decodeAt[toggle](b, n)):
		values = append(values, "") // turns the rule off
	case t == rule.Number:
		values = append(values, string(decodeAt[number](b, n)))
	case t == rule.Integer:
		values = append(values, strconv.FormatInt(int64(decodeAt[whole](b, n)), 10))
	case t == rule.Texts:
		for _, item := range n.list() {
			values = append(values, string(decodeAt[text](b, item)))
		}
	default:
		values = append(values, string(decodeAt[text](b, n)))
	}
	if len(b.mistakes) > before {
		return nil
	}
	return values
}

// checkColumnKeys checks the entries of columns, each of which is a name or a table.
func (b *builder) checkColumnKeys(columns *node) {
	if columns.isTable() {
		for _, entry := range columns.items {
			b.checkKeys(entry, reflect.TypeFor[column]())
			b.forbid(entry, "the table's own key names the column; pair it with a right column in rows.rename", "name")
		}
		return
	}
	for _, entry := range columns.list() {
		if !entry.isTable() {
			decodeAt[text](b, entry)
		} else if b.checkKeys(entry, reflect.TypeFor[column]()); entry.get("name") == nil {
			b.fault(entry.at("name"), `missing; a column in a list needs one, as in { name = "amount", tolerance = 0.01 }`)
		} else {
			decodeAt[text](b, entry.get("name"))
		}
	}
}

// listedColumns returns the names in columns, if that is a list.
func (b *builder) listedColumns(columns *node) (names list) {
	if columns == nil || columns.isTable() {
		return nil
	}
	for _, entry := range columns.list() {
		names = append(names, decodeAt[text](b, cmp.Or(entry.get("name"), entry)))
	}
	return names
}

func (b *builder) addColumnRules(columns *node, built *job.Rows) {
	if columns == nil {
		return
	}
	for _, entry := range columns.items {
		name := entry.name
		if own := entry.get("name"); own != nil {
			name = string(decodeAt[text](b, own))
		}
		if !slices.ContainsFunc(entry.items, func(key *node) bool { return key.name != "name" }) {
			continue
		}
		inherited, found := built.ColumnRules[name]
		if !found {
			inherited = built.Rules
		}
		if built.ColumnRules == nil {
			built.ColumnRules = map[string]job.Rules{}
		}
		built.ColumnRules[name] = b.rules(inherited, entry, true)
	}
}
