package job

import "cmp"

// Names returns column names that one side's header must hold: the key's if there is one, and
// otherwise whichever the job uses.
func (j *Job) Names(side int) []string {
	var names []string
	if j.Rows != nil {
		pairs := j.Rows.Key
		if len(pairs) == 0 {
			pairs = j.Rows.Columns
		}
		for _, pair := range pairs {
			names = append(names, pair[side])
		}
	}
	if j.Match != nil {
		names = append(names, cmp.Or(j.Match.Amount[side], "amount"))
	}
	if len(names) == 0 {
		for i := range j.Summaries {
			names = append(names, j.Summaries[i].Names(side)...)
		}
	}
	return names
}
