package writing

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// followHeadings gives a drafted section the ID of the one that the page shows under its heading. They differ where a heading was refused.
func followHeadings(drafted, known []article.Section) {
	for i, section := range drafted {
		at := slices.IndexFunc(known, func(old article.Section) bool {
			return len(old.Blocks) > 0 && article.SectionID(old.Heading) == section.ID
		})
		if at >= 0 && !slices.ContainsFunc(known, sameSection(section)) && !slices.ContainsFunc(drafted, sameSection(known[at])) {
			drafted[i].ID = known[at].ID
		}
	}
}

// carry keeps a model's revision from losing what the page said. A section that it was not shown is added to and
// not replaced, and a sentence of one that it was shown stays unless the reply says it again.
func (t *Task) carry(e *Edit) {
	passed := lists.Filter(slices.Collect(article.Sentences(e.Sections...)), func(s *article.Sentence) bool { return s.Text != "" || s.Doubt == "" })
	for i, section := range e.Sections {
		at := slices.IndexFunc(t.Sections, sameSection(section))
		if at < 0 {
			continue
		}
		open := slices.ContainsFunc(t.Open, sameSection(section))
		kept := article.Change(t.Sections[at], func(s *article.Sentence) []*article.Sentence {
			if open && saidAgain(s, passed) {
				return nil
			}
			carried := *s
			carried.Recalled, carried.Marks = true, slices.Clone(s.Marks)
			return []*article.Sentence{&carried}
		})
		if open {
			kept.Blocks = lists.Filter(kept.Blocks, func(b article.Block) bool { return len(b.Sentences) > 0 || b.Caption != "" })
		}
		// A reply that has some of the old sentences is the section; one with none is an addition to it.
		if slices.ContainsFunc(slices.Collect(article.Sentences(section)), func(s *article.Sentence) bool { return s.Recalled }) {
			e.Sections[i].Blocks = slices.Concat(section.Blocks, kept.Blocks)
		} else {
			e.Sections[i].Blocks = slices.Concat(kept.Blocks, section.Blocks)
		}
	}
}

// saidAgain reports whether some sentences rest on an old one's evidence and give all its figures.
// An inference does not state its premises, so it takes the place only of another inference.
func saidAgain(old *article.Sentence, sentences []*article.Sentence) bool {
	var given []provenance.Figure
	shared, inferred := false, old.Kind == journal.Inferred
	for _, s := range sentences {
		if (s.Kind == journal.Inferred) == inferred && slices.ContainsFunc(s.Claims, func(claim provenance.Claim) bool { return gate.Has(old.Claims, claim) }) {
			shared, given = true, append(given, provenance.Figures(s.Statement())...)
			for i := 0; s.Text == "" && i < len(s.Claims); i++ {
				given = append(given, provenance.Figures(s.Claims[i].Text())...)
			}
		}
	}
	return shared && (inferred || !slices.ContainsFunc(provenance.Figures(old.Text), func(f provenance.Figure) bool {
		return !slices.ContainsFunc(given, func(g provenance.Figure) bool { return g.Value == f.Value })
	}))
}

// quoteInstead opens a page with quotes if it would otherwise not exist, as its model wrote sentences and none passed.
func (t *Task) quoteInstead(e *Edit) {
	const most = 3 // the page goes on to quote the figures of the rest
	drafted := slices.Collect(article.Sentences(e.Sections...))
	if t.Path != "" || len(article.Cited(t.Sections...)) > 0 || len(drafted) == 0 ||
		slices.ContainsFunc(drafted, func(s *article.Sentence) bool { return s.Doubt == "" || s.Waits }) {
		return
	}
	claims := t.Fresh
	if len(claims) == 0 { // it has lost all its sentences with their sources
		claims = t.Evidence
	}
	quotes := lists.Map(claims[:min(len(claims), most)], func(claim provenance.Claim) *article.Sentence {
		return &article.Sentence{Claims: []provenance.Claim{claim}}
	})
	e.Refused = append(e.Refused, lists.Map(drafted, (*article.Sentence).Refusal)...)
	e.Sections = []article.Section{{ID: article.SectionID(""), Blocks: []article.Block{{Kind: journal.Paragraph, Sentences: quotes}}}}
	e.warn("no sentence passed, so %q has only quotes", t.Title)
}
