package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	xterm "golang.org/x/term"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/reply"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func chatCommand() *cli.Command {
	return &cli.Command{
		Name: "chat", Usage: "answer questions and follow-ups, one a line",
		Description: examples(`ibid chat`, `ibid chat --json < questions.txt`) + "\n\nAn empty line starts a new topic, and Ctrl-D ends.",
		Flags:       append(searchFlags(), quotesFlag()),
		Action:      inWorkspace(runChat),
	}
}

func runChat(in *invocation, w *wiki.Workspace) error {
	if in.Args().Present() {
		return usagef("chat reads its questions from standard input; for one question, use `ibid query`")
	}
	typed := xterm.IsTerminal(int(os.Stdin.Fd()))
	input, chat, someFailed := bufio.NewReader(os.Stdin), w.Chat(), false
	for {
		if typed {
			_, _ = os.Stderr.WriteString("> ")
		}
		line, end := readLine(in.ctx, input)
		var err error
		if question := strings.TrimSpace(line); question == "" {
			chat = w.Chat()
		} else {
			err = in.chatTurn(chat, question, !typed)
		}
		if errors.Is(err, wiki.ErrInvalid) { // one bad line does not end the conversation
			someFailed, err = true, nil
		}
		switch err = errors.Join(err, in.out.Flush()); {
		case err != nil:
			return err
		case end == nil:
		case !errors.Is(end, io.EOF) && in.ctx.Err() == nil:
			return end
		case typed:
			_, _ = os.Stderr.WriteString("\n")
			return nil
		case someFailed:
			return errAttention
		default:
			return in.ctx.Err()
		}
	}
}

// readLine gives up at Ctrl-C. It reads only while it is waited for, so a question about trust gets its own answer.
func readLine(ctx context.Context, input *bufio.Reader) (string, error) {
	var line string
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = input.ReadString('\n')
		read <- err
	}()
	select {
	case err := <-read:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// chatTurn answers one question. Under --json it prints one line, even for a question that cannot be asked.
func (in *invocation) chatTurn(chat *wiki.Chat, question string, echo bool) error {
	options, printer := wiki.QueryOptions{Scope: in.scope(), Mode: wiki.Mode(in.String("mode")), QuotesOnly: in.Bool("quotes")}, &answerPrinter{invocation: in}
	if !in.Bool("json") {
		if options.OnSentence = printer.sentence; echo {
			in.out.Block(term.Bold, "> ", question)
		}
		chat.OnReadAs = func(question string) {
			in.out.Block(term.Faint, "Read as: ", question)
			_ = in.out.Flush() // the last Flush reports a failure
		}
	}
	answer, err := chat.Ask(in.ctx, question, options)
	if errors.Is(err, wiki.ErrInvalid) {
		if in.status.Notice(err.Error()); in.Bool("json") {
			_ = reply.NewEncoder(in.out).Encode(struct {
				Question string `json:"question"`
				Error    string `json:"error"`
			}{question, err.Error()})
		}
	}
	if err != nil {
		return err
	}
	for _, warning := range answer.Warnings {
		in.status.Notice(warning)
	}
	if in.Bool("json") {
		return reply.NewEncoder(in.out).Encode(answer)
	}
	printer.rest(answer)
	in.out.Blank()
	return nil
}
