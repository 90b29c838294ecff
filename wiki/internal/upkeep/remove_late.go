package upkeep

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
	"github.com/ibid-wiki/ibid/wiki/internal/redact"
)

// A clone that has not yet heard of a removal goes on working with the source.
// When the two meet, the removal wins, and git's history keeps the work.

// heirsOf returns the paths of the sources that are a later version, or a new name, of one that was removed.
func heirsOf(w *files.Folder, removed []journal.Removal) (paths []string, err error) {
	for _, r := range removed {
		events, err := journal.Versions.About(w.Journal, r.Path)
		if err != nil {
			return nil, err
		}
		returned, continued := false, false
		for _, record := range events {
			v := record.Event
			returned = returned || v.Hash == r.Hash && !v.Ended()
			continued = continued || v.Follows == r.Hash || v.Hash == r.Hash && v.Ended()
		}
		if returned || !continued {
			continue
		}
		at := r.Path
		for seen := map[string]bool{}; !seen[at] && journal.Latest(events).MovedTo != ""; {
			seen[at], at = true, journal.Latest(events).MovedTo
			if events, err = journal.Versions.About(w.Journal, at); err != nil {
				return nil, err
			}
		}
		last := journal.Latest(events)
		if hash, err := w.HashOf(at); len(events) > 0 && last.MovedTo == "" && (err != nil || hash == last.Hash) { // an edit that git may not have stays
			paths = append(paths, at)
		}
	}
	return files.SortedSet(paths), nil
}

// removeLateWork takes out what other clones made of removed sources. It follows a rebuild, and returns the sources that went.
func removeLateWork(ctx context.Context, w *derive.Writer) (heirs []string, err error) {
	removed, err := removals(w.Folder)
	if err != nil || len(removed) == 0 {
		return nil, err
	}
	if heirs, err = heirsOf(w.Folder, removed); err == nil && len(heirs) > 0 {
		w.Notice("removing %s, which one clone changed while another removed it; if it is wanted after all, take it from git and ingest it by name", files.NameFiles(heirs))
		err = removeOutright(ctx, w, heirs)
	}
	if err != nil {
		return nil, err
	}
	history, err := w.Journal.History()
	if err != nil {
		return nil, err
	}
	absent := map[string]*provenance.Source{}
	for _, r := range removed {
		if len(history[r.Path]) == 0 {
			absent[r.Path] = &provenance.Source{Copy: journal.Copy{Path: r.Path}}
		}
	}
	sources, staged := slices.Collect(maps.Values(absent)), w.Root.Batch()
	return heirs, files.InTurn(ctx,
		func(context.Context) error { return w.ForgetAnswers(sources) },
		func(context.Context) error { return w.ForgetWritten(sources) },
		func(context.Context) error {
			return journal.Edits.Revise(w.Journal, &staged, func(edit *journal.Edit) bool { return cutQuotes(edit, absent) })
		},
		func(context.Context) error { return staged.Commit() },
		w.Publish,
		func(context.Context) error { return w.Ledger.Compact() }, // the rebuild had taken that work in from the journal
	)
}

var footnote = regexp.MustCompile(`(?m)^(\[\^\w+\]):(.*)\[[^\[\]]*\]\(([^()#\s]+)[^()]*\).*$`)

// cutQuotes cuts from a set-aside page what it quotes from sources whose text is no longer at hand. It goes by the page's own footnotes.
func cutQuotes(edit *journal.Edit, sources map[string]*provenance.Source) (changed bool) {
	targets := map[string]bool{}
	for source := range sources {
		if strings.Contains(edit.Content, md.Relative("", path.Base(source))) {
			targets[md.Relative(edit.Path, source)] = true
		}
	}
	wording := redact.New()
	var marks []string
	for _, note := range footnote.FindAllStringSubmatch(edit.Content, -1) {
		if targets[note[3]] && !strings.Contains(note[2], redact.Mark) { // else it has been cut already
			marks = append(marks, note[1])
			wording.Add(note[2])
		}
	}
	if len(marks) == 0 {
		return false
	}
	page := pagefile.Parse(edit.Content)
	if sources[strings.TrimPrefix(edit.Page, provenance.SourceKey)] != nil {
		wording.AddName(page.Title)
	}
	for paragraph := range strings.SplitSeq(page.Body, "\n\n") {
		for line := range strings.Lines(paragraph) {
			if !strings.HasPrefix(line, "[^") && (containsAny(line, marks) || strings.HasPrefix(line, ">") && !strings.Contains(line, "[^") && containsAny(paragraph, marks)) {
				wording.Add(line)
			}
		}
	}
	before := edit.Content
	edit.Content = wording.Cut(before)
	return edit.Content != before
}
