package wiki

import (
	"context"

	"github.com/ibid-wiki/ibid/wiki/internal/lint"
)

// LintOptions adjusts Lint.
type LintOptions struct {
	// Fix mends what needs no judgement, by writing pages again. Hand edits go to the journal first.
	Fix bool
	// Deep makes every page again from its sources, to compare it with its file. Without it, that is
	// done only for a file that differs from what was published. It finds the pages that a newer ibid would write otherwise.
	Deep bool
	// RulesOnly asks no chat model, for questions or as second judge, even if one is named.
	RulesOnly bool
}

// LintReport is the health of a wiki's knowledge.
type LintReport struct {
	// Findings are errors first. With LintOptions.Fix they are what is left, and Fixed is what was mended.
	Findings []Finding `json:"findings"`
	Fixed    []Finding `json:"fixed"`
	// Errors counts the Findings of that severity.
	Errors int `json:"errors"`
	// Questions are what a model, if one is named, thinks worth asking.
	Questions []string `json:"questions"`
	Usage     Usage    `json:"usage"`
}

// Finding is something in a wiki that needs attention.
type Finding struct {
	// Kind is conflict, timeline, stale, stale-answer, unsupported, edit, outdated,
	// missing-page, missing-link, broken-link, orphan, duplicate, glossary or schema.
	Kind string `json:"kind"`
	// Severity is "error", "warning" or "note".
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Page is the path of the page or file, and may be empty.
	Page      string     `json:"page"`
	Citations []Citation `json:"citations"`
	// Item is the id of the review item that settles it, if there is one.
	Item string `json:"item,omitempty"`
	// Fixable says that LintOptions.Fix mends it.
	Fixable bool `json:"fixable"`
}

// Lint checks the wiki against its sources, in time proportional to its size.
func (w *Workspace) Lint(ctx context.Context, options LintOptions) (*LintReport, error) {
	r, err := lint.Run(ctx, w.models, lint.Options(options))
	if r == nil {
		return nil, err
	}
	describe := func(f lint.Finding) Finding {
		return Finding{Kind: f.Kind, Severity: f.Severity, Message: f.Message, Page: f.Page, Citations: listOf(f.Citations), Item: f.Item, Fixable: f.Fixable}
	}
	return &LintReport{
		Findings: convert(r.Findings, describe), Fixed: convert(r.Fixed, describe), Errors: r.Errors, Questions: listOf(r.Questions), Usage: Usage(r.Usage),
	}, err
}
