package lint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/verify"
	"github.com/ibid-wiki/ibid/wiki/internal/browse"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// handwritten is markdown that a person wrote or changed.
type handwritten struct {
	page, key string
	// original is what ibid wrote in its place, if anything.
	text, original string
	place          writingPlace
}

type writingPlace int

const (
	inBody  writingPlace = iota // must be supported
	inNotes                     // is the reader's own, and is reported only if a source says otherwise
)

// addedStatements returns the statements of a text that its original lacks.
func addedStatements(ctx context.Context, text, original string) (statements []verify.Statement) {
	read := func(markdown string) []verify.Statement {
		found, _ := pagefile.Statements(ctx, "page.md", []byte(markdown), chunk.Options{}) // what cannot be read states nothing
		return found
	}
	seen := map[string]bool{}
	for _, s := range read(original) {
		seen[s.Text] = true
	}
	for _, s := range read(text) {
		if !seen[s.Text] {
			seen[s.Text], statements = true, append(statements, s)
		}
	}
	return statements
}

// checkHandwritten puts what people wrote through the gate, against the sources.
func (l *linter) checkHandwritten(ctx context.Context, written []handwritten) error {
	var statements []verify.Statement
	var owners []handwritten
	for _, h := range written {
		for _, statement := range addedStatements(ctx, h.text, h.original) {
			statements, owners = append(statements, statement), append(owners, h)
		}
		if err := l.checkNames(h); err != nil {
			return err
		}
	}
	results, err := l.Verify(ctx, l.gate, new(llm.Usage), statements, files.Scope{})
	for i, result := range results {
		h := owners[i]
		f := Finding{Kind: "unsupported", Severity: severityError, Page: h.page, Citations: result.Citations, Fixable: h.key != "", owe: h.key}
		f.Message = fmt.Sprintf("“%s” is %s: %s", prose.Clip(statements[i].Text, 200), result.Verdict, result.Reason)
		switch {
		case h.place == inBody && result.Verdict != verify.Supported:
			l.add(f)
		case h.place == inNotes && result.Verdict == verify.Contradicted:
			f.Severity, f.Message = severityWarning, "in its Notes, "+f.Message
			l.add(f)
		}
	}
	return err
}

// checkNames finds [[links]] to pages that do not exist, and names that the glossary sets aside.
func (l *linter) checkNames(h handwritten) error {
	for _, term := range l.schema.Terms {
		for _, other := range term.Others {
			if Uses(h.text, other) && !Uses(h.original, other) && !Uses(h.text, term.Name) {
				l.add(Finding{Kind: "glossary", Severity: severityNote, Page: h.page, Message: fmt.Sprintf("it says %q, for which the glossary's name is %q", other, term.Name)})
			}
		}
	}
	names := files.SortedSet(WikiLinks(h.text))
	if len(names) == 0 {
		return nil
	}
	return l.View(func(c *catalog.Catalog) error {
		for _, name := range names {
			if _, err := browse.FindPage(l.Set.Folder, c, name); errors.Is(err, files.ErrNotFound) && !l.fileNames[strings.ToLower(strings.TrimSuffix(filepath.Base(name), ".md"))] {
				l.add(Finding{Kind: "missing-page", Severity: severityWarning, Page: h.page, Message: fmt.Sprintf("it links to [[%s]], and there is no such page", name)})
			}
		}
		return nil
	})
}

// checkJournal reports what people wrote that no page shows now: edits set aside, and the Notes of pages that ended.
func (l *linter) checkJournal(ctx context.Context) error {
	for record, err := range journal.Edits.All(l.Journal) {
		if err != nil {
			return err
		}
		body, err := catalog.Get(l.Ledger, func(c *catalog.Catalog) string {
			if p := c.Pages.Get(record.Event.Page); p != nil && page.Plan(c, p.Key) != nil {
				return page.Render(c, p).Body
			}
			return ""
		})
		if err != nil {
			return err
		}
		message := "an edit outside its Notes was set aside"
		var statements []string
		for _, s := range addedStatements(ctx, files.HideSecrets("", pagefile.Parse(record.Event.Content).Body), body) {
			statements = append(statements, s.Text)
		}
		if len(statements) > 0 && body != "" {
			message += fmt.Sprintf(" (“%s”)", prose.Clip(strings.Join(statements, " "), 200))
		}
		l.add(Finding{Kind: "edit", Severity: severityWarning, Page: record.Event.Path, Message: message + "; copy what you want from " + record.File + " to the Notes, then delete that file"})
	}
	notes := map[string]journal.Record[journal.Note]{}
	for record, err := range journal.Notes.All(l.Journal) {
		if err != nil {
			return err
		}
		notes[record.Event.Page] = record
	}
	return l.View(func(c *catalog.Catalog) error {
		for s := range c.Sources.Under("") { // a renamed source's page took its Notes along
			delete(notes, provenance.SourceKey+s.RenamedFrom)
		}
		for _, key := range slices.Sorted(maps.Keys(notes)) {
			if record := notes[key]; record.Event.Notes != "" && c.Pages.Get(key) == nil {
				l.add(Finding{Kind: "orphan", Severity: severityNote, Message: fmt.Sprintf("the Notes on %q have no page now; they are kept in %s", key, record.File)})
			}
		}
		return nil
	})
}
