package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func writeCommand() *cli.Command {
	return &cli.Command{
		Name: "write", Usage: "publish a markdown draft as a page's article, through the gate", ArgsUsage: "PAGE",
		Description: "Each sentence, item or cell cites claims as [^ID]. Without a draft, it prints the page's text and evidence, with those ids.\n\n" + examples(
			`ibid write "Payment terms"`, `ibid write "Payment terms" --type comparison --file draft.md`, `ibid write "Alder Packaging" --section Liability --file -`,
			`ibid write Wickham --title "George Wickham" --merge "George Wickham"`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "file", Usage: "the draft's `PATH`, or - for standard input"},
			&cli.StringFlag{Name: "type", DefaultText: "the page's own, else concept", Usage: "a `KIND` of page that SCHEMA.md lists"},
			&cli.StringFlag{Name: "author", DefaultText: "your user name", Usage: "the `NAME` that the page shows"},
			&cli.StringFlag{Name: "section", Usage: `the draft is only the section with this HEADING, or the "lead"`},
			&cli.BoolFlag{Name: "keep", Usage: "keep the sections that the draft does not have"},
			&cli.StringFlag{Name: "title", Usage: "rename the page to `TITLE`"},
			&cli.StringSliceFlag{Name: "alias", Usage: "add another `NAME` that the sources give its subject"},
			&cli.StringSliceFlag{Name: "merge", Usage: "merge another `PAGE` into this one"},
			&cli.StringSliceFlag{Name: "disagree", Usage: "file two claims, as `ID:ID`, for review"},
		},
		Action: inWorkspace(runWrite),
	}
}

func runWrite(in *invocation, w *wiki.Workspace) error {
	page, err := joinArguments(in.Context, "a page")
	if err != nil {
		return err
	}
	options := wiki.WriteOptions{
		Page: page, Type: in.String("type"), Author: in.String("author"), Section: in.String("section"), Keep: in.Bool("keep"),
		Title: in.String("title"), Aliases: in.StringSlice("alias"), Merge: in.StringSlice("merge"),
	}
	for _, pair := range in.StringSlice("disagree") {
		a, b, ok := strings.Cut(pair, ":")
		if !ok {
			return usagef("--disagree takes the ids of two claims with a colon between them, not %q", pair)
		}
		options.Disagreements = append(options.Disagreements, [2]string{a, b})
	}
	switch {
	case in.IsSet("file"):
		if options.Markdown, err = readDraft(in.String("file")); err != nil {
			return err
		}
	case options.Section != "" || options.Keep:
		return usagef("name the draft with --file PATH, or --file - for standard input")
	case options.Title == "" && len(options.Aliases)+len(options.Merge)+len(options.Disagreements) == 0:
		return in.printTask(w, options)
	}
	if options.Author == "" {
		options.Author = wiki.CurrentUser()
	}
	report, err := w.Write(in.ctx, options)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		in.status.Notice(warning)
	}
	return in.report(report, len(report.Refused) > 0, func() { in.printWrite(report) })
}

func (in *invocation) printWrite(r *wiki.WriteReport) {
	where := ""
	if r.Page != "" {
		where = ": " + in.onDisk(r.Page)
	}
	in.out.Line(term.Bold, "%s passed, %d refused%s", count(r.Published, "sentence"), len(r.Refused), where)
	for _, refusal := range r.Refused {
		in.out.Block(term.Yellow, "Refused: ", fmt.Sprintf("“%s”: %s", refusal.Text, refusal.Reason))
	}
	if len(r.Removed) > 0 {
		in.out.Line(term.Plain, "Sections removed: %s", strings.Join(r.Removed, "; "))
	}
	if len(r.Merged) > 0 {
		in.out.Line(term.Plain, "Merged into it: %s; `ibid review undo` takes that back", strings.Join(r.Merged, "; "))
	}
	if r.Held {
		in.out.Line(term.Yellow, "The revision waits for `ibid review`.")
	}
	in.printUsage(r.Usage)
}

// printTask prints what a draft of a page is written from.
func (in *invocation) printTask(w *wiki.Workspace, options wiki.WriteOptions) error {
	task, err := w.NextPage(in.ctx, options.Page, options.Type)
	if err != nil {
		return err
	}
	return in.print(task, func() {
		in.out.Line(term.Bold, "# %s", task.Page.Title)
		for line := range strings.Lines("\n" + cmp.Or(task.Markdown, "(Nothing is written yet.)")) {
			in.out.Line(term.Plain, "%s", strings.TrimSuffix(line, "\n"))
		}
		for _, group := range task.Evidence {
			in.out.Line(term.Cyan, "\n%s: %s", shortPath(group.Source), group.Heading)
			for _, claim := range group.Claims {
				in.out.Line(term.Plain, "[^%s] %s", claim.ID, oneLine(claim.Text))
			}
		}
		in.status.Notice("write a draft that cites these as [^ID], and publish it with --file")
	})
}

// readDraft reads UTF-8, or the UTF-16 that Windows marks as such.
func readDraft(path string) (string, error) {
	read := func() ([]byte, error) { return os.ReadFile(path) }
	if path == "-" {
		read = readStdin
	}
	data, err := read()
	if err != nil {
		return "", fmt.Errorf("read the draft: %w", err)
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data); err != nil {
		return "", fmt.Errorf("the draft %s is not UTF-8; save it as that", path)
	}
	return string(data), nil
}
