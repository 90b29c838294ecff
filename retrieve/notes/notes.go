// Package notes finds what has been written about a question: sections of articles, and saved answers.
// Their prose is never evidence. It leads to the claims that it cites, and is given only while all of those stand.
//
// It reads the ledger and calls the reranker through an Engine, and writes nothing.
package notes

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Note is a section or a saved answer, less the sentences that may not be used.
type Note struct {
	Title     string
	Sentences []*Sentence
}

// Sentence is a written sentence. With no Text it only leads to its Claims: a quote, an inference, or a wording in doubt.
type Sentence struct {
	Text, Author, Judge string
	Claims              []provenance.Claim
	// Page is the path of the article that has it.
	Page string

	// fragment marks a cell, or an item that completes its lead-in.
	fragment bool
	note     *Note
	terms    lex.WordSet
}

// Reader reads notes for one question.
type Reader struct {
	Engine retrieve.Engine
	Policy dispute.Policy
	// Fresh reports whether a claim is still in its file. It is called outside any transaction.
	Fresh func(provenance.Claim) bool
}

// usable reports whether some claims are in scope, and none is superseded.
func (r Reader) usable(c *retrieve.Corpus, claims []provenance.Claim) bool {
	return len(claims) > 0 && !slices.ContainsFunc(claims, func(claim provenance.Claim) bool {
		return !c.Allows(claim.Passage.ID) || c.Disputes.Reader(r.Policy, c.Filter).State(claim) == dispute.Superseded
	})
}

func (r Reader) stale(s *Sentence) bool {
	return slices.ContainsFunc(s.Claims, func(claim provenance.Claim) bool { return !r.Fresh(claim) })
}

// fresh takes out of some notes what rests on text that has left its file.
func (r Reader) fresh(notes []*Note) []*Note {
	return slices.DeleteFunc(notes, func(note *Note) bool {
		note.Sentences = slices.DeleteFunc(slices.Clone(note.Sentences), r.stale)
		return len(note.Sentences) == 0
	})
}

// sections returns an article's.
func (r Reader) sections(c *retrieve.Corpus, key string) (notes []*Note) {
	a, page := c.Articles.Get(key), c.Pages.Get(key)
	if a == nil || page == nil {
		return nil
	}
	for _, section := range a.Sections {
		note := &Note{Title: page.Title}
		if section.Heading != "" {
			note.Title += " > " + section.Heading
		}
		for s := range article.Sentences(section) {
			if s.Kind == journal.Arrow || !r.usable(c, s.Claims) {
				continue
			}
			kept := &Sentence{Claims: s.Claims, Page: page.Path(), fragment: s.Context != "", note: note}
			if note.Sentences = append(note.Sentences, kept); s.Text != "" && s.Doubt == "" && s.Kind != journal.Inferred {
				kept.Text, kept.Author, kept.Judge = s.Statement(), s.Author, s.Judge
			}
		}
		if len(note.Sentences) > 0 {
			notes = append(notes, note)
		}
	}
	return notes
}

// Summary returns the lead of a page's article and, if whole, the first sentence of each later section.
// It also returns all the sections. Both are empty if there is no article.
func (r Reader) Summary(key string, whole bool) (sentences []*Sentence, notes []*Note, err error) {
	const leadSentences, mostSentences = 4, 10
	err = r.Engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		notes = r.sections(c, key)
		return nil
	})
	notes = r.fresh(notes)
	for i, note := range notes {
		prose := slices.DeleteFunc(slices.Clone(note.Sentences), func(s *Sentence) bool { return s.fragment || s.Text == "" })
		if i == 0 {
			sentences = prose[:min(len(prose), leadSentences)]
		} else if whole && len(sentences) < mostSentences && len(prose) > 0 {
			sentences = append(sentences, prose[0])
		}
	}
	return sentences, notes, err
}

// Saved returns the saved answers to questions that share most of a question's words.
func (r Reader) Saved(question string) (notes []*Note, err error) {
	err = r.Engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		for _, a := range c.Answers.Near(question) {
			note := &Note{Title: a.Question}
			for _, s := range c.Answers.Resolve(a.Answer) {
				if r.usable(c, s.Claims) {
					note.Sentences = append(note.Sentences, &Sentence{Text: s.Shown(), Claims: s.Claims})
				}
			}
			notes = append(notes, note)
		}
		return nil
	})
	return r.fresh(notes), err
}
