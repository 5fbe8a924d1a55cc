package cli

import "context"

func completionCommand() command {
	return command{
		name:    "completion",
		summary: "Print the script that completes tieout's arguments in a shell",
		usage:   []string{"bash|zsh|fish"},
		examples: []string{
			"source <(tieout completion bash)",
			"source <(tieout completion zsh)",
			"tieout completion fish | source",
		},
		grammar: func() grammar { return &completionGrammar{} },
	}
}

type completionGrammar struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"The shell: bash, zsh or fish."`
}

func (g *completionGrammar) run(_ context.Context, a *app) error {
	_, err := a.stdout.WriteString(map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[g.Shell])
	return err
}

// Each script asks the hidden command complete, and offers files if that has nothing to say.
const (
	bashCompletion = `_tieout() {
	local word help
	COMPREPLY=()
	while IFS=$'\t' read -r word help; do
		COMPREPLY+=("$word")
	done < <(tieout complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _tieout tieout
`
	zshCompletion = `#compdef tieout
_tieout() {
	local -a found
	found=(${(f)"$(tieout complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#found )); then
		found=("${(@)found/$'\t'/:}")
		_describe tieout found
	else
		compset -P '--*='
		_files
	fi
}
if [[ $funcstack[1] == _tieout ]]; then
	_tieout
else
	compdef _tieout tieout
fi
`
	fishCompletion = `function __tieout_complete
	set -l current (commandline -ct)
	set -g __tieout_found (tieout complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
	set -q __tieout_found[1]
end
complete -c tieout -n __tieout_complete -f -a '$__tieout_found'
`
)
