package markup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/archive"
	"github.com/ibid-wiki/ibid/chunk/internal/extract/flow"
	"golang.org/x/net/html"
)

// Sections from the navigation take the levels up to maxNavigationDepth, then
// comes unlisted apparatus, then headings.
const (
	maxNavigationDepth = 16
	apparatusLevel     = maxNavigationDepth + 1
)

// place is a file of a book and, unless its start is meant, an id in it.
type place struct{ file, id string }

type chapter struct {
	level int
	title string
}

type book struct {
	zip       *archive.Archive
	decode    func([]byte) (string, error)
	chapters  map[place][]chapter
	apparatus map[string]bool // by file
	walker    walker
	// apparatusFrom is the level of the outermost section of the cover, index or the like being read, or 0.
	apparatusFrom int
}

// ReadEPUB extracts a book in reading order. decode turns each of its pages into text.
func ReadEPUB(ctx context.Context, data []byte, decode func([]byte) (string, error)) (*flow.Text, error) {
	zip, err := archive.Open(ctx, "EPUB", data)
	if err != nil {
		return nil, err
	}
	container, err := zip.XML("META-INF/container.xml")
	if err != nil {
		return nil, err
	}
	packagePath := container.Child("container", "rootfiles", "rootfile").Attr("full-path")
	root, err := zip.XML(packagePath)
	if err != nil {
		return nil, err
	}
	b := book{zip: zip, decode: decode, chapters: map[place][]chapter{}, apparatus: map[string]bool{}}
	b.walker.levelShift = apparatusLevel
	spine := b.readPackage(root.Child("package"), packagePath)
	if err := refuseDRM(zip, spine); err != nil {
		return nil, err
	}
	for _, file := range spine {
		if err := b.readPage(file); err != nil {
			return nil, err
		}
	}
	text, metadata := b.walker.out.Text(), root.Child("package", "metadata")
	for title := range metadata.All("title") {
		text.Title = cmp.Or(text.Title, flow.Title(title.Text()))
	}
	for date := range metadata.All("date") {
		text.Date = cmp.Or(text.Date, flow.Date(date.Text()))
	}
	return text, nil
}

func resolve(from, href string) place {
	file, id, _ := strings.Cut(href, "#")
	if file == "" {
		return place{from, id}
	}
	if plain, err := url.PathUnescape(file); err == nil {
		file = plain
	}
	return place{path.Join(path.Dir(from), file), id}
}

// readPackage notes the chapters and the apparatus, and returns the pages in reading order.
func (b *book) readPackage(pkg *archive.Element, from string) (spine []string) {
	pages := map[string]string{}
	var nav, ncx string
	for item := range pkg.Child("manifest").All("item") {
		file := resolve(from, item.Attr("href")).file
		if kind := item.Attr("media-type"); strings.Contains(kind, "ncx") {
			ncx = file
		} else if !strings.HasPrefix(kind, "image/") {
			pages[item.Attr("id")] = file
		}
		if slices.Contains(strings.Fields(item.Attr("properties")), "nav") {
			nav, b.apparatus[file] = file, true
		}
	}
	// A book whose navigation is missing or broken still has its headings.
	if root, err := b.parsePage(nav); err == nil {
		b.readNav(root, nav)
	}
	if len(b.chapters) == 0 {
		root, _ := b.zip.XML(ncx)
		b.readNCX(root, ncx, 1)
	}
	for ref := range pkg.Child("guide").All("reference") {
		// Some books are one file, with the guide pointing into it.
		if at := resolve(from, ref.Attr("href")); at.id == "" && len(pages) > 2 && isApparatusType(ref.Attr("type")) {
			b.apparatus[at.file] = true
		}
	}
	for ref := range pkg.Child("spine").All("itemref") {
		if file, ok := pages[ref.Attr("idref")]; ok {
			spine = append(spine, file)
			delete(pages, ref.Attr("idref"))
		}
	}
	return spine
}

func refuseDRM(zip *archive.Archive, spine []string) error {
	encryption, err := zip.OptionalXML("META-INF/encryption.xml")
	locked := map[string]bool{} // fonts are often listed, and do not matter
	for ref := range encryption.All("CipherReference") {
		locked[resolve("", ref.Attr("URI")).file] = true
	}
	if slices.ContainsFunc(spine, func(file string) bool { return locked[file] }) {
		return errors.New("the EPUB is encrypted (DRM); add a DRM-free edition")
	}
	return err
}

func (b *book) addChapter(at place, level int, title string) {
	if title = flow.Line(title); title != "" {
		b.chapters[at] = append(b.chapters[at], chapter{min(level, maxNavigationDepth), title})
	}
}

func (b *book) readNav(root *html.Node, from string) {
	for n := range root.Descendants() {
		if isElement(n, "nav") && slices.Contains(strings.Fields(attr(n, "epub:type")), "toc") {
			b.readNavList(n, from, 0)
			return
		}
	}
}

func (b *book) readNavList(parent *html.Node, from string, level int) {
	for n := range parent.ChildNodes() {
		switch {
		case isElement(n, "a"):
			b.addChapter(resolve(from, attr(n, "href")), max(level, 1), textOf(n))
		case isElement(n, "li"):
			b.readNavList(n, from, level+1)
		default:
			b.readNavList(n, from, level)
		}
	}
}

func (b *book) readNCX(parent *archive.Element, from string, level int) {
	for point := range parent.All("navPoint") {
		b.addChapter(resolve(from, point.Child("content").Attr("src")), level, point.Child("navLabel", "text").Text())
		b.readNCX(point, from, level+1)
	}
}

func (b *book) parsePage(file string) (*html.Node, error) {
	data, err := b.zip.Read(file)
	if err != nil {
		return nil, err
	}
	source, err := b.decode(data)
	if err != nil {
		// Not wrapped: a page that is not text makes this a damaged book, not a binary file to pass over.
		return nil, b.zip.Damaged(fmt.Errorf("%q: %s", file, err.Error()))
	}
	return parse(source, true)
}

func (b *book) readPage(file string) error {
	root, err := b.parsePage(file)
	if err != nil {
		return err
	}
	prune(root, isInvisible)
	clearStruck(root)
	b.walker.enter = func(n *html.Node) func() { return b.enter(file, n) }
	b.walker.blocks(root)
	return nil
}

// enter opens the sections that start at an element, and returns what to do at its end.
func (b *book) enter(file string, n *html.Node) (leave func()) {
	w := &b.walker
	starts := b.apparatusFrom == 0 && (isApparatusElement(n) || isElement(n, "body") && b.apparatus[file])
	if starts {
		w.flush()
		b.apparatusFrom = apparatusLevel
	}
	chapters := b.takeChapters(file, n)
	if starts && len(chapters) == 0 {
		w.out.Open(apparatusLevel, "Front or back matter", true)
	}
	for _, c := range chapters {
		w.flush()
		w.out.Open(c.level, c.title, b.apparatusFrom > 0)
		w.announced, b.apparatusFrom = c.title, min(b.apparatusFrom, c.level)
	}
	return func() {
		if starts {
			// Closed here, or the chapters that a half title encloses would all be apparatus.
			w.flush()
			w.out.Close(b.apparatusFrom)
			b.apparatusFrom = 0
		}
	}
}

func (b *book) takeChapters(file string, n *html.Node) (chapters []chapter) {
	take := func(id string) {
		chapters = append(chapters, b.chapters[place{file, id}]...)
		delete(b.chapters, place{file, id})
	}
	if isElement(n, "body") {
		take("")
	}
	if id := cmp.Or(attr(n, "id"), attr(n, "name")); id != "" {
		take(id)
	}
	return chapters
}

func isApparatusType(kind string) bool {
	return slices.Contains([]string{"cover", "titlepage", "title-page", "halftitlepage", "imprint", "copyright-page", "colophon",
		"toc", "landmarks", "loi", "lot", "index", "other-credits"}, strings.TrimPrefix(kind, "doc-"))
}

// isApparatusElement recognises front and back matter. A preface, an appendix
// or the notes are the author's own words, and are not apparatus.
func isApparatusElement(n *html.Node) bool {
	kinds := strings.Fields(attr(n, "epub:type") + " " + attr(n, "role"))
	if slices.ContainsFunc(kinds, isApparatusType) && isBlock(n) || strings.Contains(attr(n, "class"), "pg-boilerplate") {
		return true
	}
	if !isElement(n, "body") || !slices.Contains(kinds, "frontmatter") && !slices.Contains(kinds, "backmatter") {
		return false
	}
	for child := range n.ChildNodes() {
		kinds = append(kinds, strings.Fields(attr(child, "epub:type"))...)
	}
	authors := []string{"preface", "foreword", "introduction", "preamble", "prologue", "epilogue", "afterword",
		"conclusion", "appendix", "endnotes", "footnotes", "rearnotes", "glossary", "chapter"}
	return !slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(authors, kind) })
}
