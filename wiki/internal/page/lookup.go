package page

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Declared is a declaration that was looked up by name.
type Declared struct {
	chunk.Declaration
	Source *catalog.Source
	// Head is the claim that its signature opens in.
	Head catalog.Claim
}

// Place is its file and line.
func (d Declared) Place() string { return fmt.Sprintf("%s:%d", d.Source.Path, d.Head.Line) }

// LastName returns the "Close" of "Server.Close" or "Server::Close", and what qualifies it.
func LastName(identifier string) (qualifier, name string) {
	parts := append([]string{"", ""}, strings.FieldsFunc(identifier, func(r rune) bool { return r == '.' || r == ':' })...)
	return parts[len(parts)-2], parts[len(parts)-1]
}

// Declarations returns the declarations in scope that an identifier may mean, those in
// tests last. What qualifies it must be their type, package, file or folder.
func Declarations(c *catalog.Catalog, identifier string) (found []Declared) {
	qualifier, name := LastName(identifier)
	read := map[uint32]bool{}
	for _, id := range c.Index.Every(lex.Terms(name)) {
		source := c.Index.Entry(id).Source
		if read[source] {
			continue
		}
		read[source] = true
		s := c.Source(source)
		code := c.Code(s)
		if code == nil {
			continue
		}
		module, _, _ := strings.Cut(path.Base(s.Path), ".")
		for _, d := range code.Declarations {
			if d.Name != name || d.Kind == "package" || !slices.Contains([]string{"", d.Owner, code.Package, module, path.Base(folderOf(s))}, qualifier) {
				continue
			}
			for _, head := range claimsAt(c, s, d.Signature, 1) {
				found = append(found, Declared{d, s, head})
			}
		}
	}
	later := func(d Declared) int {
		return 4*count(c.Index.Entry(d.Head.Passage.ID).Minor) + 2*count(d.Owner != qualifier) + count(!d.Exported)
	}
	slices.SortFunc(found, func(a, b Declared) int { return cmp.Or(later(a)-later(b), catalog.CompareClaims(a.Head, b.Head)) })
	return found
}

// Page returns the page that holds a declaration: its type's, else its package's if that lists it, else its file's.
func (d Declared) Page(c *catalog.Catalog) *catalog.Page {
	folder := catalog.PackageKey + folderOf(d.Source)
	var listing *catalog.Page
	switch {
	case c.Index.Entry(d.Head.Passage.ID).Minor:
	case d.Kind == "type":
		listing = c.Page(folder + ":" + d.Name)
	case d.Owner != "":
		listing = c.Page(folder + ":" + d.Owner)
	case d.Exported:
		listing = c.Page(folder)
	}
	return cmp.Or(listing, c.Page(d.Source.PageKey()))
}
