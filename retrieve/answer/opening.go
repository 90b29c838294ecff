package answer

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// openingAskedFor returns the first sentence of a source or of a function's section, or nil, when the question is what
// its title is. A reference's entry says so at once, often without the name: "Specifies the build type."
func openingAskedFor(engine retrieve.Engine, hits []walk.Hit) (opening []provenance.Claim, err error) {
	q := hits[0].Reading.Question
	if !strings.HasPrefix(strings.ToLower(q.Text), "what") {
		return nil, nil
	}
	asked := func(title string) bool { return slices.Equal(q.Terms, lex.Terms(title)) }
	for _, hit := range hits {
		ofSource := !hit.Source.Untitled && asked(hit.Source.Title)
		name, _, isCall := strings.Cut(hit.Outline.Sections[hit.Section].Title, "(")
		ofFunction := isCall && !strings.Contains(name, " ") && asked(name)
		if !(ofSource || ofFunction) || hidesAny(&hit) {
			continue
		}
		err = engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
			first := hit.ID
			for first > hit.Source.First && (ofSource || inSection(c.Claims.Passage(first-1), hit.Passage)) {
				first--
			}
			opening = openingFrom(c, c.Claims.Passage(first))
			return nil
		})
		break
	}
	return opening, err
}

func inSection(p, of *provenance.Passage) bool {
	return p != nil && p.Source.ID == of.Source.ID && p.Section == of.Section
}

// openingFrom returns the first whole sentence of a section, past any list of parameters, or nil.
func openingFrom(c *retrieve.Corpus, first *provenance.Passage) []provenance.Claim {
	const passagesRead = 3
	if first == nil || c.Claims.Chunk(first.ID).Minor {
		return nil
	}
	for p := first; inSection(p, first) && p.ID < first.ID+passagesRead; p = c.Claims.Passage(p.ID + 1) {
		for i, claim := range p.Claims() {
			// A passage starts after the bullet of its first item.
			lead := c.Sources.Slice(p.Source, chunk.Span{Start: max(claim.Start-len("- "), 0), End: claim.Start})
			opens := i == 0 || claim.Paragraph != p.Pointers[i-1].Paragraph
			if opens && claim.Kind == chunk.Prose && strings.HasSuffix(claim.OwnText(), ".") && !claim.IsItem() && !prose.OpensItem(lead) {
				return []provenance.Claim{claim}
			}
		}
	}
	return nil
}
