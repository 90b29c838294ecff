package page

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const importsKept = 200

func folderOf(s *catalog.Source) string { return path.Dir(s.Path) }

// planCode plans the page of a package or a type. Tests, vendored and generated code get none.
func planCode(c *catalog.Catalog, key string) *catalog.Page {
	mentions := c.Mentions(key)
	if !slices.ContainsFunc(mentions, func(m catalog.Mention) bool { return m.Notable }) || c.Canonical(key) != key {
		return nil
	}
	main := slices.DeleteFunc(slices.Clone(mentions), func(m catalog.Mention) bool { return m.Minor })
	p := &catalog.Page{Key: key, Weight: len(main), Sources: len(perSource(main))}
	if folder := folderOf(c.Source(mentions[0].Source)); key == catalog.PackageKey+folder {
		return planPackage(c, p, folder, mentions)
	}
	return planType(c, p, main)
}

// packageDoc returns the comment that describes a package, if it has one.
func packageDoc(c *catalog.Catalog, mentions []catalog.Mention) (declaration, bool) {
	if definition, ok := definitionOf(c, mentions); ok {
		if docs := ofKind(declarationsIn(c, definition.Source()), "package"); len(docs) > 0 {
			return docs[0], true
		}
	}
	return declaration{}, false
}

func planPackage(c *catalog.Catalog, p *catalog.Page, folder string, mentions []catalog.Mention) *catalog.Page {
	mentions = slices.DeleteFunc(perSource(mentions), func(m catalog.Mention) bool { return !isHandWritten(c, m) })
	if p.Sources = len(mentions); p.Sources == 0 {
		return nil
	}
	if d, ok := packageDoc(c, mentions); ok {
		if summary, ok := summaryOf(docOf(c, d)); ok {
			p.Description = describe(summary)
		}
	}
	files := filesOf(c, mentions)
	p.Type, p.Title, p.Name = "topic", strings.TrimPrefix(folder, "raw/"), "topics/"+slugs(folder)
	if folder == "raw" { // files that were ingested one by one
		p.Title, p.Name = "Code", "topics/code"
	}
	for _, s := range files {
		for _, named := range c.Outline(s).Subjects {
			if imported, ok := strings.CutPrefix(named.Key, importKey); ok {
				if !isSibling(s, imported, files) {
					p.Imports = append(p.Imports, asImport(s, imported))
				}
			} else if named.Key == p.Key && p.Aliases == nil && named.Title != p.Title && named.Title != "raw" {
				p.Aliases = []string{named.Title}
			}
		}
	}
	slices.Sort(p.Imports)
	p.Imports = slices.Compact(p.Imports)
	p.Imports = p.Imports[:min(len(p.Imports), importsKept)]
	p.Description = cmp.Or(p.Description, "A package of "+display.Count(p.Sources, "file"))
	return p
}

// codePackage writes the page of a folder of code.
func (w *writer) codePackage() {
	mentions := ranked(w.c, w.page.Key)
	files := filesOf(w.c, mentions)
	all := declarationsIn(w.c, files...)
	w.writtenLead()
	if d, ok := packageDoc(w.c, mentions); ok {
		w.doc(d, docClaims/2)
	}
	text := "A package of " + display.Count(w.page.Sources, "file") + " in " + md.Code(w.page.Package())
	if others := len(perSource(mentions)) - w.page.Sources; others > 0 {
		text += ", with " + display.Count(others, "file") + " of tests or generated code"
	}
	w.paragraph(text + ".")
	w.writtenClaims()
	w.api(all)
	inside, outside := importsOf(w.c, w.page)
	uses := w.links(inside)
	for _, imported := range outside {
		uses = append(uses, md.Code(imported))
	}
	w.row("Uses", uses)
	w.row("Used by", atMost(w.links(importersOf(w.c, w.page)), declarationsListed))
	var links []string
	for _, s := range files {
		links = append(links, w.linkSource(s))
	}
	w.row("Files", links)
}

// atMost cuts a list short and says how many it left out.
func atMost(items []string, n int) []string {
	if len(items) <= n {
		return items
	}
	return append(items[:n], "and "+display.Count(len(items)-n, "other"))
}

// codeFile writes what one file of code declares, and reports whether it declares anything.
func (w *writer) codeFile(s *catalog.Source) bool {
	all := declarationsIn(w.c, s)
	if p := w.c.Page(catalog.PackageKey + folderOf(s)); p != nil {
		w.paragraph("Part of " + w.link(p) + ".")
	}
	if len(all) == 0 || s.Language == "sql" && isShort(s) {
		return false
	}
	if w.c.Code(s).Secondary {
		var names []string
		for _, d := range all {
			if d.Owner == "" && d.Kind != "package" {
				names = append(names, md.Code(d.Name))
			}
		}
		w.row("Declares", atMost(names, declarationsListed))
		return true
	}
	if all[0].Kind == "package" {
		w.doc(all[0], docClaims)
	}
	w.api(all)
	w.declarations(w.heading, "Methods", distinct(w.c, ofKind(all, "method")), true)
	return true
}
