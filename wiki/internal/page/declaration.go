package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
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
	source *provenance.Source
	// module is what a name is unique in: a Go package, or else the file's stem.
	module  string
	imports []string
	// scope joins with dots the names of the namespaces and types around it.
	scope  string
	inside bool // it lies within its owner
	// documented is another declaration of the same thing, which has the comment that this one lacks.
	documented *declaration
	label      string     // of a type in a list
	compared   *signature // while distinct is at work
}

func (d declaration) hasDoc() bool { return d.Doc.End > d.Doc.Start }

// head returns a declaration's signature on one line.
func (d declaration) head(store *provenance.Sources) string {
	return prose.Signature(store.Slice(d.source, d.Signature), d.source.Language)
}

// isHandWritten reports whether a mention is outside tests and generated code. One among a file's imports is minor too.
func isHandWritten(store *provenance.Sources, m provenance.Mention) bool {
	if !m.Minor {
		return true
	}
	code := store.Code(store.Get(m.Source))
	return code != nil && !code.Secondary
}

// filesOf returns the files that make some mentions, by path, without tests and generated code.
func filesOf(store *provenance.Sources, mentions []provenance.Mention) (files []*provenance.Source) {
	for _, m := range excerpt.PerSource(mentions) {
		if len(files) < filesRead && (!m.Minor || m.Key == directory.PackageKey+excerpt.FolderOf(store.Get(m.Source)) && isHandWritten(store, m)) {
			files = append(files, store.Get(m.Source))
		}
	}
	slices.SortFunc(files, func(a, b *provenance.Source) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// declarationOf returns a file's i'th declaration.
func declarationOf(s *provenance.Source, code *provenance.Code, i int) declaration {
	d := declaration{Declaration: &code.Declarations[i], source: s, module: stem(s), imports: code.Imports}
	if s.Language == "go" {
		d.module = code.Package
	}
	if at := code.Outer(i); at >= 0 {
		outer := declarationOf(s, code, at)
		d.scope, d.inside = outer.qualified(), outer.Kind == "type" && outer.Name == d.Owner
	}
	return d
}

// chosenIn returns the declarations that choose picks from each of some files.
func chosenIn(store *provenance.Sources, files []*provenance.Source, choose func(*provenance.Code) []int) (chosen []declaration) {
	for _, s := range files {
		if code := store.Code(s); code != nil {
			indexes := choose(code)
			chosen = slices.Grow(chosen, len(indexes))
			for _, i := range indexes {
				chosen = append(chosen, declarationOf(s, code, i))
			}
		}
	}
	return chosen
}

// declarationsIn returns what some files declare, less their namespaces.
func declarationsIn(store *provenance.Sources, files ...*provenance.Source) []declaration {
	return chosenIn(store, files, func(code *provenance.Code) (indexes []int) {
		for i := range code.Declarations {
			if code.Declarations[i].Kind != "namespace" {
				indexes = append(indexes, i)
			}
		}
		return indexes
	})
}

func ofKind(all []declaration, kind string) []declaration {
	return lists.Filter(all, func(d declaration) bool { return d.Kind == kind })
}

// declarations lists declarations under a heading, each with the first sentence
// of its comment. With onlyExported it only counts the others.
func (w *writer) declarations(heading func(string), title string, all []declaration, onlyExported bool) {
	listed := lists.Filter(all, func(d declaration) bool { return d.Exported || !onlyExported })
	if len(listed) == 0 {
		return
	}
	most := declarationsListed
	if listed[0].Kind == "const" || listed[0].Kind == "type" {
		most = constantsListed
	}
	items := lists.Map(listed[:min(len(listed), most)], w.declared)
	if left := len(listed) - most; left > 0 {
		items = append(items, "and "+display.Count(left, "other"))
	}
	heading(title)
	w.paragraph("- " + strings.Join(items, "\n- "))
	if hidden := len(all) - len(listed); hidden > 0 {
		w.paragraph("Left out as not exported: " + display.Count(hidden, "other") + ".")
	}
}

// declared writes a declaration for a list. A type leads to its page, and all else to its line.
func (w *writer) declared(d declaration) string {
	item := md.Code(d.Name)
	if p := w.c.Pages.Get(directory.PackageKey + excerpt.FolderOf(d.source) + ":" + d.Name); d.Kind == "type" && d.isNotable() && p != nil {
		item = w.linkAs(d.label, p)
		w.linked[p.Key] = true
	} else if head := w.c.Claims.Overlapping(d.source, d.Signature, 1); len(head) > 0 {
		item = w.linkRaw(md.Code(prose.Clip(d.head(w.c.Sources), signatureLength)), head[0])
		w.show(head[0])
	}
	if gist := w.gist(d); gist != "" {
		item += ": " + gist
	}
	return item
}

// api lists what some files declare outside their types.
func (w *writer) api(all []declaration) {
	onlyExported := slices.ContainsFunc(all, func(d declaration) bool { return d.Exported && d.Owner == "" && d.Kind != "package" })
	types := typesIn(w.c.Sources, all)
	slices.SortStableFunc(types, func(a, b *namedType) int { return strings.Compare(a.Name, b.Name) })
	listed := make([]declaration, len(types))
	for i, label := range labels(types) {
		listed[i] = types[i].declaration
		listed[i].label = label
	}
	w.declarations(w.heading, "Types", listed, onlyExported)
	free := lists.Filter(all, func(d declaration) bool { return d.Owner == "" })
	w.declarations(w.heading, "Functions", distinct(w.c.Sources, ofKind(free, "func")), onlyExported)
	w.declarations(w.heading, "Constants", distinct(w.c.Sources, ofKind(free, "const")), onlyExported)
	w.declarations(w.heading, "Variables", distinct(w.c.Sources, ofKind(free, "var")), onlyExported)
}

// docOf returns the start of a declaration's comment, without its badges and the addresses of its links.
func docOf(store *provenance.Claims, d declaration) []provenance.Claim {
	if d.documented != nil {
		d = *d.documented
	}
	return slices.DeleteFunc(store.Overlapping(d.source, d.Doc, 2*docClaims), func(claim provenance.Claim) bool {
		return claim.Start < d.Doc.Start || !claim.IsCode() && prose.OnlyLinks(claim.Quote())
	})
}

// tagOf returns the tag, such as "@param", that opens a sentence of a comment, or "".
func tagOf(claim provenance.Claim) string {
	if quote := claim.Quote(); !claim.IsCode() && quote[0] == '@' {
		return strings.Fields(quote)[0]
	}
	return ""
}

// summaryOf returns the first sentence of a comment, unless that is about something else, as a parameter's is.
func summaryOf(doc []provenance.Claim) (provenance.Claim, bool) {
	if len(doc) == 0 || doc[0].IsCode() {
		return provenance.Claim{}, false
	}
	return doc[0], !slices.Contains([]string{"@param", "@throws", "@exception", "@see", "@since", "@author", "@template", "@public", "@api"}, tagOf(doc[0]))
}

// gist writes what a list says of a declaration: its summary and any default value.
func (w *writer) gist(d declaration) string {
	var parts []string
	doc := docOf(w.c.Claims, d)
	if summary, ok := summaryOf(doc); ok {
		parts, doc = append(parts, w.inline(summary)), doc[1:]
	}
	for _, claim := range doc {
		if tag := tagOf(claim); tag == "@default" || tag == "@defaultValue" {
			parts = append(parts, w.inline(claim))
		}
	}
	return strings.Join(parts, " ")
}

// doc quotes up to most claims of a declaration's comment. Its examples are code, without the comment's marks.
func (w *writer) doc(d declaration, most int) {
	claims := docOf(w.c.Claims, d)
	var blocks []string
	for run := range runsOf(claims[:min(len(claims), most)], w.goesOn) {
		if first, last := run[0], run[len(run)-1]; first.IsCode() {
			example := prose.Example(w.c.Sources.Slice(d.source, d.Doc), first.Start-d.Doc.Start, min(last.End, d.Doc.End)-d.Doc.Start)
			blocks = append(blocks, md.Fence(d.source.Language, example)+w.place(first)+w.citeShown(run...))
		} else {
			blocks = append(blocks, w.block(w.linkNames, run))
		}
	}
	w.blockQuote(blocks)
}

// goesOn reports whether next is in the same paragraph or example of a comment as last.
func (w *writer) goesOn(_, last, next provenance.Claim) bool {
	if !last.IsCode() {
		return sameBlock(last, last, next)
	}
	return next.IsCode() && strings.Trim(w.c.Sources.Slice(last.Source(), chunk.Span{Start: last.End, End: next.Start}), " \t\r\n/!*#") == ""
}
