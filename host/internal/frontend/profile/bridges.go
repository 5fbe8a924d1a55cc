package profile

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

func (b *builder) addBridge(e *bridge) {
	built := job.Bridge{
		Name: string(e.Name),
		Sum:  b.pairs(e.node, "sum", e.Sum, e.RightSum, e.Rename),
		By:   b.pairs(e.node, "by", e.By, e.RightBy, e.Rename),
		Top:  int(*cmp.Or(e.Top, new(top(job.DefaultTop)))),
	}
	if len(e.Sum) == 0 {
		b.fault(e.at("sum"), `missing; name the column to explain, as in sum = "amount"`)
	}
	b.checkRenamed(e.get("rename"), slices.Concat(e.Sum, e.By).strings())
	if e.Name != "" && slices.ContainsFunc(b.job.Bridges, func(other job.Bridge) bool { return other.Name == built.Name }) {
		b.fault(e.at("name"), "an earlier bridge is named %q too; give each its own name", e.Name)
	}
	b.job.Bridges = append(b.job.Bridges, built)
}

// checkRenamed makes sure that a part renames only columns that it uses.
func (b *builder) checkRenamed(rename *node, used []string) {
	if rename != nil {
		for _, entry := range rename.items {
			b.among(entry, "left column", entry.name, used)
		}
	}
}
