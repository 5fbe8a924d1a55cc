package profile

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// columns are a list, which narrows the comparison to them, or a table, which does not.
type columns struct {
	listed  bool
	entries []column
}

func (c *columns) decode(d *decoder, n *node) {
	items := n.items
	if c.listed = n.kind != unstable.Table; c.listed && n.kind != unstable.Array {
		items = []*node{n}
	}
	c.entries = make([]column, len(items))
	for i, item := range items {
		entry := &c.entries[i]
		if c.listed && item.kind != unstable.Table {
			entry.node = item
			d.decode(item, reflect.ValueOf(&entry.Name).Elem())
			continue
		}
		d.decode(item, reflect.ValueOf(entry).Elem())
		switch name := item.get("name"); {
		case c.listed && name == nil:
			d.fault(item.at("name"), `missing; a column in a list needs one, as in { name = "amount", tolerance = 0.01 }`)
		case !c.listed && name != nil:
			d.fault(name, "the table's own key names the column; pair it with a right column in rows.rename")
		case !c.listed:
			entry.Name = item.name
		}
	}
}

// A field is a column's name or its position.
type field job.Field

func (f *field) decode(d *decoder, n *node) {
	if n.kind != unstable.Integer {
		d.decode(n, reflect.ValueOf(&f.Name).Elem())
	} else if d.decode(n, reflect.ValueOf(&f.Position).Elem()); f.Position < 1 {
		d.fault(n, "positions count from 1")
	}
}

// sparkConf holds K=V settings. Their keys have dots, which TOML takes for nested tables.
type sparkConf []string

func (c *sparkConf) decode(d *decoder, n *node) {
	if n.kind != unstable.Table {
		d.mistyped(n, `a table, such as { "spark.executor.memory" = "4g" }`)
		return
	}
	c.flatten(d, n, nil)
}

func (c *sparkConf) flatten(d *decoder, n *node, path []string) {
	if n.kind == unstable.Table {
		for _, child := range n.items {
			c.flatten(d, child, append(path, child.name))
		}
		return
	}
	var value scalar
	d.decode(n, reflect.ValueOf(&value).Elem())
	*c = append(*c, strings.Join(path, ".")+"="+string(value))
}

// A ruled table also takes every setting of package rule as a key.
type ruled struct {
	place
	settings map[string]string
}

func (r *ruled) decodeRule(d *decoder, n *node, setting rule.Setting) {
	var text string
	switch {
	case setting.Type == rule.Switch:
		text = strconv.FormatBool(decoded[bool](d, n))
	case n.kind == unstable.Bool && n.text == "false": // turns the rule off
	case setting.Type == rule.Number:
		text = string(decoded[number](d, n))
	case setting.Type == rule.Integer:
		text = strconv.FormatInt(decoded[int64](d, n), 10)
	default:
		text = decoded[string](d, n)
	}
	if r.settings == nil {
		r.settings = map[string]string{}
	}
	r.settings[setting.Name] = text
}

func decoded[T any](d *decoder, n *node) (value T) {
	d.decode(n, reflect.ValueOf(&value).Elem())
	return value
}
