package profile

import (
	"errors"
	"fmt"
	"strings"
)

const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// expand replaces each ${NAME} with its value, and each $${ with ${. Unlike os.Expand, it leaves
// any other $ alone, since column names, queries and passwords have them.
func expand(text string, lookup func(string) (string, bool)) (string, error) {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		if !found {
			return expanded.String() + text, nil
		}
		if strings.HasSuffix(before, "$") {
			expanded.WriteString(before + "{")
			text = after
			continue
		}
		name, rest, closed := strings.Cut(after, "}")
		if !closed || name == "" || strings.Trim(name, wordCharacters) != "" {
			return "", errors.New("${ must be followed by a variable's name and }; write $${ for those two characters themselves")
		}
		value, set := lookup(name)
		if !set {
			return "", fmt.Errorf("the environment variable %s is not set; set it, or write $${%[1]s} to mean the text itself", name)
		}
		expanded.WriteString(before + value)
		text = rest
	}
}
