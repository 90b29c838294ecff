package migrate

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// carryLeads makes each lead a revision of its page's. It has no title, so it makes no page.
func (m *migration) carryLeads(ctx context.Context) error {
	return each(ctx, m, m.leads, func(c *catalog.Catalog, l *lead) {
		r := &journal.Revision{Writing: l.Writing, Page: l.Page, Carried: journal.Replaces, Item: l.id()}
		var from []version
		for _, tag := range l.Sources {
			if v, found := m.sources.tagged(tag, l.Time); found {
				from = append(from, v)
			}
		}
		if path := pathIn(l.Page); path != "" {
			own, found := m.sources.at(path, l.Time)
			if !found {
				return
			}
			r.Hash = own.hash
		}
		var sentences []journal.Sentence
		for _, s := range l.Sentences {
			if cites := m.anchorsOfLead(c, l, s, from); len(cites) > 0 && s.Text != "" {
				sentences = append(sentences, journal.Sentence{Text: s.Text, Cites: cites, Author: l.Author})
			}
		}
		if len(sentences) > 0 {
			r.Sections = leadOf(sentences...)
			m.add(r, l.Time)
		}
	})
}

func leadOf(sentences ...journal.Sentence) []journal.Section[journal.Sentence] {
	return []journal.Section[journal.Sentence]{{ID: article.SectionID(""), Blocks: []journal.Block[journal.Sentence]{{Kind: journal.Paragraph, Sentences: sentences}}}}
}

// pathIn returns the path in the key of a source's or a chapter's page, or "".
func pathIn(key string) string {
	if path, ok := strings.CutPrefix(key, provenance.SourceKey); ok {
		return path
	}
	if at := strings.LastIndexByte(key, '#'); strings.HasPrefix(key, provenance.SectionKey) && at > 0 {
		return key[len(provenance.SectionKey):at]
	}
	return ""
}

// anchorsOfLead anchors a sentence of a lead that was written from some versions. It returns nothing if the sentence may rest on a removed source.
func (m *migration) anchorsOfLead(c *catalog.Catalog, l *lead, s statement, from []version) (anchors []journal.Anchor) {
	for _, id := range s.Cites {
		claims := withID(c, id)
		at := slices.IndexFunc(claims, func(claim provenance.Claim) bool {
			return slices.ContainsFunc(from, func(v version) bool { return v.now == claim.Source().Path })
		})
		former, read := m.sources.formerly(id, l.Sources)
		switch {
		case len(claims) > 0:
			anchors = append(anchors, c.Articles.Anchor(claims[max(at, 0)]))
		case read:
			anchors = append(anchors, former)
		case len(from) < len(l.Sources) || len(from) == 0:
			return nil
		default: // nothing says which source had it, so it is to go with any of them
			for _, v := range from {
				anchors = append(anchors, v.anchor(id))
			}
		}
	}
	return anchors
}
