package page

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
)

const usersListed = 24

// declarationOf returns the declaration of the type with a key, from the file that documents it best.
func declarationOf(c *catalog.Catalog, key string, mentions []catalog.Mention) (declaration, bool) {
	_, name := splitName(key, catalog.PackageKey)
	for _, m := range perSource(mentions) {
		if !m.Notable {
			continue
		}
		for _, d := range declarationsIn(c, c.Source(m.Source)) {
			if d.Kind == "type" && d.Name == name {
				return d, true
			}
		}
	}
	return declaration{}, false
}

func planType(c *catalog.Catalog, p *catalog.Page, mentions []catalog.Mention) *catalog.Page {
	d, ok := declarationOf(c, p.Key, mentions)
	if !ok {
		return nil
	}
	folder := "entities/"
	if dir := folderOf(d.source); dir != "raw" {
		folder, p.Aliases = folder+slugs(dir)+"/", []string{path.Base(dir) + "." + d.Name}
	}
	if !d.Exported { // so that "server" never takes the name of "Server"
		folder += "unexported/"
	}
	p.Type, p.Title, p.Name = "entity", d.Name, folder+md.Slug(d.Name)
	return p
}

// codeType writes the page of a type.
func (w *writer) codeType() {
	mentions := ranked(w.c, w.page.Key)
	d, ok := declarationOf(w.c, w.page.Key, mentions)
	if !ok {
		return
	}
	w.writtenLead()
	w.quote(claimsAt(w.c, d.source, d.Doc, docClaims)...)
	head := d.Signature
	if d.source.Language == "sql" {
		head.End = d.End
	}
	w.quote(w.unshown(claimsAt(w.c, d.source, head, docClaims))...)
	where := "A type declared in " + w.linkSource(d.source)
	if p := w.c.Page(catalog.PackageKey + folderOf(d.source)); p != nil {
		where += ", in " + w.link(p)
	}
	w.paragraph(where + ".")
	w.writtenClaims()
	all := declarationsIn(w.c, filesOf(w.c, mentions)...)
	w.declarations("Fields", selection(all, "field", d.Name), d.Exported)
	w.declarations("Constants", append(selection(all, "const", d.Name), constantsOf(w.c, all, d.Name, mentions)...), d.Exported)
	w.declarations("Methods", selection(all, "method", d.Name), d.Exported)
	w.row("Uses", w.links(typesUsed(w.c, w.page, mentions)))
	w.row("Used by", w.users(mentions))
}

// constantsOf returns the constants that name a type, and those after them that repeat their value, as Go's do.
func constantsOf(c *catalog.Catalog, all []declaration, name string, mentions []catalog.Mention) (constants []declaration) {
	naming := map[uint32][]chunk.Span{}
	for _, m := range mentions[:min(len(mentions), mentionsWeighed)] {
		if m.Role == subject.Named && !m.Minor {
			naming[m.Source] = append(naming[m.Source], c.Passage(m.Chunk).Span)
		}
	}
	inRun := false
	for _, d := range all {
		near := slices.ContainsFunc(naming[d.source.ID], func(span chunk.Span) bool { return span.Start < d.End && d.Start < span.End })
		if d.Kind != "const" || d.Owner != "" || !near && !inRun {
			inRun = false
			continue
		}
		head := c.Slice(d.source, d.Signature)
		typed, _, valued := strings.Cut(head, "=")
		if inRun = findName(typed, name).End > 0 || strings.Contains(head, "= "+name+"(") || inRun && !valued; inRun {
			constants = append(constants, d)
		}
	}
	return constants
}

// typesUsed returns the types that a type's declaration and methods name most.
func typesUsed(c *catalog.Catalog, p *catalog.Page, mentions []catalog.Mention) []*catalog.Page {
	counts := map[*catalog.Page]int{}
	for _, m := range mentions[:min(len(mentions), 2*mentionsRead)] {
		if m.Minor || m.Role == subject.Named {
			continue
		}
		for _, claim := range c.Passage(m.Chunk).Claims() {
			for s, about := range claim.Subjects() {
				if subject.Role(about.Role) != subject.Named || !isCode(claim) {
					continue
				}
				if to := pageOf(c, s, claim.Passage); to != nil && to.Key != p.Key {
					counts[to]++
				}
			}
		}
	}
	return mostFrequent(counts, usersListed)
}

// users links to the declarations that name the type, in its package and then beyond.
func (w *writer) users(own []catalog.Mention) (links []string) {
	mentions := slices.Clone(own)
	for _, key := range importedAs(w.c, w.page.Key) {
		mentions = append(mentions, w.c.MentionsOf(key)...)
	}
	mentions = slices.DeleteFunc(mentions, func(m catalog.Mention) bool { return m.Minor || m.Role != subject.Named })
	slices.SortFunc(mentions, func(a, b catalog.Mention) int {
		return cmp.Or(count(b.Key == w.page.Key)-count(a.Key == w.page.Key), catalog.ByRank(a, b))
	})
	seen := map[string]bool{}
	for i, m := range mentions {
		if len(links) == usersListed {
			return append(links, "and up to "+display.Count(len(mentions)-i, "other"))
		}
		p := w.c.Passage(m.Chunk)
		uses := slices.DeleteFunc(about(p, m.Key), func(claim catalog.Claim) bool { return !isCode(claim) })
		if len(uses) == 0 { // only a comment names it
			continue
		}
		name := cmp.Or(strings.Join(p.Headings(), "."), p.Source.Title)
		if strings.HasPrefix(m.Key, useKey) {
			if to := pageOf(w.c, p.Outline.Subject(m.Key), p); to == nil || to.Key != w.page.Key {
				continue
			}
			name = path.Base(folderOf(p.Source)) + "." + name
		}
		if !seen[name] && name != w.page.Title && !strings.HasPrefix(name, w.page.Title+".") {
			seen[name], links = true, append(links, w.linkRaw(md.Code(name), uses[0]))
		}
	}
	return links
}
