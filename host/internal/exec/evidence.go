package exec

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// startTime honours SOURCE_DATE_EPOCH, by which a report can be reproduced byte for byte.
func startTime(j *job.Job, now time.Time) (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" || !j.WantsEvidence() {
		return now.UTC().Truncate(time.Second), nil
	}
	const year10000 = 253402300800
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil || seconds < 0 || seconds >= year10000 {
		return now, fmt.Errorf("SOURCE_DATE_EPOCH must be a count of seconds since 1970, not %q", epoch)
	}
	return time.Unix(seconds, 0).UTC(), nil
}

// evidence is made last, once the registry has seen every secret.
func evidence(j *job.Job, env Env, started time.Time) *sdk.Evidence {
	if !j.WantsEvidence() {
		return nil
	}
	words := make([]string, len(j.CommandLine))
	for i, word := range j.CommandLine {
		words[i] = hint.ShellWord(env.Registry.Redact(word))
	}
	return &sdk.Evidence{Version: env.Version, Started: started, Command: strings.Join(words, " ")}
}
