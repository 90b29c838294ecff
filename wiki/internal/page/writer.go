package page

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

// writer builds one page's body and its footnotes.
type writer struct {
	c    *catalog.Catalog
	page *catalog.Page
	path string

	body, footnotes strings.Builder
	aliases         []string
	notes           map[catalog.Ref]int
	shown           map[catalog.Ref]bool
	order           []catalog.Ref
	sources         map[string]bool
	linked          map[string]bool
}

func newWriter(c *catalog.Catalog, p *catalog.Page) *writer {
	w := &writer{
		c: c, page: p, path: p.Path(), notes: map[catalog.Ref]int{}, shown: map[catalog.Ref]bool{},
		sources: map[string]bool{}, linked: map[string]bool{p.Key: true},
	}
	w.paragraph("# " + md.Escape(p.Title))
	return w
}

func (w *writer) content() Content {
	return Content{
		Aliases: w.aliases, Sources: slices.Sorted(maps.Keys(w.sources)), Shown: w.order,
		Body: strings.TrimRight(w.body.String()+w.footnotes.String(), "\n") + "\n",
	}
}

// paragraph writes a block of markdown.
func (w *writer) paragraph(markdown string) {
	w.body.WriteString(strings.TrimRight(markdown, "\n"))
	w.body.WriteString("\n\n")
}

func (w *writer) heading(title string) { w.paragraph("## " + title) }

// link links to another page by its title.
func (w *writer) link(to *catalog.Page) string {
	return md.Link(md.Escape(to.Title), w.path, to.Path(), "")
}

// cite returns the footnote mark for consecutive claims of one passage, and counts them as shown.
func (w *writer) cite(claims ...catalog.Claim) string {
	for _, claim := range claims {
		if !w.shown[claim.Ref()] {
			w.shown[claim.Ref()], w.order = true, append(w.order, claim.Ref())
		}
	}
	first, last := claims[0], claims[len(claims)-1]
	citation := first.Passage.Cite(first.Index, last.Index+1)
	w.sources[citation.Source] = true
	number := len(w.notes) + 1
	w.notes[catalog.Ref{Index: uint32(number)}] = number
	place, fragment := fmt.Sprintf("%s:%d", path.Base(citation.Source), citation.Line), fmt.Sprintf("#L%d", citation.Line)
	if citation.Page > 0 {
		place, fragment = fmt.Sprintf("%s, page %d", path.Base(citation.Source), citation.Page), fmt.Sprintf("#page=%d", citation.Page)
	}
	fmt.Fprintf(&w.footnotes, "[^%d]: “%s” %s\n", number, md.Escape(prose.Unwrap(citation.Quote)), md.Link(md.Escape(place), w.path, citation.Source, fragment))
	return fmt.Sprintf("[^%d]", number)
}

// quote writes consecutive claims of one passage as a block quote.
func (w *writer) quote(claims ...catalog.Claim) {
	var parts []string
	for _, claim := range claims {
		if claim.Kind == chunk.Verbatim || claim.Kind == chunk.Signature {
			parts = append(parts, "\n"+md.Fence(claim.Source().Language, claim.Text()))
		} else {
			parts = append(parts, w.linkNames(claim))
		}
	}
	text := strings.TrimLeft(strings.Join(parts, " "), "\n") + w.cite(claims...)
	w.paragraph("> " + strings.ReplaceAll(text, "\n", "\n> "))
}

// linkNames escapes a claim and links the first use on this page of each name that has a page.
func (w *writer) linkNames(claim catalog.Claim) string {
	rest, out := claim.Text(), ""
	for s, about := range claim.Subjects() {
		to := w.c.PageOf(s.Key)
		if to == nil || w.linked[to.Key] || about.Name.End == about.Name.Start {
			continue
		}
		name := prose.Unwrap(claim.Passage.Cut(about.Name))
		if before, after, found := strings.Cut(rest, name); found && !strings.HasSuffix(before, "!") {
			out, rest = out+md.Escape(before)+md.Link(md.Escape(name), w.path, to.Path(), ""), after
			w.linked[to.Key] = true
		}
	}
	return out + md.Escape(rest)
}
