package job

// Match says how rows with no shared key are reconciled.
type Match struct {
	// Rules hold each side's notations of numbers and dates.
	Rules Rules
}
