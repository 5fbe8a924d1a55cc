package propose

import "github.com/tieout/tieout/host/internal/frontend/profile"

// pairsDuplicates reports a gate whose key is not known to be unique. A check for repeated keys
// could then fail between equal sources.
func (p *proposal) pairsDuplicates() bool {
	return p.Gate && !p.key.declared && (!p.complete() || p.key.repeats != [2]int{})
}

func (p *proposal) writeGate(out *draft) {
	checks := [][2]string{{"no row was lost", "only_in_left"}, {"no row was added", "only_in_right"}}
	if p.key != nil {
		checks = append(checks, [2]string{"no row changed", "different_rows"})
	}
	if p.key != nil && !p.pairsDuplicates() {
		checks = append(checks, [2]string{"no key repeats on the left", "duplicate_keys_left"}, [2]string{"no key repeats on the right", "duplicate_keys_right"})
	}
	checks = append(checks, [2]string{"no column was lost", "only_in_left_columns"}, [2]string{"nothing seems misread", "suspicions"})
	for i, c := range checks {
		if out.block(true); i == 0 {
			out.comment("A check that fails ends the run with status 3.")
		}
		out.check(c[0], c[1])
	}
}

func (p *proposal) writeChecks(out *draft, operations []string) {
	out.block(false)
	out.comment("A check that fails ends the run with status 3. Uncomment those that apply.")
	check := func(name string, settings ...string) {
		out.line("[[check]]")
		out.line("name = %s", profile.Text(name))
		for _, setting := range settings {
			out.line("%s", setting)
		}
	}
	check("no row was lost", `count = "only_in_left"`, "max = 0")
	if p.key != nil {
		out.gap()
		check("at most 1% of rows changed", `count = "different_rows"`, "max_percent = 1")
	}
	if operations != nil {
		out.gap()
		check("totals within 0.5%", `summary = "totals"`, "result = 1", "max_percent = 0.5")
	}
}
