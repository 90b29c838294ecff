package lint

import (
	"cmp"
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
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// handwritten is markdown that a person wrote or changed.
type handwritten struct {
	page, key string
	// original is what ibid wrote in its place, if anything.
	text, original string
	// inNotes marks the reader's own text, which is reported only if a source says otherwise. All else must be supported.
	inNotes bool
}

// addedStatements returns the statements of a text that its original lacks.
func addedStatements(ctx context.Context, text, original string) (statements []verify.Statement) {
	read := func(markdown string) []verify.Statement {
		found, _ := pagefile.Statements(ctx, "page.md", []byte(markdown), chunk.Options{}) // what cannot be read states nothing
		return found
	}
	seen := lists.Set(read(original), func(s verify.Statement) string { return s.Text })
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
		case !h.inNotes && result.Verdict != verify.Supported:
			l.add(f)
		case h.inNotes && result.Verdict == verify.Contradicted:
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
			if usesName(h.text, other) && !usesName(h.original, other) && !usesName(h.text, term.Name) {
				l.add(Finding{Kind: "glossary", Severity: severityNote, Page: h.page, Message: fmt.Sprintf("it says %q, for which the glossary's name is %q", other, term.Name)})
			}
		}
	}
	names := lists.Sorted(wikiLinks(h.text))
	if len(names) == 0 {
		return nil
	}
	return l.Inspect(func(c *catalog.Catalog) {
		for _, name := range names {
			if _, err := browse.FindPage(l.Folder, c, name); errors.Is(err, files.ErrNotFound) && !l.fileNames[strings.ToLower(strings.TrimSuffix(filepath.Base(name), ".md"))] {
				l.add(Finding{Kind: "missing-page", Severity: severityWarning, Page: h.page, Message: fmt.Sprintf("it links to [[%s]], and there is no such page", name)})
			}
		}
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
		if added := addedStatements(ctx, files.HideSecrets("", pagefile.Parse(record.Event.Content).Body), body); len(added) > 0 && body != "" {
			statements := lists.Map(added, func(s verify.Statement) string { return s.Text })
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
	return l.Inspect(func(c *catalog.Catalog) {
		l.checkOverwritten(c)
		for s := range c.Sources.Under("") { // a renamed source's page took its Notes along
			delete(notes, provenance.SourceKey+s.RenamedFrom)
		}
		for _, key := range slices.Sorted(maps.Keys(notes)) {
			if record := notes[key]; record.Event.Notes != "" && c.Pages.Get(key) == nil {
				l.add(Finding{Kind: "orphan", Severity: severityNote, Message: fmt.Sprintf("the Notes on %q have no page now; they are kept in %s", key, record.File)})
			}
		}
	})
}

// checkOverwritten reports the sections in which one clone's revision has taken the place of another's that it knew nothing of.
func (l *linter) checkOverwritten(c *catalog.Catalog) {
	for _, key := range c.Articles.Keys() {
		if a, p := c.Articles.Get(key), c.Pages.Get(key); a != nil && p != nil {
			for _, heading := range a.Overwritten {
				l.add(Finding{Kind: "overwritten", Severity: severityWarning, Page: p.Path(), Message: fmt.Sprintf(
					"two clones revised its section %q, and the later is shown; git's history has the other, and revising the section settles it", cmp.Or(heading, "lead"))})
			}
		}
	}
}
