package sqldb

import (
	"maps"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// What a database states of the result of a query or view, and of a base table.
const (
	ResultDeclarations = sdk.DeclaresNulls | sdk.DeclaresLength | sdk.DeclaresScale
	TableDeclarations  = ResultDeclarations | sdk.DeclaresNullability | sdk.DeclaresKey
)

// KeyColumns orders a primary key, given the column at each of its places.
func KeyColumns(columnAt map[int]int) (key []int) {
	for _, place := range slices.Sorted(maps.Keys(columnAt)) {
		key = append(key, columnAt[place])
	}
	return key
}
