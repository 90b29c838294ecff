package main

import (
	"github.com/urfave/cli/v2"
)

// The scripts ask ibid for the commands or flags that fit, and otherwise complete file names.
var completionScripts = map[string]string{
	"bash": `_ibid() {
  local word=${COMP_WORDS[COMP_CWORD]} before=("${COMP_WORDS[@]:0:COMP_CWORD}")
  [[ $word == -* ]] && before+=(-)
  mapfile -t COMPREPLY < <(compgen -W "$("${before[@]}" ` + completionFlag + ` 2>/dev/null)" -- "$word")
}
complete -o default -F _ibid ibid
`,
	"zsh": `#compdef ibid
_ibid() {
  local -a before=("${(@)words[1,CURRENT-1]}") choices
  [[ $words[CURRENT] == -* ]] && before+=(-)
  choices=(${(f)"$("${before[@]}" ` + completionFlag + ` 2>/dev/null)"})
  _describe ibid choices || _files
}
compdef _ibid ibid
`,
	"powershell": `Register-ArgumentCompleter -Native -CommandName ibid -ScriptBlock {
  param($word, $line)
  $before = @($line.CommandElements | Select-Object -Skip 1 | ForEach-Object { "$_" } | Where-Object { $_ -ne $word })
  if ($word -like '-*') { $before += '-' }
  ibid @before ` + completionFlag + ` 2>$null | Where-Object { $_ -like "$word*" }
}
`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a script that completes commands and flags", ArgsUsage: "bash|zsh|fish|powershell",
		Description: examples(`eval "$(ibid completion bash)"`, "ibid completion fish > ~/.config/fish/completions/ibid.fish"),
		Action: action(func(in *invocation) (err error) {
			script, known := completionScripts[in.Args().First()]
			if in.Args().First() == "fish" {
				script, err = in.App.ToFishCompletion()
			} else if !known {
				return usagef("completion needs a shell: bash, zsh, fish or powershell")
			}
			_, _ = in.out.WriteString(script) // Flush reports a failure
			return err
		}),
	}
}
