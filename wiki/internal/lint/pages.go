package lint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
	"github.com/ibid-wiki/ibid/wiki/internal/publish"
)

const pagesPerView = 1024

// survey is what reading the files under wiki/ has gathered.
type survey struct {
	found []Finding
	// linked holds, for each file that a page links to, the pages that do.
	linked map[string][]string
	// unchanged are the files that are as ibid published them. Their links are its own, and are not checked one by one.
	unchanged []string
	// written is what people wrote, to be checked against the sources.
	written []handwritten
}

func newSurvey() survey { return survey{linked: map[string][]string{}} }

func (s *survey) follow(from, markdown string) {
	for _, target := range lists.Sorted(linkTargets(from, markdown)) {
		if target != from {
			s.linked[target] = append(s.linked[target], from)
		}
	}
}

// checkPages compares each page's file with what the sources make of it now, and follows its links.
func (l *linter) checkPages(ctx context.Context) error {
	all, done := newSurvey(), 0
	var mutex sync.Mutex
	groups := slices.Collect(slices.Chunk(l.pages, pagesPerView))
	err := parallel.Each(ctx, len(groups), func(i int) error {
		part, err := l.surveyPages(groups[i])
		mutex.Lock()
		defer mutex.Unlock()
		all.found, all.written = append(all.found, part.found...), append(all.written, part.written...)
		for target, from := range part.linked {
			all.linked[target] = append(all.linked[target], from...)
		}
		all.unchanged = append(all.unchanged, part.unchanged...)
		done += len(groups[i])
		l.Progress("checking", "pages", done, len(l.pages))
		return err
	})
	if err != nil {
		return err
	}
	known := map[string]*directory.Page{}
	for _, p := range l.pages {
		known[p.Path()] = p
	}
	strays, err := l.surveyOthers(&all, known)
	if err != nil {
		return err
	}
	l.found = append(l.found, all.found...)
	l.checkLinks(&all, known, strays)
	return l.checkHandwritten(ctx, all.written)
}

// doubtful returns the pages whose files are not known to be what the sources give, and lists the others as unchanged.
func (l *linter) doubtful(s *survey, pages []*directory.Page) (doubted []*directory.Page, err error) {
	if l.deep || l.behind {
		return pages, nil
	}
	published, err := catalog.Get(l.Ledger, func(c *catalog.Catalog) []directory.Fingerprint {
		return lists.Map(pages, func(p *directory.Page) directory.Fingerprint { return c.Renderings.Get(p.Key).Fingerprint })
	})
	for i, fingerprint := range published {
		if directory.FingerprintOf(string(l.Content(pages[i].Path()))) == fingerprint { // surveyPage reports a file that cannot be read
			s.unchanged = append(s.unchanged, pages[i].Path())
		} else {
			doubted = append(doubted, pages[i])
		}
	}
	return doubted, err
}

func (l *linter) surveyPages(pages []*directory.Page) (survey, error) {
	s, rendered := newSurvey(), map[string]string{}
	pages, err := l.doubtful(&s, pages)
	if err != nil || len(pages) == 0 {
		return s, err
	}
	err = l.Inspect(func(c *catalog.Catalog) {
		current := !l.behind && len(c.Owed.Keys()) == 0
		for _, listed := range pages {
			// A page that is owed may rest on what is gone.
			if p := c.Pages.Get(listed.Key); p != nil && (current || page.Plan(c, p.Key) != nil) {
				rendered[p.Key] = page.Render(c, p).Body
			}
		}
	})
	for _, p := range pages {
		if body, ok := rendered[p.Key]; ok {
			err = errors.Join(err, l.surveyPage(&s, p, body))
		}
	}
	return s, err
}

func (l *linter) surveyPage(s *survey, p *directory.Page, body string) error {
	report := func(kind, severity, message string) {
		s.found = append(s.found, Finding{Kind: kind, Severity: severity, Message: message, Page: p.Path(), Fixable: true, owe: p.Key})
	}
	data, err := l.Root.Read(p.Path())
	if errors.Is(err, fs.ErrNotExist) {
		if !l.behind {
			report("missing-page", severityError, "the page's file is gone")
		}
		return nil
	}
	file := pagefile.Parse(string(data))
	s.follow(p.Path(), file.Body+"\n"+file.Own.Notes)
	if file.Own.Notes != "" {
		s.written = append(s.written, handwritten{page: p.Path(), text: file.Own.Notes, inNotes: true})
	}
	var has, wants []string
	if strings.TrimSpace(file.Body) != strings.TrimSpace(body) {
		has, wants = lists.Sorted(linkTargets(p.Path(), file.Body)), lists.Sorted(linkTargets(p.Path(), body))
	} else if !file.Edited {
		return err
	}
	lacks := slices.IndexFunc(wants, func(target string) bool { return strings.HasPrefix(target, "wiki/") && !slices.Contains(has, target) })
	switch {
	case file.Type != p.Type:
		report("schema", severityError, fmt.Sprintf("its frontmatter is not valid YAML with type: %s", p.Type))
	case file.Edited:
		report("edit", severityWarning, "it was edited outside its Notes; the next rewrite moves the edit to the journal")
	case l.behind:
	case lacks < 0:
		report("outdated", severityWarning, "it differs from what its sources now give")
	}
	if lacks >= 0 && !l.behind {
		report("missing-link", severityWarning, "it should link to "+wants[lacks])
	}
	if file.Edited {
		s.written = append(s.written, handwritten{page: p.Path(), key: p.Key, text: file.Body, original: body})
	}
	return err
}

// surveyOthers reads the markdown under wiki/ that is no page in the ledger: the index, and the strays, which it returns.
func (l *linter) surveyOthers(s *survey, known map[string]*directory.Page) (strays map[string]pagefile.File, err error) {
	strays, l.fileNames = map[string]pagefile.File{}, map[string]bool{}
	err = fs.WalkDir(l.Root, "wiki", func(name string, entry fs.DirEntry, err error) error {
		l.fileNames[strings.ToLower(strings.TrimSuffix(path.Base(name), ".md"))] = true
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."): // an editor's settings or trash
			return fs.SkipDir
		case !entry.Type().IsRegular() || path.Ext(name) != ".md" || known[name] != nil:
			return nil
		}
		data, err := l.Root.Read(name)
		file := pagefile.Parse(string(data))
		if s.follow(name, file.Body+"\n"+file.Own.Notes); publish.InIndex(name) {
			return err
		}
		if strays[name] = file; file.Edited {
			s.written = append(s.written, handwritten{page: name, text: file.Body})
		}
		return err
	})
	return strays, err
}

// leftover reports whether a file is wholly ibid's own writing.
func leftover(file pagefile.File) bool { return !file.Edited && pagefile.Same(file.Own, journal.Own{}) }

// checkLinks finds the links that lead nowhere, and the files that no link leads to.
func (l *linter) checkLinks(s *survey, known map[string]*directory.Page, strays map[string]pagefile.File) {
	rewritten := map[string]bool{}
	for _, f := range l.found {
		rewritten[f.Page] = rewritten[f.Page] || f.owe != ""
	}
	for _, target := range slices.Sorted(maps.Keys(s.linked)) {
		// A page or a source that is gone is reported once, and not at each link to it.
		if known[target] != nil || !l.Root.Gone(target) {
			continue
		}
		for _, from := range s.linked[target] {
			file, stray := strays[from]
			if !(stray && leftover(file)) && !l.sourcePaths[target] {
				f := Finding{Kind: "broken-link", Severity: severityError, Page: from, Message: "it links to " + target + ", which does not exist"}
				f.Fixable = rewritten[from] && !slices.Contains(linkTargets(from, pagefile.Parse(string(l.Content(from))).Own.Notes), target)
				l.add(f)
			}
		}
	}
	if l.behind {
		return
	}
	if len(l.pages) > 0 && l.Root.Gone("wiki/index.md") {
		l.add(Finding{Kind: "missing-page", Severity: severityError, Page: "wiki/index.md", Message: "the index is gone", Fixable: true, owe: l.pages[0].Key})
		return
	}
	// The index lists every page, so a sound wiki is not read a second time.
	reached := sync.OnceValue(func() map[string]bool { return l.targetsOf(s.unchanged) })
	linksTo := func(name string) bool { return len(s.linked[name]) > 0 || reached()[name] }
	for _, p := range l.pages {
		if !linksTo(p.Path()) && !l.Root.Gone(p.Path()) {
			l.add(Finding{Kind: "orphan", Severity: severityWarning, Page: p.Path(), Message: "neither the index nor any page links to it", Fixable: true, owe: p.Key})
		}
	}
	for name, file := range strays {
		switch {
		case leftover(file):
			l.add(Finding{Kind: "orphan", Severity: severityWarning, Page: name, Message: "ibid wrote it, but no source gives rise to it now", Fixable: true, remove: true})
		case !linksTo(name):
			l.add(Finding{Kind: "orphan", Severity: severityWarning, Page: name, Message: "no source gives rise to it and no page links to it; to make it evidence, move it to raw/"})
		}
	}
}

// targetsOf returns the files that pages of ibid's own writing link to.
func (l *linter) targetsOf(names []string) map[string]bool {
	targets := map[string]bool{}
	for _, name := range names {
		for _, target := range md.Targets(name, string(l.Content(name))) {
			targets[target] = true
		}
	}
	return targets
}

// removeLeftover deletes a file that no page owns, unless someone has written in it.
func removeLeftover(w *derive.Writer, name string) error {
	owner, err := catalog.Get(w.Ledger, func(c *catalog.Catalog) *directory.Page { return c.Pages.At(name) })
	if err != nil || owner != nil || !leftover(pagefile.Parse(string(w.Content(name)))) { // a file that cannot be read counts as edited
		return err
	}
	return w.Root.Remove("wiki", name)
}
