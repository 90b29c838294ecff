// Package lint checks what a wiki says: open conflicts, stale sources, broken links, and hand edits that the
// sources do not bear out. Damage to the storage is for package upkeep.
//
// It reads the ledger, the journal, raw/, wiki/ and origins, and may ask the judge and the chat model through
// package models. It writes only to fix findings, by upkeep.Write.
package lint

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
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/wiki/internal/browse"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/models"
	"github.com/ibid-wiki/ibid/wiki/internal/review"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

// Options adjusts Run. Package wiki documents its fields.
type Options struct{ Fix, Deep, RulesOnly bool }

// Report is the health of a wiki's knowledge. Package wiki documents its fields.
type Report struct {
	Findings, Fixed []Finding
	Errors          int
	Questions       []string
	Usage           llm.Usage
}

// Finding is something in a wiki that needs attention. Package wiki documents its fields.
type Finding struct {
	Kind, Severity string
	Message, Page  string
	Citations      []provenance.Citation
	Item           string
	Fixable        bool
	owe            string // the key of the page to write again
	remove         bool   // its file is to be deleted
}

const (
	severityError   = "error"
	severityWarning = "warning"
	severityNote    = "note"
)

// Run checks the wiki against its sources.
func Run(ctx context.Context, set *models.Set, options Options) (*Report, error) {
	report := new(Report)
	g, err := set.Gate(), error(nil)
	if !options.RulesOnly {
		if g, err = set.FullGate(ctx, &report.Usage); err != nil {
			return nil, err
		}
	}
	if report.Findings, err = findings(ctx, set, g, options); err != nil {
		return nil, err
	}
	if options.Fix && slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Fixable }) {
		if err := mend(ctx, set, g, options, report); err != nil {
			return nil, err
		}
	}
	report.Errors = len(lists.Filter(report.Findings, func(f Finding) bool { return f.Severity == severityError }))
	if set.Settings.Model != files.Off && !options.RulesOnly {
		err = proposeQuestions(ctx, set, report)
	}
	return report, err
}

// linter is one pass over the wiki.
type linter struct {
	*models.Set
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

func findings(ctx context.Context, set *models.Set, g gate.Gate, options Options) (_ []Finding, err error) {
	l := &linter{Set: set, gate: g, deep: options.Deep}
	if l.schema, _, err = derive.ReadSchema(set.Folder); err != nil {
		return nil, err
	}
	if l.pages, err = browse.AllPages(set.Folder); err != nil {
		return nil, err
	}
	if err := files.InTurn(ctx, l.checkOwed, l.checkReview, l.checkSources, l.checkSchema, l.checkPages, l.checkJournal); err != nil {
		return nil, err
	}
	severities := []string{severityError, severityWarning, severityNote}
	slices.SortStableFunc(l.found, func(a, b Finding) int {
		return cmp.Or(slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Page, b.Page))
	})
	return l.found, nil
}

func (l *linter) checkOwed(context.Context) error {
	unapplied, err := derive.Unapplied(l.Folder)
	if err != nil {
		return err
	}
	return l.Inspect(func(c *catalog.Catalog) {
		if l.behind = unapplied || len(c.Owed.Keys()) > 0; unapplied {
			l.add(Finding{Kind: "outdated", Severity: severityWarning, Fixable: true, Message: "the glossary, the conflict policy or the decisions have changed since the pages were written"})
		} else if l.behind {
			l.add(Finding{Kind: "outdated", Severity: severityWarning, Fixable: true, Message: "a run that was interrupted, or is still going, has pages left to write"})
		}
		for _, p := range derive.StaleAnswers(c) {
			l.add(Finding{Kind: "stale-answer", Severity: severityWarning, Page: p.Path(), Message: "a source of this saved answer has changed; ask it again with `ibid query --save`"})
		}
	})
}

func (l *linter) checkReview(context.Context) error {
	items, err := review.List(l.Folder, review.Filter{})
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
		f.Citations = provenance.CiteAll(item.Sides())
		l.add(f)
	}
	return err
}

// citedLost is the most lost claims that a finding cites.
const citedLost = 5

func (l *linter) checkSources(ctx context.Context) error {
	sources, err := catalog.Get(l.Ledger, func(c *catalog.Catalog) []*provenance.Source { return slices.Collect(c.Sources.Under("")) })
	if err != nil {
		return err
	}
	l.sourcePaths = lists.Set(sources, func(s *provenance.Source) string { return s.Path })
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
	now, how := l.Drifted(ctx, s)
	if f.Message = s.Path + " " + how; now == nil {
		if !files.Followed(s.Copy) {
			return Finding{}, nil
		}
		data, err := os.ReadFile(s.Origin)
		if inFolder := strings.Count(s.Path, "/") > 1; err != nil && inFolder && files.Gone(s.Origin) && !files.Gone(filepath.Dir(s.Origin)) {
			f.Severity, f.Message = severityNote, s.Origin+", the origin of "+s.Path+", is gone; `ibid ingest --prune` withdraws it"
			return f, nil
		}
		if err != nil || l.SameAtOrigin(ctx, s.Copy, data) { // raw/ holds a copy, so an origin may go
			return Finding{}, nil
		}
		now, f.Message = l.ReadDrifted(ctx, files.AsOrigin(s.Copy), data), s.Origin+", the origin of "+s.Path+", has changed; run `ibid ingest`"
	}
	err := l.Inspect(func(c *catalog.Catalog) {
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
	return l.Inspect(func(c *catalog.Catalog) {
		for _, term := range l.schema.Terms {
			if !l.behind && c.Pages.Of(term.Key) == nil {
				l.add(Finding{Kind: "missing-page", Severity: severityNote, Page: "SCHEMA.md", Message: fmt.Sprintf("the glossary's %q has no page, as the sources say too little of it", term.Name)})
			}
		}
	})
}

// fix writes again the pages that some findings are about, and removes leftovers.
func fix(ctx context.Context, w *derive.Writer, findings []Finding) (err error) {
	var owed []string
	for _, f := range findings {
		if f.owe != "" {
			owed = append(owed, f.owe)
		}
		if f.remove {
			err = errors.Join(err, removeLeftover(w, f.Page))
		}
	}
	if err = errors.Join(err, w.Update(func(c *catalog.Catalog) { c.Owed.Add(owed) })); err != nil {
		return err
	}
	return w.Publish(ctx)
}

// mend fixes what it can and looks again. No other writer waits for that look, which may ask judges.
func mend(ctx context.Context, set *models.Set, g gate.Gate, options Options, report *Report) (err error) {
	before := report.Findings
	if err := upkeep.Write(ctx, set.Folder, "lint", func(writer *derive.Writer) error { return fix(ctx, writer, before) }); err != nil {
		return err
	}
	if report.Findings, err = findings(ctx, set, g, options); err != nil {
		return err
	}
	identity := func(f Finding) [3]string { return [3]string{f.Kind, f.Page, f.Message} }
	left := lists.Set(report.Findings, identity)
	report.Fixed = lists.Filter(before, func(f Finding) bool { return f.Fixable && !left[identity(f)] })
	return upkeep.Write(ctx, set.Folder, "lint", func(writer *derive.Writer) error {
		return writer.Log("lint", display.Count(len(report.Fixed), "finding")+" fixed")
	})
}
