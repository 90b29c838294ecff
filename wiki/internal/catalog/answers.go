package catalog

import (
	"iter"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

const (
	answerTable     ledger.Table = "answers"      // page key: Answer
	answerTermTable ledger.Table = "answer terms" // hash of a term of the question, page key

	// AnswerKey starts the key of a saved answer's page.
	AnswerKey = "answer:"

	answerTermHash = 6
	answersPerTerm = 256 // the most that one term leads to
)

// Answer is a saved answer, and how it stood when its page was last owed.
type Answer struct {
	Key string
	journal.Answer
	// Anchored are the sentences that it cited, and Against the sides of their conflicts.
	Anchored, Against []Ref
	// Stale says that some of its sentences had lost their place.
	Stale bool
}

// Fields implements row.Record.
func (a *Answer) Fields(c *row.Coder) {
	texts := func(fields ...*string) {
		for _, field := range fields {
			row.String(c, field)
		}
	}
	ref := func(r *Ref) {
		row.Uint(c, &r.Chunk)
		row.Uint(c, &r.Index)
	}
	texts(&a.Question, &a.Source, &a.AsOf, &a.Saved)
	row.Uint(c, &a.Withdrawn)
	row.List(c, &a.Sentences, func(s *journal.AnswerSentence) {
		texts(&s.Text, &s.Author)
		row.List(c, &s.Cites, func(at *journal.Anchor) { texts(&at.Claim, &at.Path, &at.Hash, &at.Under) })
	})
	row.List(c, &a.Judgements, func(j *journal.Judgement) {
		texts(&j.Key, &j.Judge)
		c.Flags(&j.Stands)
	})
	row.List(c, &a.Anchored, ref)
	row.List(c, &a.Against, ref)
	c.Flags(&a.Stale)
}

// Answer returns the saved answer with a page key, or nil.
func (c *Catalog) Answer(key string) *Answer {
	a := &Answer{Key: key}
	if !c.Tx.Load(answerTable, []byte(key), a) {
		return nil
	}
	return a
}

// Answers yields every saved answer.
func (c *Catalog) Answers() iter.Seq[*Answer] {
	return func(yield func(*Answer) bool) {
		for key, data := range c.Tx.From(answerTable, nil) {
			if a := (&Answer{Key: string(key)}); !c.Tx.Decode(answerTable, data, a) || !yield(a) {
				return
			}
		}
	}
}

// SetAnswer records a saved answer, or with nil that the key has none, and owes its page.
func (c *Catalog) SetAnswer(key string, a *Answer) {
	if old := c.Answer(key); old != nil {
		for _, term := range lex.Terms(old.Question) {
			c.Tx.Delete(answerTermTable, slices.Concat(digest(term, answerTermHash), []byte(key)))
		}
		c.Tx.Delete(answerTable, []byte(key))
	}
	if a != nil {
		c.AddJudgements(a.Judgements)
		for _, term := range lex.Terms(a.Question) {
			c.Tx.Put(answerTermTable, slices.Concat(digest(term, answerTermHash), []byte(key)), []byte{})
		}
		c.Tx.Store(answerTable, []byte(key), a)
	}
	c.Owe([]string{key})
}

// AnswersWith counts, by page key, how many of the distinct terms each saved question has.
func (c *Catalog) AnswersWith(terms []string) map[string]int {
	shared := map[string]int{}
	for _, term := range terms {
		prefix, seen := digest(term, answerTermHash), 0
		for key := range c.Tx.Scan(answerTermTable, prefix) {
			if seen++; seen > answersPerTerm {
				break
			}
			shared[strings.TrimPrefix(string(key), string(prefix))]++
		}
	}
	return shared
}
