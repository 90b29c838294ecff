package main

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/reply"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", Usage: "check each sentence of a text against the sources", ArgsUsage: "TEXT",
		Description: examples(`ibid verify "Invoices are due in 45 days."`, `ibid verify --file report.docx --source contracts/`,
			`ibid verify --file other-wiki/ --problems`, `pbpaste | ibid verify --file -`) +
			"\n\nThe exit status is 3 unless every statement is supported.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "file", TakesFile: true, Usage: "check the file at `PATH`, a folder of markdown, or - for standard input"},
			sourceFlag(),
			&cli.StringFlag{Name: "as-of", Usage: "leave out the sources dated after `DATE`"},
			encodingFlag(),
			&cli.BoolFlag{Name: "problems", DisableDefaultText: true, Usage: "do not print the supported statements"},
			&cli.BoolFlag{Name: "rules", DisableDefaultText: true, Usage: "ask no judge and no model: only a quote is supported"},
		},
		Action: action(runVerify),
	}
}

func runVerify(in *invocation) error {
	results, err := in.verify()
	if err != nil {
		return err
	}
	report, verdicts := reply.VerdictsOf(results), map[string]int{}
	for _, result := range results {
		verdicts[result.Verdict]++
	}
	return in.report(report, verdicts[wiki.Supported] < len(results), func() {
		for _, result := range results {
			if result.Verdict != wiki.Supported || !in.Bool("problems") {
				in.printVerification(result)
			}
		}
		in.out.Line(term.Bold, "%s: %d supported, %d contradicted, %d unsupported", count(len(results), "statement"),
			verdicts[wiki.Supported], verdicts[wiki.Contradicted], verdicts[wiki.Unsupported])
		in.printUsage(report.Usage)
	})
}

func (in *invocation) verify() ([]wiki.Verification, error) {
	file := in.String("file")
	statements, err := joinArguments(in.Context, "a text, or --file PATH")
	if file == "" && err != nil {
		return nil, err
	}
	if file != "" && err == nil {
		return nil, usagef("verify takes a text or --file, not both")
	}
	if file == "" && !slices.ContainsFunc(in.Args().Slice(), func(arg string) bool { return arg != "-" && !exists(arg) }) {
		return nil, usagef("%s is a path, not a statement; to check what it holds, run `ibid verify --file %[1]s`", in.Args().First())
	}
	w, err := in.open()
	if err != nil {
		return nil, err
	}
	options := wiki.VerifyOptions{Scope: in.scope(), RulesOnly: in.Bool("rules"), Encoding: in.String("encoding")}
	if file == "-" {
		data, err := readStdin()
		if err != nil {
			return nil, err
		}
		statements = string(data)
	} else if file != "" {
		return w.VerifyFile(in.ctx, file, options)
	}
	return w.Verify(in.ctx, statements, options)
}

func (in *invocation) printVerification(result wiki.Verification) {
	style := map[string]term.Style{wiki.Supported: term.Green, wiki.Contradicted: term.Red, wiki.Unsupported: term.Yellow}[result.Verdict]
	if result.Page > 0 {
		in.out.Line(term.Faint, "%s, page %d", orDash(result.File), result.Page)
	} else if result.File != "" {
		in.out.Line(term.Faint, "%s:%d", result.File, result.Line)
	}
	const width = len(wiki.Contradicted) + 2
	indent := strings.Repeat(" ", width)
	in.out.Block(style, fmt.Sprintf("%-*s", width, result.Verdict), result.Text)
	if result.ReadAs != "" {
		in.out.Block(term.Faint, indent, "read as: "+result.ReadAs)
	}
	in.out.Block(term.Faint, indent, result.Reason+judgedBy(result))
	for _, citation := range result.Citations {
		in.printQuote(indent, citation)
	}
	in.out.Blank()
}

// judgedBy says which model decided, and how surely. Of rules it says nothing, as their reason is their proof.
func judgedBy(result wiki.Verification) string {
	if result.Judge == "rules" {
		return ""
	}
	note := "judged by " + path.Base(result.Judge)
	if result.ConfirmedBy != "" {
		note += " and " + result.ConfirmedBy
	}
	if result.Entailment != nil {
		note += fmt.Sprintf("; entailment %.2f", math.Floor(*result.Entailment*100)/100)
	}
	return " (" + note + ")"
}
