package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/agent"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web"
	"github.com/ibid-wiki/ibid/wiki"
)

const (
	shortestToken = 16
	largestUpload = 1024 // MB
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "read and ask the wiki in a browser, and serve it as JSON and MCP",
		Description: examples("ibid serve", "ibid serve --addr localhost:9000 --read-only",
			"IBID_TOKEN=$(openssl rand -hex 16) ibid serve --addr 0.0.0.0:4243 --allow-host wiki.example.org"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:4243", EnvVars: []string{"IBID_ADDR"}, Usage: "listen at `HOST:PORT`; any host but this machine's loopback needs a token, and port 0 takes a free one"},
			&cli.StringFlag{Name: "token", EnvVars: []string{"IBID_TOKEN"}, Usage: "ask every client for this `SECRET`"},
			&cli.StringSliceFlag{Name: "allow-host", Usage: "also answer to the host `NAME`, as behind a proxy"},
			&cli.BoolFlag{Name: "read-only", DisableDefaultText: true, Usage: "refuse uploads, decisions and saved answers"},
			&cli.Int64Flag{Name: "max-upload", Value: 64, Usage: "the most `MB` in one upload"},
		},
		Before: noArguments, Action: action(runServe),
	}
}

// listenAddress checks --addr. A port alone means this machine.
func listenAddress(given, token string) (host, port string, err error) {
	if _, err := strconv.Atoi(given); err == nil {
		given = "127.0.0.1:" + given
	}
	host, port, err = net.SplitHostPort(given)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return "", "", usagef("--addr is %q, and must be HOST:PORT, such as 127.0.0.1:4243", given)
	}
	switch {
	case token == "" && !web.IsLoopback(host):
		return "", "", usagef("other machines can reach %s, so it needs a token; set IBID_TOKEN to a secret of %d characters or more", given, shortestToken)
	case token != "" && len(token) < shortestToken:
		return "", "", usagef("the token has %d characters and could be guessed; use %d or more", len(token), shortestToken)
	}
	return host, port, nil
}

func runServe(in *invocation) error {
	host, port, err := listenAddress(in.String("addr"), in.String("token"))
	if err != nil {
		return err
	}
	if size := in.Int64("max-upload"); size < 1 || size > largestUpload {
		return usagef("--max-upload must be from 1 to %d", largestUpload)
	}
	config := web.Config{
		Token: in.String("token"), Hosts: in.StringSlice("allow-host"), ReadOnly: in.Bool("read-only"),
		MaxUpload: in.Int64("max-upload") << 20, Activity: &web.Activity{},
	}
	options := in.options()
	options.Progress = config.Activity.Progress
	options.Notice = func(message string) {
		in.status.Notice(message)
		config.Activity.Notice(message)
	}
	if err = in.openWith(options); err != nil {
		return err
	}
	// A question about trust is put now, so that no request waits for the terminal.
	if err := in.workspace.CheckTrust(in.ctx); errors.Is(err, wiki.ErrUntrusted) {
		in.status.Notice(err.Error())
	} else if err != nil {
		return err
	}
	config.MCP = agent.Handler(in.workspace, config.ReadOnly, versionText())
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr)
	if name, err := os.Hostname(); err == nil && !bound.IP.IsLoopback() {
		config.Hosts = append(config.Hosts, name)
	}
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	config.Hosts = append(config.Hosts, host)
	address := "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port)) + "/"
	err = in.print(map[string]string{"url": address}, func() {
		in.out.Line(term.Bold, "Serving %s at %s", shortPath(in.workspace.Dir()), address)
		in.out.Line(term.Faint, "Ctrl-C stops it.")
	})
	if err = errors.Join(err, in.out.Flush()); err != nil {
		return err
	}
	return serveUntil(in.ctx, listener, web.Handler(in.ctx, in.workspace, config))
}

// serveUntil serves until ctx ends, then lets the requests in progress wind up.
func serveUntil(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: 64 << 10, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 10 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Usage: "offer the workspace to an agent, over MCP on standard input and output",
		Description: "An agent's program starts it. `ibid serve` offers the same tools over HTTP, at /mcp.\n\n" + examples(
			"claude mcp add ibid -- ibid mcp -C ~/wikis/contracts", "codex mcp add ibid -- ibid mcp -C ~/wikis/contracts --read-only"),
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "read-only", DisableDefaultText: true, Usage: "offer no tools that write"}},
		Action: action(runMCP),
	}
}

func runMCP(in *invocation) (err error) {
	if in.NArg() > 0 {
		return usagef("mcp takes no arguments; name the workspace with -C %s", in.Args().First())
	}
	options := in.options()
	options.Confirm = nil // standard input is the client's
	if err = in.openWith(options); err != nil {
		return err
	}
	if in.out.IsTerminal() {
		in.status.Notice("waiting for an MCP client on standard input; `ibid mcp --help` says how to connect one, and Ctrl-C stops")
	}
	err = agent.NewServer(in.workspace, in.Bool("read-only"), versionText()).Run(in.ctx, agent.Lines(os.Stdin, os.Stdout))
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
