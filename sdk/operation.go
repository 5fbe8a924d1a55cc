package sdk

// An Operation summarises the values of each key.
type Operation struct {
	Name, Help string
	_          struct{}
}
