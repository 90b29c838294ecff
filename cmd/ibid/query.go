package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/reply"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func sourceFlag() cli.Flag {
	return &cli.StringFlag{Name: "source", Usage: "only the sources whose path starts with `PREFIX`"}
}

func quotesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "quotes", Usage: "answer with quotes alone, even if a model is named or has written the wiki"}
}

func searchFlags() []cli.Flag {
	return []cli.Flag{
		sourceFlag(),
		&cli.StringFlag{Name: "mode", Value: string(wiki.ModeHybrid), Usage: "`MODE`: hybrid, wiki (only what pages show) or rag (passages alone); also the bench's keyword, vector and two-step"},
		&cli.StringFlag{Name: "as-of", Usage: "leave out the sources dated after `DATE`"},
	}
}

func (in *invocation) scope() wiki.Scope {
	return wiki.Scope{Source: in.String("source"), AsOf: in.String("as-of")}
}

func queryCommand() *cli.Command {
	return &cli.Command{
		Name: "query", Aliases: []string{"ask"}, Usage: "answer a question with exact quotes", ArgsUsage: "QUESTION",
		Description: examples(`ibid query "When are invoices due?"`, `ibid query --from book.pdf "Who is Queequeg?"`,
			`ibid query --each "What is the early-payment discount?"`, `ibid query --as-of 2024-12-31 "When are invoices due?" --json`),
		Flags: append(searchFlags(),
			&cli.StringSliceFlag{Name: "from", Usage: "ingest `PATH` first"},
			encodingFlag(),
			&cli.BoolFlag{Name: "each", Usage: "answer once for each source, as a table"},
			&cli.BoolFlag{Name: "save", Usage: "file the answer as a page"},
			quotesFlag(),
		),
		Action: action(runQuery),
	}
}

func runQuery(in *invocation) error {
	question, err := joinArguments(in.Context, "a question")
	if err != nil {
		return err
	}
	someFailed := false
	if from := in.StringSlice("from"); len(from) > 0 {
		// Someone waits for the answer, so a slow model's reading is left to `ibid compile`.
		report, err := in.ingest(wiki.IngestOptions{Paths: from, Encoding: in.String("encoding"), Later: func(*wiki.IngestReport) {}})
		if err != nil {
			return err
		}
		someFailed = len(report.Failed) > 0
		if masked := report.Masked; len(masked) > 0 {
			in.status.Notice(fmt.Sprintf("masked %s, the first in %s on line %d; your own files are not touched", count(len(masked), "secret"), shortPath(masked[0].Path), masked[0].Line))
		}
	}
	w, err := in.open()
	if err != nil {
		return err
	}
	options := wiki.QueryOptions{Scope: in.scope(), Mode: wiki.Mode(in.String("mode")), Each: in.Bool("each"), Save: in.Bool("save"), QuotesOnly: in.Bool("quotes")}
	printer := &answerPrinter{invocation: in}
	if !in.Bool("json") && !options.Each {
		options.OnSentence = printer.sentence
	}
	answer, err := w.Query(in.ctx, question, options)
	if err != nil {
		return err
	}
	for _, warning := range answer.Warnings {
		in.status.Notice(warning)
	}
	return in.report(answer, someFailed, func() { printer.rest(answer) })
}

func searchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", Usage: "list the passages that best match", ArgsUsage: "QUERY",
		Description: examples(`ibid search "late payment interest"`, `ibid search -k 20 --source http/ --mode rag "idle connections"`),
		Flags:       append(searchFlags(), &cli.IntFlag{Name: "k", Value: 10, Usage: "show at most `N` passages"}),
		Action: inWorkspace(func(in *invocation, w *wiki.Workspace) error {
			query, err := joinArguments(in.Context, "something to search for")
			if err != nil {
				return err
			}
			if in.Int("k") < 1 {
				return usagef("-k must be at least 1")
			}
			hits, err := w.Search(in.ctx, query, wiki.SearchOptions{Scope: in.scope(), Mode: wiki.Mode(in.String("mode")), K: in.Int("k")})
			if err != nil {
				return err
			}
			return in.print(reply.List("hits", hits), func() {
				if in.printHits(hits, 1200); len(hits) == 0 {
					in.out.Line(term.Plain, "No passage matches.")
				}
			})
		}),
	}
}

// printHits prints passages, each cut to about longest characters.
func (in *invocation) printHits(hits []wiki.Hit, longest int) {
	for i, hit := range hits {
		if i > 0 {
			in.out.Blank()
		}
		in.out.Line(term.Cyan, "%2d. %s", i+1, in.place(hit.Citation))
		quote := []rune(oneLine(hit.Quote))
		if len(quote) > longest {
			quote = []rune(strings.TrimRight(string(quote[:longest]), "0123456789,. ") + "…")
		}
		in.out.Block(term.Plain, "    ", string(quote))
		in.printVia("    ", hit.Via)
	}
}
