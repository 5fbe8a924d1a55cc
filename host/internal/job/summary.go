package job

// A Summary asks for per-key numerical summaries of both sides.
type Summary struct {
	Name string
}

// Names returns the column names that the summary uses on one side.
func (s *Summary) Names(int) []string { return nil }
