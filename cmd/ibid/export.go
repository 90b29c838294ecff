package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/export"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "write a static site, llms.txt and the claims as JSON Lines", ArgsUsage: "DIR",
		Description: examples("ibid export site", `ibid export --format llms --title "Vendor contracts" for-agents`, "ibid export --format claims - | jq .text"),
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "format", Usage: "write only this `FORMAT`: site, llms or claims; may be repeated"},
			&cli.StringFlag{Name: "title", Usage: "the site's `NAME`; else that of the workspace's folder"},
		},
		Action: inWorkspace(runExport),
	}
}

func runExport(in *invocation, w *wiki.Workspace) error {
	if in.NArg() != 1 || in.Args().First() == "" {
		return usagef("export needs one folder to write; see `ibid export --help`")
	}
	dir, formats := in.Args().First(), in.StringSlice("format")
	for _, format := range formats {
		if !slices.Contains([]string{"site", "llms", "claims"}, format) {
			return usagef("there is no format %q; use site, llms or claims", format)
		}
	}
	if dir == "-" {
		if !slices.Equal(formats, []string{"claims"}) {
			return usagef("only --format claims can go to standard output; name a folder")
		}
		_, err := export.Claims(in.out, w)
		return err
	}
	wanted := func(format string) bool { return len(formats) == 0 || slices.Contains(formats, format) }
	report, err := export.Write(in.ctx, w, dir, export.Options{
		Site: wanted("site"), LLMs: wanted("llms"), Claims: wanted("claims"), Title: in.String("title"),
		Progress: func(stage string, done, total int) { in.status.Progress(stage, "files", int64(done), int64(total)) },
	})
	if err != nil {
		return err
	}
	for _, skipped := range report.Skipped {
		in.status.Notice("left out " + skipped.Path + ": " + skipped.Reason)
	}
	return in.print(report, func() {
		in.out.Line(term.Bold, "Wrote %s to %s", count(report.Files, "file"), shortPath(report.Dir))
		if wanted("site") {
			in.out.Line(term.Plain, "  index.html: %s and %s", count(report.Pages, "page"), count(report.Passages, "cited passage"))
		}
		if wanted("llms") {
			in.out.Line(term.Plain, "  llms.txt: %s in markdown", count(report.Pages, "page"))
		}
		if wanted("claims") {
			in.out.Line(term.Plain, "  claims.jsonl: %s", count(report.Claims, "claim"))
		}
	})
}
