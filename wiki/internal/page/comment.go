package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

// docOf returns the start of a declaration's comment, without its badges and the addresses of its links.
func docOf(c *retrieve.Corpus, d declaration) []provenance.Claim {
	if d.documented != nil {
		d = *d.documented
	}
	return slices.DeleteFunc(c.Claims.Overlapping(d.source, d.Doc, 2*docClaims), func(claim provenance.Claim) bool {
		return claim.Start < d.Doc.Start || !excerpt.IsCode(claim) && prose.OnlyLinks(claim.Quote())
	})
}

// tagOf returns the tag, such as "@param", that opens a sentence of a comment, or "".
func tagOf(claim provenance.Claim) string {
	if quote := claim.Quote(); !excerpt.IsCode(claim) && quote[0] == '@' {
		return strings.Fields(quote)[0]
	}
	return ""
}

// summaryOf returns the first sentence of a comment, unless that is about something else, as a parameter's is.
func summaryOf(doc []provenance.Claim) (provenance.Claim, bool) {
	if len(doc) == 0 || excerpt.IsCode(doc[0]) {
		return provenance.Claim{}, false
	}
	return doc[0], !slices.Contains([]string{"@param", "@throws", "@exception", "@see", "@since", "@author", "@template", "@public", "@api"}, tagOf(doc[0]))
}

// gist writes what a list says of a declaration: its summary and any default value.
func (w *writer) gist(d declaration) string {
	var parts []string
	doc := docOf(w.c.Corpus, d)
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
	claims := docOf(w.c.Corpus, d)
	claims = claims[:min(len(claims), most)]
	var blocks []string
	for len(claims) > 0 {
		first, n := claims[0], 1
		for n < len(claims) && w.goesOn(claims[n-1], claims[n]) {
			n++
		}
		if excerpt.IsCode(first) {
			example := prose.Example(w.c.Sources.Slice(d.source, d.Doc), first.Start-d.Doc.Start, min(claims[n-1].End, d.Doc.End)-d.Doc.Start)
			blocks = append(blocks, md.Fence(d.source.Language, example)+w.place(first)+w.citeShown(claims[:n]...))
		} else {
			blocks = append(blocks, w.block(w.linkNames, claims[:n]))
		}
		claims = claims[n:]
	}
	w.blockQuote(blocks)
}

// goesOn reports whether next is in the same paragraph or example of a comment as last.
func (w *writer) goesOn(last, next provenance.Claim) bool {
	if !excerpt.IsCode(last) {
		return sameBlock(last, last, next)
	}
	return excerpt.IsCode(next) && strings.Trim(w.c.Sources.Slice(last.Source(), chunk.Span{Start: last.End, End: next.Start}), " \t\r\n/!*#") == ""
}
