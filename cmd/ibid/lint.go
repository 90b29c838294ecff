package main

import (
	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

// findingsPrinted is the most findings of one kind that are printed for a person.
const findingsPrinted = 20

func lintCommand() *cli.Command {
	return &cli.Command{
		Name: "lint", Usage: "check the wiki against its sources: conflicts, stale claims, hand edits, links",
		Description: examples("ibid lint", "ibid lint --fix", "ibid lint --json") + "\n\nThe exit status is 3 if it finds errors. An open conflict is one.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "fix", DisableDefaultText: true, Usage: "mend what needs no judgement; hand edits go to the journal first"},
			&cli.BoolFlag{Name: "deep", DisableDefaultText: true, Usage: "make every page again from its sources, and not only those whose files have changed; use it after an upgrade"},
			&cli.BoolFlag{Name: "no-questions", DisableDefaultText: true, Usage: "do not ask a named model for questions worth asking, or as second judge"},
		},
		Before: noArguments, Action: inWorkspace(runLint),
	}
}

func runLint(in *invocation, w *wiki.Workspace) error {
	report, err := w.Lint(in.ctx, wiki.LintOptions{Fix: in.Bool("fix"), Deep: in.Bool("deep"), RulesOnly: in.Bool("no-questions")})
	if err != nil {
		return err
	}
	return in.report(report, report.Errors > 0, func() { in.printLint(report) })
}

func (in *invocation) printLint(report *wiki.LintReport) {
	byKind, bySeverity, fixable := map[string]int{}, map[string]int{}, 0
	for _, f := range report.Findings {
		if bySeverity[f.Severity]++; f.Fixable {
			fixable++
		}
		if byKind[f.Kind]++; byKind[f.Kind] <= findingsPrinted {
			in.printFinding(f)
		} else if byKind[f.Kind] == findingsPrinted+1 {
			in.out.Line(term.Faint, "There are more of the kind %s; --json lists them all.\n", f.Kind)
		}
	}
	if len(report.Fixed) > 0 {
		var lines []string
		for _, f := range report.Fixed {
			lines = append(lines, f.Kind+" "+f.Page)
		}
		in.out.Line(term.Green, "Fixed %s:", count(len(lines), "finding"))
		in.printSome(term.Plain, findingsPrinted, lines)
	}
	if len(report.Findings) == 0 {
		in.out.Line(term.Green, "No findings.")
	} else {
		in.out.Line(term.Bold, "%s, %s, %s.", count(bySeverity["error"], "error"), count(bySeverity["warning"], "warning"), count(bySeverity["note"], "note"))
	}
	if fixable > 0 && !in.Bool("fix") {
		in.out.Line(term.Plain, "`ibid lint --fix` mends %d of them.", fixable)
	}
	if len(report.Questions) > 0 {
		in.out.Line(term.Bold, "\nQuestions that the model thinks worth asking")
	}
	for _, question := range report.Questions {
		in.out.Block(term.Plain, "  - ", question)
	}
	in.printUsage(report.Usage)
}

func (in *invocation) printFinding(f wiki.Finding) {
	style := map[string]term.Style{"error": term.Red, "warning": term.Yellow}[f.Severity]
	heading := f.Severity + ": " + f.Kind
	if f.Page != "" {
		heading += " in " + in.onDisk(f.Page)
	}
	in.out.Line(style, "%s", heading)
	in.out.Block(term.Plain, "  ", f.Message)
	for _, cited := range f.Citations[max(0, len(f.Citations)-5):] {
		in.printQuote("    ", cited)
	}
	if f.Item != "" {
		in.out.Line(term.Faint, "  ibid review show %s", f.Item)
	}
	in.out.Blank()
}
