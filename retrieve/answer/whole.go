package answer

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// whole returns the list or the short section that a question asks for by its
// lead-in or its heading, as no few of its sentences would do. Otherwise it returns nil.
func whole(best *sentence) []provenance.Claim {
	const most = 0.8
	q, claims := best.hit.Reading.Question, best.Passage.Claims()
	if best.Source().Format == chunk.SourceCode || hidesAny(best.hit) {
		return nil
	}
	// What no source says, such as "open" in "the open action items", cannot choose among the items.
	known := q.CoverOf(lex.Terms(best.Source().Title)).With(q.Absent)
	asksFor := func(text string) bool {
		cover := q.CoverOf(lex.Terms(text))
		return q.Share(cover, known) > 0 && q.Share(cover.With(known).With(best.hit.Reading.Title())) >= most
	}
	if lead := slices.IndexFunc(claims, func(c provenance.Claim) bool { return introduces(c) && asksFor(c.OwnText()) }); lead >= 0 {
		end := lead + 1
		for end < len(claims) && (claims[end].IsItem() || claims[end].Paragraph == claims[end-1].Paragraph) {
			end++
		}
		if end > lead+1 && lead <= best.Index && best.Index < end {
			return claims[lead:end]
		}
	}
	headings := best.Passage.Headings()
	if len(headings) > 0 && asksFor(headings[len(headings)-1]) && slices.ContainsFunc(claims, provenance.Claim.IsItem) {
		return claims
	}
	return nil
}

func hidesAny(hit *walk.Hit) bool {
	return slices.ContainsFunc(hit.Reading.Sentences(), func(s walk.Sentence) bool { return s.Hidden })
}

func introduces(c provenance.Claim) bool {
	return chunk.EndsWithColon(c.OwnText())
}

// valueOf returns the declaration that a comment documents, if that gives a value.
func valueOf(comment provenance.Claim) (provenance.Claim, bool) {
	const longest = 200 // bytes
	for _, c := range comment.Passage.Claims()[comment.Index:] {
		if c.Kind != chunk.Comment {
			return c, comment.Kind == chunk.Comment && c.Kind == chunk.Signature && len(c.Quote()) <= longest && strings.Contains(c.Quote(), " = ")
		}
	}
	return comment, false
}
