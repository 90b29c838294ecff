package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

const (
	declarationsListed = 60
	constantsListed    = 150
	filesRead          = 300
	docClaims          = 30
	signatureLength    = 400
)

// declaration is a declaration and the file that makes it.
type declaration struct {
	*chunk.Declaration
	source *catalog.Source
}

// filesOf returns the files that make some mentions, by path, without tests and generated code.
func filesOf(c *catalog.Catalog, mentions []catalog.Mention) (files []*catalog.Source) {
	for _, m := range perSource(mentions) {
		if !m.Minor && len(files) < filesRead {
			files = append(files, c.Source(m.Source))
		}
	}
	slices.SortFunc(files, func(a, b *catalog.Source) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func declarationsIn(c *catalog.Catalog, files ...*catalog.Source) (all []declaration) {
	for _, s := range files {
		if code := c.Code(s); code != nil {
			for i := range code.Declarations {
				all = append(all, declaration{&code.Declarations[i], s})
			}
		}
	}
	return all
}

// claimsAt returns up to most of the claims that overlap a span of a source.
func claimsAt(c *catalog.Catalog, s *catalog.Source, span chunk.Span, most int) (claims []catalog.Claim) {
	if span.End <= span.Start {
		return nil
	}
	for p := c.PassageAt(s, span.Start); p != nil && p.Source == s && p.Start < span.End && len(claims) < most; p = c.Passage(p.ID + 1) {
		for i := range p.Pointers {
			if p.Pointers[i].End > span.Start && p.Pointers[i].Start < span.End && len(claims) < most {
				claims = append(claims, p.Claim(i))
			}
		}
	}
	return claims
}

// selection is what a list of declarations holds: those of one kind and owner.
// A name that several files declare, as for different systems, comes once unless its values may differ.
func selection(all []declaration, kind, owner string) (chosen []declaration) {
	seen := map[string]bool{}
	for _, d := range all {
		if d.Kind == kind && (d.Owner == owner || kind == "type") && (!seen[d.Name] || kind == "const") {
			seen[d.Name], chosen = true, append(chosen, d)
		}
	}
	return chosen
}

// declarations lists declarations under a heading, each with the first sentence
// of its comment. With onlyExported it only counts the others.
func (w *writer) declarations(heading string, all []declaration, onlyExported bool) {
	listed := slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return onlyExported && !d.Exported })
	if len(listed) == 0 {
		return
	}
	most := declarationsListed
	if listed[0].Kind == "const" || listed[0].Kind == "type" {
		most = constantsListed
	}
	var items []string
	for _, d := range listed[:min(len(listed), most)] {
		items = append(items, w.declared(d))
	}
	if left := len(listed) - most; left > 0 {
		items = append(items, "and "+display.Count(left, "other"))
	}
	w.list(heading, items)
	if hidden := len(all) - len(listed); hidden > 0 {
		w.paragraph("Left out as not exported: " + display.Count(hidden, "other") + ".")
	}
}

// declared writes a declaration for a list. A type leads to its page, and all else to its line.
func (w *writer) declared(d declaration) string {
	item := md.Code(d.Name)
	if p := w.c.Page(catalog.PackageKey + folderOf(d.source) + ":" + d.Name); d.Kind == "type" && p != nil {
		item = w.link(p)
		w.linked[p.Key] = true
	} else if head := claimsAt(w.c, d.source, d.Signature, 1); len(head) > 0 {
		item = w.linkRaw(md.Code(signature(w.c.Slice(d.source, d.Signature))), head[0])
		w.show(head[0])
	}
	if doc := claimsAt(w.c, d.source, d.Doc, 1); len(doc) > 0 && !isCode(doc[0]) {
		item += ": " + w.inline(doc[0])
	}
	return item
}

// signature takes the padding out of a declaration's head and leaves its value as it is.
func signature(code string) string {
	value := ""
	if at := strings.IndexAny(code, "\"'`"); at >= 0 {
		code, value = code[:at+1], code[at+1:]
	}
	return prose.Clip(prose.Unwrap(code)+value, signatureLength)
}

// api lists what some files declare outside their types.
func (w *writer) api(all []declaration) {
	onlyExported := slices.ContainsFunc(all, func(d declaration) bool { return d.Exported && d.Owner == "" && d.Kind != "package" })
	types := selection(all, "type", "")
	slices.SortStableFunc(types, func(a, b declaration) int { return strings.Compare(a.Name, b.Name) })
	w.declarations("Types", types, onlyExported)
	w.declarations("Functions", selection(all, "func", ""), onlyExported)
	w.declarations("Constants", selection(all, "const", ""), onlyExported)
	w.declarations("Variables", selection(all, "var", ""), onlyExported)
}
