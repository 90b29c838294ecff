package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	xterm "golang.org/x/term"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func trustCommand() *cli.Command {
	return &cli.Command{
		Name: "trust", Usage: "let the servers that this workspace's ibid.toml names be sent text",
		Description: "A workspace may be a clone of someone else's, so a server that only its ibid.toml names gets nothing until you agree.\n" +
			"Trust is kept in your configuration folder. It holds for this folder, until the file names other models or another server.\n\n" +
			examples("ibid trust --dry-run", "ibid trust", "ibid trust --revoke"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", DisableDefaultText: true, Usage: "show what the file names and whether it is trusted, and change nothing"},
			&cli.BoolFlag{Name: "revoke", DisableDefaultText: true, Usage: "withdraw the trust"},
		},
		Before: noArguments, Action: inWorkspace(runTrust),
	}
}

func runTrust(in *invocation, w *wiki.Workspace) (err error) {
	switch {
	case in.Bool("dry-run"):
	case in.Bool("revoke"):
		err = w.Distrust()
	default:
		err = w.Trust()
	}
	if err != nil {
		return err
	}
	result := struct {
		Dir      string         `json:"dir"`
		Trusted  bool           `json:"trusted"`
		Settings []wiki.Setting `json:"settings"`
	}{w.Dir(), w.Trusted(), w.Named()}
	return in.print(result, func() {
		state, next := "is not trusted", "`ibid trust` allows these."
		if result.Trusted {
			state, next = "is trusted", "A change to these ends the trust, as does `ibid trust --revoke`."
		}
		if len(result.Settings) == 0 {
			in.out.Line(term.Plain, "%s names no model or server, so it needs no trust.", in.onDisk("ibid.toml"))
			return
		}
		in.out.Line(term.Bold, "%s %s. It names:", in.onDisk("ibid.toml"), state)
		for _, setting := range result.Settings {
			in.out.Line(term.Plain, "  %s = %q", setting.Name, setting.Value)
		}
		in.out.Line(term.Faint, "%s", next)
	})
}

// confirmTrust asks the person at the terminal, if there is one.
func (in *invocation) confirmTrust(ctx context.Context, host string, named []wiki.Setting) bool {
	if !xterm.IsTerminal(int(os.Stdin.Fd())) || !xterm.IsTerminal(int(os.Stderr.Fd())) {
		return false
	}
	in.status.Notice("this workspace's ibid.toml would have text from your sources sent to " + host + ":")
	for _, setting := range named {
		fmt.Fprintf(os.Stderr, "  %s = %q\n", setting.Name, setting.Value)
	}
	fmt.Fprint(os.Stderr, "Trust these settings, now and later? [y/N] ")
	typed := make(chan string, 1)
	go func() { // aside, so that Ctrl-C ends the wait; and only one line, as the rest is the shell's
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr)
		return false
	}
}
