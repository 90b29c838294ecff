package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/internal/digest"
	"github.com/ibid-wiki/ibid/wiki"
)

// A sheet is an HTML file of the cited passages from one stretch of a source. sheetBytes is that stretch's length.
const sheetBytes = 32 << 10

func htmlPath(page string) string {
	if page == view.IndexPath {
		return "index.html"
	}
	return strings.TrimSuffix(page, ".md") + ".html"
}

// sheetPath is the file that holds a citation's passage. Pages share it, so no passage is written twice.
func sheetPath(c wiki.Citation) string {
	return fmt.Sprintf("passages/%s-%d.html", digest.Hex(12, c.Source), c.Start/sheetBytes)
}

// addresses are relative, so that the site works from any folder and from file://.
type addresses struct {
	root  string
	pages map[string]*page
}

func (e *exporter) addressesFrom(file string) addresses {
	return addresses{cmp.Or(strings.Repeat("../", strings.Count(file, "/")), "./"), e.byPath}
}

// Page implements view.Addresses.
func (a addresses) Page(path string) string {
	if a.pages[path] == nil {
		return ""
	}
	return a.root + view.Escape(htmlPath(path))
}

// Place implements view.Addresses.
func (a addresses) Place(c wiki.Citation) string {
	if c.End == 0 {
		return ""
	}
	return fmt.Sprintf("%s%s#%d-%d", a.root, sheetPath(c), c.Start, c.End)
}

func (a addresses) linksTo(pages []*page) (links []view.Link) {
	for _, p := range pages[:min(len(pages), view.BacklinksShown)] {
		links = append(links, view.LinkTo(a, p.PageInfo))
	}
	return links
}

// use is one page's citation.
type use struct {
	wiki.Citation
	by *page
}

func (e *exporter) writeSite(ctx context.Context) error {
	backlinks, sheets := map[string][]*page{}, map[string][]use{}
	for _, p := range e.pages {
		for _, to := range p.links {
			if !view.IsIndex(p.Path) {
				backlinks[to] = append(backlinks[to], p)
			}
		}
		for _, c := range p.cited {
			if c.End > 0 {
				sheets[sheetPath(c)] = append(sheets[sheetPath(c)], use{c, p})
			}
		}
	}
	err := e.each(ctx, "writing pages", len(e.pages), func(i int) error { return e.writePage(e.pages[i], backlinks[e.pages[i].Path]) })
	if err != nil {
		return err
	}
	files := slices.Sorted(maps.Keys(sheets))
	counts := make([]int, len(files))
	err = e.each(ctx, "writing passages", len(files), func(i int) (err error) {
		counts[i], err = e.writeSheet(files[i], sheets[files[i]])
		return err
	})
	if err != nil {
		return err
	}
	for _, count := range counts {
		e.report.Passages += count
	}
	return e.writeAssets()
}

func (e *exporter) writeScreen(file, title, name string, data any) error {
	frame := view.Frame{Title: title, Name: e.Title, Root: e.addressesFrom(file).root, Static: true, Bare: name == "passages"}
	return e.out.write(file, func(out io.Writer) error { return view.Screen(out, frame, name, data) })
}

func (e *exporter) writePage(p *page, backlinks []*page) error {
	file, document := htmlPath(p.Path), view.Parse(p.Path, p.Markdown)
	here := e.addressesFrom(file)
	body, err := document.HTML(here, p.cited)
	if err != nil {
		return err
	}
	return e.writeScreen(file, p.Title, "article", view.Article{
		PageInfo: p.PageInfo, Body: body, Outline: document.Outline, Backlinks: here.linksTo(backlinks),
	})
}

// writeSheet writes the passages that hold some citations of one source, and returns how many there are.
func (e *exporter) writeSheet(file string, uses []use) (int, error) {
	type passage struct {
		Heading string
		Rows    template.HTML
		Citing  []view.Link
	}
	var sheet struct {
		Source   wiki.Source
		Page     string
		Passages []passage
	}
	here := e.addressesFrom(file)
	slices.SortStableFunc(uses, func(a, b use) int { return a.Start - b.Start })
	for heading := ""; len(uses) > 0; {
		excerpt, err := e.w.Excerpt(uses[0].Source, uses[0].Start, uses[0].End)
		if err != nil {
			return 0, err
		}
		one := passage{Rows: view.Rows(excerpt, 0, 0)}
		if uses[0].Heading != heading {
			heading, one.Heading = uses[0].Heading, uses[0].Heading
		}
		citing := []*page{uses[0].by}
		for uses = uses[1:]; len(uses) > 0 && uses[0].End <= excerpt.End; uses = uses[1:] {
			if !slices.Contains(citing, uses[0].by) {
				citing = append(citing, uses[0].by)
			}
		}
		one.Citing = here.linksTo(citing)
		sheet.Source, sheet.Passages = excerpt.Source, append(sheet.Passages, one)
	}
	sheet.Page = cmp.Or(here.Page(sheet.Source.Page), here.Page(view.IndexPath))
	return len(sheet.Passages), e.writeScreen(file, sheet.Source.Title, "passages", sheet)
}

// writeAssets copies the styles and scripts, and lists the titles in a script,
// which is the one thing that a page may load from file://.
func (e *exporter) writeAssets() error {
	assets, err := fs.Glob(view.Assets(), "*")
	if err != nil {
		return err
	}
	for _, name := range slices.DeleteFunc(assets, func(name string) bool { return name == "work.js" }) { // it needs the server
		data, err := fs.ReadFile(view.Assets(), name)
		if err != nil {
			return err
		}
		if err := e.out.writeText("assets/"+name, string(data)); err != nil {
			return err
		}
	}
	type title struct {
		Title       string   `json:"title"`
		Aliases     []string `json:"aliases"`
		Type        string   `json:"type"`
		Description string   `json:"description"`
		Address     string   `json:"address"`
	}
	titles := []title{}
	for _, p := range e.pages {
		if !view.IsIndex(p.Path) {
			titles = append(titles, title{p.Title, p.Aliases, p.Type, p.Description, view.Escape(htmlPath(p.Path))})
		}
	}
	list, err := json.Marshal(titles)
	if err != nil {
		return err
	}
	return e.out.writeText("assets/titles.js", "window.ibidTitles = "+string(list)+";\n")
}
