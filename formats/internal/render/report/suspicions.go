package report

import (
	"strings"

	"github.com/tieout/tieout/sdk"
)

// SuspicionText words a suspicion as one sentence, without its full stop.
func SuspicionText(s sdk.Suspicion) string {
	text := strings.TrimPrefix(s.Side+": ", ": ") + s.Evidence
	if s.Advice != "" {
		text += "; if that is a misreading, try " + s.Advice
	}
	return text
}
