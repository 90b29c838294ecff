package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/reply"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func reviewFilterFlags(all string) []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "all", DisableDefaultText: true, Usage: all},
		&cli.StringFlag{Name: "kind", Usage: "only items of this `KIND`: conflict, timeline, text or merge"},
		&cli.StringFlag{Name: "page", Usage: "only the items that bear on `PAGE`"},
		sourceFlag(),
	}
}

func deciderFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "why", Aliases: []string{"reason"}, Usage: "the `REASON`, which pages show"},
		&cli.StringFlag{Name: "by", EnvVars: []string{"IBID_USER"}, Usage: "the `NAME` of who decides; else your user name"},
	}
}

func reviewCommand() *cli.Command {
	const settledToo, everyOne = "also the items that are settled", "every waiting item that this fits and the filters select"
	deciding := func(name, usage string, flags []cli.Flag, lines ...string) *cli.Command {
		return &cli.Command{
			Name: name, Usage: usage, ArgsUsage: "ID...", Description: examples(lines...),
			Flags: slices.Concat(flags, reviewFilterFlags(everyOne), deciderFlags()), Action: inWorkspace(runDecide),
		}
	}
	keep := &cli.StringFlag{Name: "keep", Usage: "the `SIDE` that wins: its number, its claim's id, newer or both"}
	interactive := &cli.BoolFlag{Name: "interactive", Aliases: []string{"i"}, DisableDefaultText: true, Usage: "go through the items, reading a line for each"}
	return &cli.Command{
		Name: "review", Usage: "settle conflicts, approve what a model wrote, and merge pages",
		Description: examples("ibid review", "ibid review -i", `ibid review resolve 3fa91c07be --keep 2 --why "the amendment is signed"`, "ibid review undo"),
		Flags:       slices.Concat([]cli.Flag{interactive}, reviewFilterFlags(settledToo), deciderFlags()),
		Action:      inWorkspace(runReviewList),
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "list what waits, most-linked first", Description: examples("ibid review list", "ibid review list --all --kind conflict --json"),
				Flags: reviewFilterFlags(settledToo), Before: noArguments, Action: inWorkspace(runReviewList),
			},
			{
				Name: "show", Usage: "show items with their quotes and history", ArgsUsage: "ID...",
				Description: examples("ibid review show 3fa9"), Action: inWorkspace(runReviewShow),
			},
			deciding("approve", "publish a model's text, merge two names, or accept a timeline", nil, "ibid review approve 3fa9 77c0", "ibid review approve --all --source contracts/"),
			deciding("reject", "keep a model's text off the pages, or two names apart", nil, "ibid review reject 3fa9", "ibid review reject --all --kind merge"),
			deciding("resolve", "say which side of a conflict stands", []cli.Flag{keep}, `ibid review resolve 3fa9 --keep 2 --why "the amendment is signed"`, "ibid review resolve --all --keep newer"),
			{
				Name: "merge", Usage: "make one page part of another", ArgsUsage: "FROM INTO",
				Description: examples(`ibid review merge "Tide Water" "Tidewater Foods"`), Flags: deciderFlags(), Action: inWorkspace(runMerge),
			},
			{
				Name: "undo", Usage: "open items again; with no id, those of the latest decision", ArgsUsage: "[ID...]",
				Description: examples("ibid review undo", "ibid review undo 3fa9"), Flags: deciderFlags(), Action: inWorkspace(runDecide),
			},
		},
	}
}

func (in *invocation) reviewFilter() wiki.ReviewFilter {
	return wiki.ReviewFilter{Kind: in.String("kind"), Source: in.String("source"), Page: in.String("page")}
}

func (in *invocation) decision(action string, ids ...string) wiki.Decision {
	return wiki.Decision{Action: action, IDs: ids, Keep: in.String("keep"), By: in.String("by"), Why: in.String("why")}
}

func runReviewList(in *invocation, w *wiki.Workspace) error {
	if in.Args().Present() {
		return usagef("review has no command %q; use list, show, approve, reject, resolve, merge or undo", in.Args().First())
	}
	filter := in.reviewFilter()
	filter.All = in.Bool("all")
	items, err := w.Review(in.ctx, filter)
	if err != nil {
		return err
	}
	if in.Bool("interactive") {
		return in.reviewInTurn(w, items)
	}
	return in.print(reply.List("items", items), func() {
		if len(items) == 0 {
			in.out.Line(term.Plain, "Nothing waits for review.")
			return
		}
		table := [][]string{{"ID", "Kind", "Page", "Item"}}
		for _, item := range items {
			table = append(table, []string{item.ID, item.Kind, orDash(strings.TrimPrefix(item.Page, "wiki/")), item.Message + itemState(item)})
		}
		in.out.Table(table)
		in.out.Line(term.Faint, "\n`ibid review show ID` shows the quotes, and `ibid review -i` goes through them all.")
	})
}

func runReviewShow(in *invocation, w *wiki.Workspace) error {
	if _, err := joinArguments(in.Context, "the id of an item"); err != nil {
		return err
	}
	items, err := w.Review(in.ctx, wiki.ReviewFilter{IDs: in.Args().Slice()})
	if err != nil {
		return err
	}
	return in.print(reply.List("items", items), func() {
		for i, item := range items {
			if i > 0 {
				in.out.Blank()
			}
			in.printItem(item)
			if item.Open && twoSided(item) {
				in.out.Line(term.Faint, "Settle it with `ibid review resolve %s --keep N`, or --keep both.", item.ID)
			} else if item.Open {
				in.out.Line(term.Faint, "Decide with `ibid review approve %s` or `ibid review reject %[1]s`.", item.ID)
			}
		}
	})
}

func twoSided(item wiki.ReviewItem) bool { return item.Kind == "conflict" || item.Kind == "timeline" }

func runDecide(in *invocation, w *wiki.Workspace) error {
	d, filter := in.decision(in.Command.Name, in.Args().Slice()...), in.reviewFilter()
	bulk := in.Bool("all")
	switch {
	case bulk && len(d.IDs) > 0:
		return usagef("give either ids or --all; see `%s --help`", in.Command.HelpName)
	case !bulk && filter.Kind+filter.Source+filter.Page != "":
		return usagef("--kind, --page and --source select the items for --all; add it, or give ids alone")
	case bulk && d.Action == "resolve" && d.Keep != "newer" && d.Keep != "both":
		return usagef("with --all, --keep must be newer or both")
	case bulk:
		items, err := w.Review(in.ctx, filter)
		if err != nil {
			return err
		}
		if d.IDs = in.bulkIDs(items, d, filter.Kind); len(d.IDs) == 0 {
			report := wiki.DecisionReport{Decided: []wiki.Ruling{}, Pages: []string{}, RemovedPages: []string{}}
			status, err := w.Status()
			if err != nil {
				return err
			}
			report.Conflicts = status.Conflicts
			return in.print(report, func() { in.out.Line(term.Plain, "There is nothing to %s.", d.Action) })
		}
	}
	return in.decide(w, d)
}

// bulkIDs returns the ids of the items that a decision in bulk applies to. Unless
// another kind is asked for, that is conflicts for resolve and texts for the rest.
func (in *invocation) bulkIDs(items []wiki.ReviewItem, d wiki.Decision, kind string) (ids []string) {
	if d.Action == "resolve" {
		kind = cmp.Or(kind, "conflict")
	}
	for _, item := range items {
		switch {
		case item.Kind != cmp.Or(kind, "text"):
		case d.Keep == "newer" && item.Newer == 0:
			in.status.Notice(fmt.Sprintf("%s is left open, as none of its sides is newer than the others", item.ID))
		default:
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func runMerge(in *invocation, w *wiki.Workspace) error {
	if in.NArg() != 2 {
		return usagef("merge needs the page to give up and the page to keep, each in quotes if it has spaces; see `%s --help`", in.Command.HelpName)
	}
	d := in.decision("merge")
	d.From, d.Into = in.Args().Get(0), in.Args().Get(1)
	return in.decide(w, d)
}

func (in *invocation) decide(w *wiki.Workspace, d wiki.Decision) error {
	report, err := w.Decide(in.ctx, d)
	if err != nil {
		return err
	}
	return in.print(report, func() {
		var lines []string
		for _, ruling := range report.Decided {
			lines = append(lines, ruling.Item+" "+rulingLine(ruling))
		}
		in.out.Line(term.Bold, "Recorded %s and wrote %s; %s left.", count(len(lines), "decision"), count(len(report.Pages), "page"), count(report.Conflicts, "open conflict"))
		in.printSome(term.Plain, 10, lines)
	})
}
