// Package saved keeps saved answers tied to their sources: it finds their
// sentences again after a change, and tells which have gone stale.
package saved

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/gate"
)

// Key is the page key of a question's answer. Case, spacing and the closing mark do not change it.
func Key(question string) string {
	return catalog.AnswerKey + provenance.ClaimID(strings.TrimRight(fold.Lower(question), "?？.。!！ \t\r\n"))
}

// AnchorOf describes a claim so that it can be found again.
func AnchorOf(c *catalog.Catalog, claim catalog.Claim) journal.Anchor {
	s := claim.Source()
	anchor := journal.Anchor{Claim: claim.ID(), Path: s.Path, Hash: s.Hash}
	if len(places(c, anchor)) > 1 {
		anchor.Under = under(claim)
	}
	return anchor
}

func under(claim catalog.Claim) string {
	return provenance.ClaimID(strings.Join(append(claim.Passage.Headings(), claim.Header()), " > "))
}

// Cites reports whether an anchor leads into a source, in this version or another.
func Cites(c *catalog.Catalog, anchor journal.Anchor, s *catalog.Source) bool {
	renamed, same := s.RenamedFrom == anchor.Path, s.Hash == anchor.Hash
	return s.Path == anchor.Path || renamed && same || (renamed || same) && c.SourceAt(anchor.Path) == nil
}

// Renamed returns, by key, the answers that cite a source under a path that it
// has just left, with its new one. A source remembers only its last rename.
func Renamed(c *catalog.Catalog) map[string]journal.Answer {
	moves := sync.OnceValue(func() map[string]*catalog.Source {
		moves := map[string]*catalog.Source{}
		for _, key := range c.Owed() {
			if path, ok := strings.CutPrefix(key, catalog.SourceKey); ok {
				if s := c.SourceAt(path); s != nil && s.RenamedFrom != "" {
					moves[s.RenamedFrom] = s
				}
			}
		}
		return moves
	})
	renamed := map[string]journal.Answer{}
	for record := range c.Answers() {
		for _, sentence := range record.Sentences {
			for i, anchor := range sentence.Cites {
				if s := c.SourceAt(anchor.Path); (s == nil || s.Path != anchor.Path) && moves()[anchor.Path] != nil {
					sentence.Cites[i].Path = moves()[anchor.Path].Path
					renamed[record.Key] = record.Answer
				}
			}
		}
	}
	return renamed
}

// places returns the sentences of an anchor's source that read as it did.
func places(c *catalog.Catalog, anchor journal.Anchor) []catalog.Claim {
	return slices.DeleteFunc(c.ClaimsByID(anchor.Claim), func(claim catalog.Claim) bool {
		return !Cites(c, anchor, claim.Source()) || anchor.Under != "" && anchor.Under != under(claim)
	})
}

// Sentence is a saved sentence as it stands now.
type Sentence struct {
	journal.AnswerSentence
	// Claims are what it cites. There are none if it is stale.
	Claims []catalog.Claim
	// Checked is how Text stands. ID is what a person's decision on Text is recorded under.
	catalog.Checked
	ID string
	// Withheld says that Text is in doubt and not approved, so that its claims stand in for it.
	Withheld bool
}

// Shown returns a model's words if a page may show them, or "".
func (s Sentence) Shown() string {
	if s.Withheld {
		return ""
	}
	return s.Text
}

// Case is the sentence as the gate takes it.
func (s Sentence) Case() gate.Case { return gate.Kept(s.Text, s.Claims, false) }

// Resolve finds the sentences of an answer in the current sources. One is stale
// if any text that it cites is gone.
func Resolve(c *catalog.Catalog, a journal.Answer) []Sentence {
	sentences := make([]Sentence, len(a.Sentences))
	for i, s := range a.Sentences {
		now := Sentence{AnswerSentence: s, Claims: resolve(c, s)}
		if s.Text != "" && len(now.Claims) > 0 {
			var cites []string
			for _, anchor := range s.Cites {
				cites = append(cites, anchor.Claim)
			}
			now.Checked, now.ID = gate.Standing(c, now.Case()), catalog.WrittenID("answer "+s.Text, cites)
			now.Withheld = now.Doubt != "" && c.Verdict(now.ID) != catalog.Approved
		}
		sentences[i] = now
	}
	return sentences
}

func resolve(c *catalog.Catalog, s journal.AnswerSentence) (claims []catalog.Claim) {
	for _, anchor := range s.Cites {
		found := places(c, anchor)
		if len(found) == 0 {
			return nil
		}
		claims = append(claims, found[max(0, slices.IndexFunc(found, func(claim catalog.Claim) bool { return claim.Source().Path == anchor.Path }))])
	}
	return claims
}

// Against returns, in order, both sides of each conflict that some sentences are in.
func Against(c *catalog.Catalog, refs []catalog.Ref) (against []catalog.Ref) {
	for _, ref := range refs {
		for d := range c.Disputes(ref.Chunk, ref.Chunk+1) {
			if d.A == ref && d.Relation == conflict.Conflicts {
				against = append(against, d.A, d.B)
			}
		}
	}
	slices.SortFunc(against, func(a, b catalog.Ref) int {
		return cmp.Or(cmp.Compare(a.Chunk, b.Chunk), cmp.Compare(a.Index, b.Index))
	})
	return slices.Compact(against)
}

// Placed returns an answer's record as the sources now stand.
func Placed(c *catalog.Catalog, key string, a journal.Answer) *catalog.Answer {
	record := &catalog.Answer{Key: key, Answer: a}
	for _, sentence := range Resolve(c, a) {
		record.Stale = record.Stale || len(sentence.Claims) == 0
		for _, claim := range sentence.Claims {
			record.Anchored = append(record.Anchored, claim.Ref())
		}
	}
	record.Against = Against(c, record.Anchored)
	return record
}

// Current returns a record as the sources now stand, and whether that differs.
// A chunk's number changes with its source, so this seldom reads any text.
func Current(c *catalog.Catalog, a *catalog.Answer) (_ *catalog.Answer, changed bool) {
	moved := slices.ContainsFunc(a.Anchored, func(ref catalog.Ref) bool { return !c.Index.Has(ref.Chunk) })
	if !moved && !a.Stale && slices.Equal(a.Against, Against(c, a.Anchored)) {
		return a, false
	}
	now := Placed(c, a.Key, a.Answer)
	return now, !slices.Equal(now.Anchored, a.Anchored) || !slices.Equal(now.Against, a.Against)
}

// Without returns an answer less the sentences that cite any of the sources.
func Without(c *catalog.Catalog, a journal.Answer, sources []*catalog.Source) journal.Answer {
	before := len(a.Sentences)
	a.Sentences = slices.DeleteFunc(slices.Clone(a.Sentences), func(sentence journal.AnswerSentence) bool {
		return slices.ContainsFunc(sentence.Cites, func(anchor journal.Anchor) bool {
			return slices.ContainsFunc(sources, func(s *catalog.Source) bool { return Cites(c, anchor, s) })
		})
	})
	a.Withdrawn += before - len(a.Sentences)
	return a
}
