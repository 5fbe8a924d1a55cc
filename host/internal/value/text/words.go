package text

// IsWord compares cell with a lower-case ASCII word, in any letter case.
func IsWord(cell []byte, word string) bool { return len(cell) == len(word) && StartsWith(cell, word) }

// StartsWith compares the start of cell with a lower-case ASCII word, in any letter case.
func StartsWith(cell []byte, word string) bool {
	if len(cell) < len(word) {
		return false
	}
	for i := range len(word) {
		if lowerASCII(cell[i]) != word[i] {
			return false
		}
	}
	return true
}

// IsNull reports whether cell is empty or one of the usual words for a missing value.
func IsNull(cell []byte) bool {
	return len(cell) == 0 || cell[0]|0x20 == 'n' && len(cell) <= 4 && isNullWord(cell)
}

func isNullWord(cell []byte) bool {
	return IsWord(cell, "null") || IsWord(cell, "none") || IsWord(cell, "nan") || IsWord(cell, "na") || IsWord(cell, "n/a")
}

// Truth reads the usual words for true and false.
func Truth(cell []byte) (value, ok bool) {
	if len(cell) == 0 {
		return false, false
	}
	switch cell[0] | 0x20 {
	case 't':
		return true, len(cell) == 1 || IsWord(cell, "true")
	case 'y':
		return true, len(cell) == 1 || IsWord(cell, "yes")
	case 'f':
		return false, len(cell) == 1 || IsWord(cell, "false")
	case 'n':
		return false, len(cell) == 1 || IsWord(cell, "no")
	}
	return false, false
}

// NonFinite returns "inf", "-inf" or "nan" for their usual spellings, and "" for any other cell.
func NonFinite(cell []byte) string {
	if len(cell) < len("inf") || IsDigit(cell[len(cell)-1]) {
		return ""
	}
	if IsWord(cell, "nan") {
		return "nan"
	}
	name := "inf"
	switch cell[0] {
	case '-':
		name, cell = "-inf", cell[1:]
	case '+':
		cell = cell[1:]
	}
	if IsWord(cell, "inf") || IsWord(cell, "infinity") || string(cell) == "∞" {
		return name
	}
	return ""
}
