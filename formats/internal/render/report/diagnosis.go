package report

import (
	"cmp"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// diagnosis words a cause of differences, of which counted says how many there are.
func (b *builder) diagnosis(cause sdk.Cause, counted phrase.Phrase) phrase.Phrase {
	verb := " differ "
	if cause.Count == 1 {
		verb = " differs "
	}
	found := phrase.Of(counted, verb, b.manner(cause))
	if advice := cmp.Or(cause.Advice, cause.Option); advice != "" {
		return phrase.Of(found, "; try ", b.message(advice))
	}
	return found
}

// manner says how two cells differ. Only a matter of spelling is called "only".
func (b *builder) manner(cause sdk.Cause) phrase.Phrase {
	detail := b.message(cause.Detail)
	switch cause.Kind {
	case "time_shift":
		return phrase.Of("by a time shift of ", detail)
	case "time_precision":
		return phrase.Of("in time precision (digits of a second kept: ", detail, ")")
	case "rounded":
		return phrase.Of("by being rounded (decimal places kept: ", detail, ")")
	case "truncated":
		return phrase.Of("by being truncated (characters kept: ", detail, ")")
	case "mojibake":
		return phrase.Of("by mojibake, the mark of a wrong encoding")
	case "lost_value":
		return phrase.Of("by a lost value: the right is blank")
	case "scientific_notation":
		return phrase.Of("by digits lost to scientific notation")
	case "guarded_text":
		return phrase.Of("only in being guarded as a formula or with an apostrophe")
	case "null_and_empty":
		return phrase.Of("only as a null and an empty string")
	}
	if detail != nil {
		detail = phrase.Of(" (", detail, ")")
	}
	return phrase.Of("only in "+b.words(cause.Kind), detail)
}
