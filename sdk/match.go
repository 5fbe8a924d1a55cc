package sdk

// A Match is the outcome of reconciling two sides that share no key.
type Match struct {
	// Differs reports an open row, or balances that are not explained.
	Differs bool
	_       struct{}
}
