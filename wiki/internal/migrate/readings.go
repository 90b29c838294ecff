package migrate

import (
	"context"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

const keyPoints = "Key points"

// point is a statement of a window, anchored.
type point struct {
	journal.Sentence
	in *window
	id string
	// part is the key of its source's or chapter's page, and hash that source's.
	part, hash string
	// quotedByRules says that it is only a quote, and one that the rules' pages have anyway.
	quotedByRules bool
	subjects      []filing
}

// carryReadings makes each statement a point on the pages of its subjects, and on that of its source or chapter.
func (m *migration) carryReadings(ctx context.Context) error {
	windows, err := m.findWindows(ctx)
	if err != nil {
		return err
	}
	holding, points, subjects := holdersOf(windows), map[*window][]*point{}, pages{}
	err = each(ctx, m, windows, func(c *catalog.Catalog, w *window) {
		for _, s := range w.Statements {
			cited := w.find(c, s.Cites)
			if len(s.Cites) == 0 || cited == nil && w.copied || cited != nil && holding.replaced(w, s.Cites[0]) {
				continue
			}
			p := newPoint(c, w, s, cited)
			m.carryContradictions(c, p, cited, s.Contradicts)
			if w.keeps(c, s, cited) {
				points[w] = append(points[w], p)
				subjects.note(c, p, cited)
			}
		}
	})
	if err != nil {
		return err
	}
	return each(ctx, m, windows, func(c *catalog.Catalog, w *window) {
		for _, r := range revisionsOf(c, points[w], subjects) {
			m.add(r, w.Time)
		}
	})
}

// keeps reports whether a statement has anything for a page, now or after approval, a verdict or the return of its source.
func (w *window) keeps(c *catalog.Catalog, s statement, cited []provenance.Claim) bool {
	if s.Text == "" {
		return cited != nil && !w.Held
	}
	return !w.copied || standing(c, s.Text, cited).Doubt == ""
}

// newPoint anchors a statement to the claims that it cites or, if there are none, to the version that was read.
func newPoint(c *catalog.Catalog, w *window, s statement, cited []provenance.Claim) *point {
	p := &point{Sentence: journal.Sentence{Text: s.Text, Author: w.Author, Waits: s.Waits}, in: w, id: s.id()}
	if cited == nil {
		p.Cites, p.part, p.hash = lists.Map(s.Cites, w.source.anchor), provenance.SourceKey+w.source.path, w.source.hash
		// With no sentence to check them against, names and descriptions may hold anything that the model saw.
		p.subjects = lists.Map(s.Subjects, func(n named) filing { return filing{key: subject.Key(n.Name)} })
		return p
	}
	p.Cites, p.subjects = lists.Map(cited, c.Articles.Anchor), fileUnder(s, cited)
	p.part, p.hash = cited[0].Passage.Part().PageKey(), cited[0].Source().Hash
	p.quotedByRules = s.Text == "" && excerpt.IsShort(cited[0].Source())
	return p
}

// revisionsOf gathers one window's points by page. A point has revisions of its own if it
// is held, so that it keeps its id, or gives aliases, so that they go when it does.
func revisionsOf(c *catalog.Catalog, points []*point, subjects pages) (revisions []*journal.Revision) {
	shared := map[[3]string]*journal.Revision{}
	add := func(p *point, r journal.Revision) {
		if r.Writing, r.Carried = p.in.Writing, journal.Adds; r.Held {
			r.Item = p.id
		}
		to, alone := shared[[3]string{r.Page, r.Hash, r.Title}], r.Held || len(r.Aliases) > 0
		if to == nil || alone {
			r.Sections = []journal.Section[journal.Sentence]{{ID: article.SectionID(keyPoints), Heading: keyPoints}}
			if to, revisions = &r, append(revisions, &r); !alone {
				shared[[3]string{r.Page, r.Hash, r.Title}] = to
			}
		}
		to.Sections[0].Blocks = append(to.Sections[0].Blocks, journal.Block[journal.Sentence]{Kind: journal.ListItem, Sentences: []journal.Sentence{p.Sentence}})
	}
	for _, p := range points {
		if !p.quotedByRules {
			add(p, journal.Revision{Page: p.part, Hash: p.hash})
		}
		for _, f := range p.subjects {
			page := subjects.get(c, f.key)
			if !page.exists || p.quotedByRules && !page.made {
				continue
			}
			r := journal.Revision{Page: f.key}
			if page.made && f.title != "" {
				r.Title, r.Type, r.Aliases = page.title, page.kind, f.aliases
			}
			if add(p, r); r.Title != "" && f.description != "" {
				described := journal.Sentence{Text: f.description, Cites: p.Cites, Author: p.Author}
				revisions = append(revisions, &journal.Revision{
					Writing: p.in.Writing, Page: f.key, Title: r.Title, Type: r.Type, Carried: journal.Fills, Sections: leadOf(described), Judgements: f.judgements,
				})
			}
		}
	}
	return revisions
}
