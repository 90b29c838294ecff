package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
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

	owe    string // the key of the page to write again
	remove bool   // its file is to be deleted
}

const (
	severityError   = "error"
	severityWarning = "warning"
	severityNote    = "note"
)

// Lint checks the wiki against its sources, in time proportional to its size.
func (w *Workspace) Lint(ctx context.Context, options LintOptions) (*LintReport, error) {
	report := &LintReport{Fixed: []Finding{}, Questions: []string{}}
	g, err := w.gate(), error(nil)
	if !options.RulesOnly {
		if g, err = w.fullGate(ctx, &report.Usage); err != nil {
			return nil, err
		}
	}
	if report.Findings, err = w.findings(ctx, g, options); err != nil {
		return nil, err
	}
	if options.Fix && slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Fixable }) {
		if err := w.mend(ctx, g, options, report); err != nil {
			return nil, err
		}
	}
	for _, f := range report.Findings {
		if f.Severity == severityError {
			report.Errors++
		}
	}
	if w.settings.Model != off && !options.RulesOnly {
		err = w.proposeQuestions(ctx, report)
	}
	return report, err
}

// linter is one pass of Lint.
type linter struct {
	*Workspace
	gate   gate.Gate
	schema decision.Schema
	pages  []*directory.Page
	// sourcePaths holds each source's path, and fileNames the lower-case name, less ".md", of each file under wiki/.
	sourcePaths, fileNames map[string]bool
	// behind says that pages are known to be out of date, so that it is not reported of each.
	behind bool
	deep   bool
	found  []Finding
}

func (l *linter) add(f Finding) { l.found = append(l.found, f) }

func (w *Workspace) findings(ctx context.Context, g gate.Gate, options LintOptions) (_ []Finding, err error) {
	l := &linter{Workspace: w, gate: g, deep: options.Deep, found: []Finding{}}
	if l.schema, _, err = w.wanted(); err != nil {
		return nil, err
	}
	if l.pages, err = w.allPages(); err != nil {
		return nil, err
	}
	for _, check := range []func(context.Context) error{l.checkOwed, l.checkReview, l.checkSources, l.checkSchema, l.checkPages, l.checkJournal} {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	for i := range l.found {
		l.found[i].Citations = append([]Citation{}, l.found[i].Citations...)
	}
	severities := []string{severityError, severityWarning, severityNote}
	slices.SortStableFunc(l.found, func(a, b Finding) int {
		return cmp.Or(slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Page, b.Page))
	})
	return l.found, nil
}

func (l *linter) checkOwed(context.Context) error {
	unapplied, err := l.unapplied()
	if err != nil {
		return err
	}
	return l.view(func(c *catalog.Catalog) error {
		if l.behind = unapplied || len(c.Owed.Keys()) > 0; unapplied {
			l.add(Finding{Kind: "outdated", Severity: severityWarning, Fixable: true, Message: "the glossary, the conflict policy or the decisions have changed since the pages were written"})
		} else if l.behind {
			l.add(Finding{Kind: "outdated", Severity: severityWarning, Fixable: true, Message: "a run that was interrupted, or is still going, has pages left to write"})
		}
		for _, p := range l.staleAnswers(c) {
			l.add(Finding{Kind: "stale-answer", Severity: severityWarning, Page: p.Path(), Message: "a source of this saved answer has changed; ask it again with `ibid query --save`"})
		}
		return nil
	})
}

func (l *linter) checkReview(context.Context) error {
	book, err := decision.Load(l.journal)
	if err != nil {
		return err
	}
	items, err := l.reviewItems(book, ReviewFilter{})
	for _, item := range items {
		f := Finding{Kind: item.Kind, Severity: severityNote, Message: item.Message, Page: item.Page, Item: item.ID}
		switch item.Kind {
		case decision.OfText:
			continue
		case decision.OfConflict:
			f.Severity = severityError
		case decision.OfMerge:
			f.Kind = "duplicate"
		}
		for _, side := range item.Sides {
			f.Citations = append(f.Citations, side.Citation)
		}
		l.add(f)
	}
	return err
}

// citedLost is the most lost claims that a finding cites.
const citedLost = 5

func (l *linter) checkSources(ctx context.Context) error {
	sources, err := catalog.Get(l.ledger, func(c *catalog.Catalog) []*provenance.Source { return slices.Collect(c.Sources.Under("")) })
	if err != nil {
		return err
	}
	l.sourcePaths = map[string]bool{}
	for _, s := range sources {
		l.sourcePaths[s.Path] = true
	}
	found := make([]Finding, len(sources))
	err = parallel.Each(ctx, len(sources), func(i int) (err error) {
		found[i], err = l.checkSource(ctx, sources[i])
		return err
	})
	l.found = append(l.found, slices.DeleteFunc(found, func(f Finding) bool { return f.Kind == "" })...)
	return err
}

// checkSource compares a source with its file in raw/ and with its origin. The finding is zero if all agree.
func (l *linter) checkSource(ctx context.Context, s *provenance.Source) (Finding, error) {
	f := Finding{Kind: "stale", Severity: severityWarning}
	now, how := l.drifted(ctx, s)
	if f.Message = s.Path + " " + how; now == nil {
		if !followed(s) {
			return Finding{}, nil
		}
		data, err := os.ReadFile(s.Origin)
		if inFolder := strings.Count(s.Path, "/") > 1; err != nil && inFolder && gone(s.Origin) && !gone(filepath.Dir(s.Origin)) {
			f.Severity, f.Message = severityNote, s.Origin+", the origin of "+s.Path+", is gone; `ibid ingest --prune` withdraws it"
			return f, nil
		}
		if err != nil || l.sameAtOrigin(ctx, s.Copy, data) { // raw/ holds a copy, so an origin may go
			return Finding{}, nil
		}
		now, f.Message = l.readDrifted(ctx, asOrigin(s.Copy), data), s.Origin+", the origin of "+s.Path+", has changed; run `ibid ingest`"
	}
	err := l.view(func(c *catalog.Catalog) error {
		if p := c.Pages.Get(s.PageKey()); p != nil {
			f.Page = p.Path()
		}
		lost := 0
		for p := range c.Claims.Passages(s) {
			for _, claim := range p.Claims() {
				if now.Keeps(claim) {
					continue
				}
				if lost++; lost <= citedLost {
					f.Citations = append(f.Citations, claim.Citation())
				}
			}
		}
		if lost > 0 {
			f.Severity, f.Message = severityError, fmt.Sprintf("%s (it no longer bears out %s)", f.Message, display.Count(lost, "claim"))
		}
		return nil
	})
	return f, err
}

func (l *linter) checkSchema(context.Context) error {
	for _, fault := range l.schema.Faults {
		l.add(Finding{Kind: "glossary", Severity: severityWarning, Page: "SCHEMA.md", Message: fault})
	}
	unlisted := map[string]int{}
	for _, p := range l.pages {
		if len(l.schema.Kinds) > 0 && !slices.Contains(l.schema.Kinds, p.Type) {
			unlisted[p.Type]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(unlisted)) {
		l.add(Finding{Kind: "schema", Severity: severityWarning, Page: "SCHEMA.md", Message: fmt.Sprintf("its page kinds leave out %q, and the wiki has %s of that kind", kind, display.Count(unlisted[kind], "page"))})
	}
	return l.view(func(c *catalog.Catalog) error {
		for _, term := range l.schema.Terms {
			if !l.behind && c.Pages.Of(term.Key) == nil {
				l.add(Finding{Kind: "missing-page", Severity: severityNote, Page: "SCHEMA.md", Message: fmt.Sprintf("the glossary's %q has no page, as the sources say too little of it", term.Name)})
			}
		}
		return nil
	})
}

// fix writes again the pages that some findings are about, and removes leftovers.
func (w *writer) fix(ctx context.Context, findings []Finding) (err error) {
	var owed []string
	for _, f := range findings {
		if f.owe != "" {
			owed = append(owed, f.owe)
		}
		if f.remove {
			err = errors.Join(err, w.removeLeftover(f.Page))
		}
	}
	if err = errors.Join(err, w.update(func(c *catalog.Catalog) { c.Owed.Add(owed) })); err != nil {
		return err
	}
	return w.publish(ctx)
}

// mend fixes what it can and looks again. No other writer waits for that look, which may ask judges.
func (w *Workspace) mend(ctx context.Context, g gate.Gate, options LintOptions, report *LintReport) (err error) {
	before := report.Findings
	if err := w.write(ctx, "lint", func(writer *writer) error { return writer.fix(ctx, before) }); err != nil {
		return err
	}
	if report.Findings, err = w.findings(ctx, g, options); err != nil {
		return err
	}
	left := map[[3]string]bool{}
	for _, f := range report.Findings {
		left[[3]string{f.Kind, f.Page, f.Message}] = true
	}
	for _, f := range before {
		if f.Fixable && !left[[3]string{f.Kind, f.Page, f.Message}] {
			report.Fixed = append(report.Fixed, f)
		}
	}
	return w.write(ctx, "lint", func(writer *writer) error {
		return writer.log("lint", display.Count(len(report.Fixed), "finding")+" fixed")
	})
}
