package article

import (
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// plain is the style in which two sections are the same if they read the same.
var plain = Style{
	Draft: true,
	Cite:  func(claim provenance.Claim) string { return "[^" + claim.ID() + claim.Source().Path + "]" },
	Link:  func(markdown, key string) string { return "[[" + key + "|" + markdown + "]]" },
}

// Same reports whether two sections read the same and cite the same.
func Same(a, b Section) bool { return Markdown(plain, a) == Markdown(plain, b) }

// Revise fills in a revision that gives an article some settled sections, and its sections an order.
// It holds only those that differ, so that two people's revisions of other sections merge.
// It returns false if a claim that they cite has gone since it was checked.
func (st *Store) Revise(r *journal.Revision, base *Article, sections []Section, order []string) (current bool) {
	if part := st.Sources.Part(r.Page); part != nil {
		r.Hash = part.Source.Hash
	}
	r.Order, r.Absorbs, current = order, st.Names.Keys(r.Page)[1:], true
	for _, section := range sections {
		if old := base.Section(section.ID); Same(old, section) && old.Withdrawn == 0 {
			continue
		}
		section.Withdrawn, section.Follows = 0, base.from[section.ID]
		r.Sections = append(r.Sections, Convert(section, func(s *Sentence) []journal.Sentence {
			kept := s.Sentence
			if kept.Text, kept.Cites = s.Wording, nil; kept.Author == r.Author {
				kept.Author = ""
			}
			for _, claim := range s.Claims {
				anchor := st.Anchor(claim)
				kept.Cites, current = append(kept.Cites, anchor), current && len(st.places(anchor)) > 0
			}
			if s.origin == s && s.Text != "" {
				r.Judgements = append(r.Judgements, gate.Record(s.Case(), s.Judge, true)...)
			}
			return []journal.Sentence{kept}
		}, func(s journal.Sentence) int { return s.Column }))
	}
	return current
}

// Earlier reports whether one of the article's revisions had a section with just these wordings, as far as their sources remain.
func (st *Store) Earlier(a *Article, section Section) bool {
	wordings := func(section Section) (all []string) {
		for s := range Sentences(section) {
			if s.Wording != "" {
				all = append(all, s.Wording)
			}
		}
		return all
	}
	return slices.ContainsFunc(a.revisions, func(r Revision) bool {
		return r.ID != a.from[section.ID] && slices.ContainsFunc(r.Sections, func(old journal.Section[journal.Sentence]) bool {
			return old.ID == section.ID && len(old.Blocks) > 0 && slices.Equal(wordings(st.tie(version{Section: old, by: r})), wordings(section))
		})
	})
}

// WithoutLost returns a section of a page's file, less the sentences that have since gone with their sources.
func (st *Store) WithoutLost(a *Article, section Section) Section {
	lost := map[string]bool{}
	for _, r := range a.revisions {
		for s := range Sentences(r.Sections...) {
			if len(st.resolve(s.Cites)) == 0 {
				lost[s.Text] = true
			}
		}
	}
	for s := range Sentences(a.Sections...) {
		delete(lost, s.Text)
	}
	return Change(section, func(s *Sentence) []*Sentence {
		if s.Wording != "" && lost[s.Wording] {
			return nil
		}
		return []*Sentence{s}
	})
}

// RevisedSince reports whether the section that the article shows was written after a time, or waited for approval.
func (a *Article) RevisedSince(section string, at time.Time) bool {
	return slices.ContainsFunc(a.revisions, func(r Revision) bool { return r.ID == a.from[section] && (r.Time.After(at) || r.Held) })
}
