package registry

import (
	"cmp"
	"iter"
	"net/url"
	"strings"
)

// passwords finds the passwords of URLs, which end at any of urlEnds, and of key=value settings.
// It does not parse them, since it is the malformed ones that errors quote.
func passwords(text, urlEnds string) (found []extent) {
	for at := range occurrences(text, "://") {
		address := text[at.end:]
		if password := userPassword(address[:indexAny(address, urlEnds)]); password.end > password.start {
			found = append(found, extent{at.end + password.start, at.end + password.end})
		}
	}
	for at := range occurrences(text, "=") {
		if value := secretValue(text[:at.start], text[at.end:]); value.end > value.start {
			found = append(found, extent{at.end + value.start, at.end + value.end})
		}
	}
	return found
}

// userPassword finds the password in user:password@host/path, even if it holds @, / or ?.
func userPassword(address string) extent {
	colon := indexAny(address, ":/?[")
	if colon == len(address) || address[colon] != ':' {
		return extent{}
	}
	// An @ in a query's value does not end a password. The query follows a port, or the first @.
	host := colon + indexAny(address[colon:], "@")
	if port := address[colon+1 : colon+indexAny(address[colon:], "/?")]; strings.Trim(port, "0123456789") == "" {
		host = colon
	}
	query := host + indexAny(address[host:], "?")
	return extent{colon + 1, strings.LastIndexByte(address[:query+indexAny(address[query:], "=")], '@')}
}

// secretValue finds the value that follows an equals sign, if the key before it names a secret.
func secretValue(before, after string) extent {
	const keyBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-%0123456789"
	key := strings.TrimRight(before, " ")
	lead := strings.TrimRight(key, keyBytes)
	inQuery := hasSuffix(lead, "?", "&")
	decoded, _ := url.PathUnescape(key[len(lead):]) // empty if it is not URL-encoded
	name := strings.ToLower(cmp.Or(decoded, key[len(lead):]))
	if !hasSuffix(name, "password", "passwd", "pwd") && (!inQuery || !hasSuffix(name, "secret", "token", "apikey", "api_key", "signature")) {
		return extent{}
	}
	if inQuery {
		return extent{0, indexAny(after, "& \t\r\n")}
	}
	start := len(after) - len(strings.TrimLeft(after, " "))
	return extent{start, start + valueLength(after[start:])}
}

// valueLength measures a DSN's value, which is quoted or ends at a blank, and has backslash escapes.
func valueLength(text string) int {
	ends, quote := " \t\r\n", 0
	if text != "" && (text[0] == '\'' || text[0] == '"') {
		ends, quote = text[:1], 1
	}
	for i := quote; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.IndexByte(ends, text[i]) >= 0 {
			return i + quote
		}
	}
	return len(text)
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

// indexAny returns the length of text if it has none of the characters.
func indexAny(text, characters string) int {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return i
	}
	return len(text)
}

func occurrences(text, of string) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		for from := 0; ; from++ {
			i := strings.Index(text[from:], of)
			if from += i; i < 0 || !yield(extent{from, from + len(of)}) {
				return
			}
		}
	}
}
