package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

// sidesPrinted is the most sides that an answer or a claim prints of one conflict: the latest.
const sidesPrinted = 12

func (in *invocation) printConflict(conflict wiki.Conflict) {
	label := "Conflict: "
	switch {
	case conflict.Kind == "timeline":
		label = "Over time: "
	case !conflict.Open && conflict.Resolution != nil:
		label = "Settled conflict: "
	case conflict.Suspected:
		label = "Possible conflict: "
	}
	in.out.Block(term.Yellow, label, conflict.Message)
	in.printSides(conflict.Sides, max(0, len(conflict.Sides)-sidesPrinted))
	if conflict.Open && conflict.Kind == "conflict" {
		in.out.Line(term.Faint, "  Settle it with `ibid review resolve %s --keep N`.", conflict.ID)
	} else if r := conflict.Resolution; r != nil && !slices.ContainsFunc(conflict.Sides, func(s wiki.Side) bool { return s.Superseded != nil }) {
		in.out.Block(term.Plain, "  ", "Every side was kept "+r.String())
	}
}

// printSides numbers sides as --keep does, leaving out the first few.
func (in *invocation) printSides(sides []wiki.Side, skipped int) {
	if skipped > 0 {
		in.out.Line(term.Faint, "  %s left out", count(skipped, "earlier statement"))
	}
	for i, side := range sides[skipped:] {
		label := fmt.Sprintf("  %d. ", skipped+i+1)
		indent := strings.Repeat(" ", len(label))
		in.out.Block(term.Plain, label, "“"+oneLine(side.Text)+"”")
		place := in.place(side.Citation)
		if len(side.Also) > 0 {
			place += " · and " + count(len(side.Also), "more place")
		}
		in.out.Line(term.Cyan, "%s%s", indent, place)
		if side.Superseded != nil {
			in.out.Block(term.Yellow, indent, "superseded "+side.Superseded.String())
		}
	}
}

func itemState(item wiki.ReviewItem) string {
	switch {
	case item.Reopened:
		return " (open again: it was decided in opposite ways)"
	case !item.Open && item.Decision != nil:
		return " (" + rulingLine(*item.Decision) + ")"
	}
	return ""
}

// rulingLine writes a decision: "resolved for 3fa91c07be42 by dana on 2025-02-01".
func rulingLine(r wiki.Ruling) string {
	line := map[string]string{"approve": "approved", "reject": "rejected", "resolve": "resolved", "merge": "merged", "undo": "undone"}[r.Action]
	if n := len(r.Kept); n > 0 && n <= 3 {
		line += " for " + strings.Join(r.Kept, ", ")
	}
	if line += " " + r.String(); r.Replaced {
		line += " (no longer in force)"
	}
	return line
}

func (in *invocation) printItem(item wiki.ReviewItem) {
	in.out.Block(term.Bold, item.ID+" "+item.Kind+": ", item.Message+itemState(item))
	if item.Page != "" {
		in.out.Line(term.Faint, "  on %s", in.onDisk(item.Page))
	}
	for line := range strings.Lines(item.Diff) {
		style := term.Faint
		switch line[0] {
		case '+':
			style = term.Green
		case '-':
			style = term.Red
		}
		in.out.Block(style, "  "+line[:2], strings.TrimSuffix(line[2:], "\n"))
	}
	in.printSides(item.Sides, 0)
	in.printDecisions(item.History)
}

func (in *invocation) printDecisions(rulings []wiki.Ruling) {
	if len(rulings) > 0 {
		in.out.Line(term.Bold, "Decisions")
	}
	for _, ruling := range rulings {
		in.out.Block(term.Plain, "  ", rulingLine(ruling))
	}
}

func (in *invocation) printClaimDetail(claim *wiki.ClaimDetail) {
	for _, warning := range claim.Warnings {
		in.status.Notice(warning)
	}
	in.printClaims([]wiki.Claim{claim.Claim})
	author := "a source's own sentence, taken by rule"
	if claim.Author != "rule" {
		author = claim.Author + "\nJudge:  " + cmp.Or(claim.Judge, "none yet; only its figures and names were checked")
	}
	in.out.Line(term.Plain, "\nAuthor: %s\nState:  %s", author, claim.State)
	in.out.Line(term.Bold, "\nIn context")
	for _, around := range claim.Context[:min(len(claim.Context), sidesPrinted)] {
		in.printQuote("  ", around)
	}
	in.out.Line(term.Bold, "\nSource versions")
	for _, v := range claim.Versions {
		line := fmt.Sprintf("  %.12s  %s  %s", v.Version, v.Ingested.Local().Format(time.DateTime), v.Source)
		if v.Commit != "" {
			line += fmt.Sprintf(" at commit %.12s", v.Commit)
		}
		if v.Current {
			line += " (cited)"
		}
		in.out.Line(term.Plain, "%s", line)
	}
	if len(claim.Pages) > 0 {
		in.out.Line(term.Bold, "\nPages")
		in.printSome(term.Plain, 8, claim.Pages)
	}
	for _, conflict := range claim.Conflicts {
		in.out.Blank()
		in.printConflict(conflict)
	}
	if len(claim.Decisions) > 0 {
		in.out.Blank()
	}
	in.printDecisions(claim.Decisions)
}
