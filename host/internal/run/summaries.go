package run

// planSummaries adds a part for each of the job's summaries.
func (r *run) planSummaries() error { return nil }
