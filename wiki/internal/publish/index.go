package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// index.md lists a small folder whole. Of a large one it lists the main pages
// and links to wiki/index/FOLDER.md, which links to the folder's shelves: runs
// of about 128 pages in order of name.
const (
	indexPath      = "wiki/index.md"
	listedWhole    = 150
	listedMain     = 25
	listedArticles = 60
	// So few sources are listed before the pages that are made from them.
	sourcesFirst = 12
)

var folders = []struct{ name, title string }{
	{"topics", "Topics"}, {"entities", "Entities"}, {"concepts", "Concepts"}, {"answers", "Saved answers"}, {"sources", "Sources"},
}

// InIndex reports whether a path of the workspace is the index or a part of it.
func InIndex(path string) bool { return path == indexPath || strings.HasPrefix(path, "wiki/index/") }

// shelf is the pages of a folder from one slot up to another.
type shelf struct{ folder, title, from, to string }

func (s shelf) path() string {
	sum := sha256.Sum256([]byte(s.from))
	return "wiki/index/" + s.folder + "/" + hex.EncodeToString(sum[:5]) + ".md"
}

func shelves(dir *directory.Pages, folder, title string) (all []shelf) {
	if dir.Count(folder) <= listedWhole {
		return nil
	}
	from := folder + "/"
	for _, to := range append(dir.Shelves(folder), folder+"0") { // '0' follows '/'
		all, from = append(all, shelf{folder, title, from, to}), to
	}
	return all
}

// index rewrites index.md and the shelves that hold, or held, the given pages.
func (s Site) index(ctx context.Context, slots []string, retired map[string]string, changes *Changes) error {
	for path, key := range retired {
		slots = append(slots, directory.SlotAt(path, key))
	}
	sort.Strings(slots)
	files, byFolder, stale := map[string]string{}, map[string][]shelf{}, 0
	err := catalog.Inspect(s.Ledger, func(c *catalog.Catalog) {
		files[indexPath], stale = front(c), c.Pages.Unindexed()
		for _, folder := range folders {
			byFolder[folder.name] = shelves(c.Pages, folder.name, folder.title)
		}
	})
	if err != nil {
		return err
	}
	interrupted := stale > min(len(retired), 1) // an earlier run did not reach the index, so any shelf may be wrong
	var touched []shelf
	for _, folder := range folders {
		all := byFolder[folder.name]
		present, err := s.sweep(folder.name, all)
		if err != nil {
			return err
		}
		for _, one := range all {
			// A page at one.to matters too: a shelf that starts there shortens this one.
			at := sort.SearchStrings(slots, one.from)
			if interrupted || !present[one.path()] || at < len(slots) && slots[at] <= one.to {
				touched = append(touched, one)
			}
		}
		if len(all) > 0 {
			files["wiki/index/"+folder.name+".md"] = shelfList(all)
		}
	}
	if err := s.writeShelves(ctx, touched, changes); err != nil {
		return err
	}
	if err := s.putAll(files, changes); err != nil || stale == 0 {
		return err
	}
	return catalog.Update(s.Ledger, func(c *catalog.Catalog) { c.Pages.Indexed() })
}

// sweep removes the files of shelves that no longer exist and returns those that remain.
func (s Site) sweep(folder string, all []shelf) (present map[string]bool, err error) {
	present = map[string]bool{}
	for _, one := range all {
		present[one.path()] = false
	}
	entries, _ := s.Root.ReadDir("wiki/index/" + folder) // absent until the folder is large
	for _, entry := range entries {
		path := "wiki/index/" + folder + "/" + entry.Name()
		if _, wanted := present[path]; wanted {
			present[path] = true
		} else if err := s.Root.Remove("wiki", path); err != nil {
			return nil, err
		}
	}
	if len(all) == 0 && len(entries) > 0 {
		err = s.Root.Remove("wiki", "wiki/index/"+folder+".md")
	}
	return present, err
}

func (s Site) writeShelves(ctx context.Context, touched []shelf, changes *Changes) error {
	var mutex sync.Mutex
	return inGroups(ctx, touched, func(group []shelf) error {
		files, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) map[string]string {
			files := map[string]string{}
			for _, one := range group {
				files[one.path()] = one.list(c.Pages)
			}
			return files
		})
		if err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		return s.putAll(files, changes)
	})
}

func (s Site) putAll(files map[string]string, changes *Changes) error {
	for path, text := range files {
		old, err := s.read(path)
		if err == nil {
			err = s.put(path, old, text, changes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func heading(title string) string {
	return fmt.Sprintf("---\ntype: index\ntitle: %q\n---\n# %s\n\n", title, md.Escape(title))
}

// listing is a page's line in the index file at from.
func listing(from string, p *directory.Page) string {
	line := "- " + md.Link(md.Escape(p.Title), from, p.Path(), "")
	if folder := path.Dir(strings.TrimPrefix(p.Name, p.Folder()+"/")); folder != "." && (p.Type == "entity" || p.Type == "concept") {
		line += " (" + md.Escape(folder) + ")" // a type or a defined term, which many packages or contracts may have
	}
	if p.Description != "" {
		line += ": " + md.Escape(p.Description)
	}
	return line + "\n"
}

// front is the text of index.md.
func front(c *catalog.Catalog) string {
	var b strings.Builder
	sources, claims := c.Sources.Totals()
	fmt.Fprintf(&b, "%s%s from %s, which make %s.\n", pagefile.IndexFrontmatter+"# Index\n\n", display.Count(c.Pages.Count(""), "page"), display.Count(sources, "source"), display.Count(claims, "claim"))
	overview, articles := c.Pages.Get(directory.OverviewKey), []*directory.Page{}
	for p := range c.Pages.Heaviest(directory.Articles) {
		if len(articles) == listedArticles {
			break
		}
		if articles = append(articles, p); p.Type == "overview" && (overview == nil || !overview.Written) {
			overview = p
		}
	}
	if overview != nil {
		fmt.Fprintf(&b, "\nStart with the %s.\n", md.Link("overview", indexPath, overview.Path(), ""))
	}
	if len(articles) > 0 {
		b.WriteString("\n## Articles\n\n" + strings.Join(lists.Map(articles, func(p *directory.Page) string { return listing(indexPath, p) }), ""))
	}
	order := folders
	if last := len(folders) - 1; c.Pages.Count("sources") <= sourcesFirst {
		order = slices.Concat(folders[last:], folders[:last])
	}
	for _, folder := range order {
		if c.Pages.Count(folder.name) > 0 {
			fmt.Fprintf(&b, "\n## %s\n\n%s", folder.title, frontList(c.Pages, folder.name))
		}
	}
	return b.String()
}

// frontList lists a folder's main pages, if it has many, and then all of them or a link to them.
func frontList(dir *directory.Pages, folder string) string {
	var b strings.Builder
	count, listed := dir.Count(folder), map[string]bool{directory.OverviewKey: true}
	if count > listedMain {
		for p := range dir.Heaviest(folder) {
			if len(listed) > listedMain {
				break
			}
			listed[p.Key] = true
			b.WriteString(listing(indexPath, p))
		}
	}
	if count > listedWhole {
		return b.String() + "- " + md.Link("All "+display.Count(count, "page")+", by name", indexPath, "wiki/index/"+folder+".md", "") + "\n"
	}
	divider := ""
	if len(listed) > 1 {
		divider = "\nThe others, by name:\n\n"
	}
	for p := range dir.Between(folder+"/", folder+"0") {
		if !listed[p.Key] {
			b.WriteString(divider + listing(indexPath, p))
			divider = ""
		}
	}
	return b.String()
}

func (s shelf) label() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(s.from, s.folder+"/"), "\x00")
	if name == "" {
		return "From the start"
	}
	return "From " + name
}

func shelfList(all []shelf) string {
	var b strings.Builder
	b.WriteString(heading(all[0].title))
	for _, one := range all {
		b.WriteString("- " + md.Link(md.Escape(one.label()), "wiki/index/"+one.folder+".md", one.path(), "") + "\n")
	}
	return b.String()
}

func (s shelf) list(dir *directory.Pages) string {
	var b strings.Builder
	path := s.path()
	b.WriteString(heading(s.title + ": " + strings.ToLower(s.label())))
	for p := range dir.Between(s.from, s.to) {
		b.WriteString(listing(path, p))
	}
	return b.String()
}
