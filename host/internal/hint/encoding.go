package hint

import "github.com/tieout/tieout/sdk"

// NotUTF8 is the warning for text that is reported though it is not valid UTF-8.
func NotUTF8(subject string) Message {
	return Say(subject+" is not valid UTF-8; if the file has another encoding, name it with ", sdk.Setting{Name: "encoding", Value: "NAME"})
}
