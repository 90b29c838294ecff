package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/chunk"
)

const completionFlag = "--generate-bash-completion"

// flagsFirst reorders a command line into commands, flags, then arguments,
// since urfave/cli stops reading flags at the first argument.
func flagsFirst(app *cli.App, args []string) []string {
	if args[len(args)-1] == completionFlag {
		return args
	}
	path, commands, known := args[:1:1], app.Commands, app.Flags
	var flags, arguments []string
	for i := 1; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		named := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			arguments, i = append(arguments, args[i+1:]...), len(args)
		case len(arg) > 1 && arg[0] == '-' && !strings.Contains(name, " "):
			if flags = append(flags, arg); hasValue || !takesValue(name, known, commands) {
				continue
			}
			if i++; i == len(args) {
				return append(path, flags...) // so that the missing value is what gets reported
			}
			flags = append(flags, args[i])
		case named >= 0 && len(arguments) == 0:
			path, known, commands = append(path, arg), commands[named].Flags, commands[named].Subcommands
		default:
			arguments = append(arguments, arg)
		}
	}
	if len(arguments) > 0 {
		flags = append(flags, "--")
	}
	return slices.Concat(path, flags, arguments)
}

// takesValue looks a flag up among those known so far, then in the commands that may follow.
func takesValue(name string, known []cli.Flag, commands []*cli.Command) bool {
	for _, flag := range known {
		if slices.Contains(flag.Names(), name) {
			return flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	return slices.ContainsFunc(commands, func(c *cli.Command) bool { return takesValue(name, c.Flags, c.Subcommands) })
}

// examples formats command lines for a command's help.
func examples(lines ...string) string { return "Examples:\n  " + strings.Join(lines, "\n  ") }

// joinArguments joins a command's arguments, so that a question needs no quotes. what names them in the error.
func joinArguments(c *cli.Context, what string) (string, error) {
	if !c.Args().Present() {
		return "", usagef("%s needs %s; see `%s --help`", c.Command.Name, what, c.Command.HelpName)
	}
	return strings.Join(c.Args().Slice(), " "), nil
}

// noArguments refuses the arguments of a command that takes none.
func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("%s takes no argument such as %q; see `%s --help`", c.Command.Name, c.Args().First(), c.Command.HelpName)
	}
	return nil
}

// readStdin reads at most one byte more than a source may hold, which is enough to refuse it.
func readStdin() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, chunk.MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("read standard input: %w", err)
	}
	return data, nil
}
