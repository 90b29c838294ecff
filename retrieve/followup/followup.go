// Package followup makes a question that leans on earlier ones stand alone: by a chat model, or
// else by carrying over those words of the last turn that the sources have beside the new question's.
//
// It reads only through the Engine that it is given, calls only the model that it is given, and writes nothing.
package followup

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/broad"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// Turn is an earlier question, as it was taken, and its answer.
type Turn struct {
	Question, Answer string
	// Source is the path of the answer's first source, or "".
	Source string
}

// Reading is what a question is taken to mean.
type Reading struct {
	Question string
	// Source, if not zero, is the one source to search.
	Source uint32
}

var (
	pointers      = lex.Set(lex.ThirdPersons, lex.ThirdPossessives, lex.Demonstratives, "him them one ones")
	persons       = lex.Set("he she him his her they them their")
	conjunctions  = lex.Set(lex.Conjunctions, "so also")
	auxiliaries   = lex.Set(lex.Auxiliaries, lex.PresentNegated, lex.PastNegated, "am s")
	questionWords = lex.Set(lex.QuestionWords)
)

// leans reports whether a question's grammar points back: by a pronoun, or by being no whole clause.
func leans(question string) bool {
	var words []string
	for start, end := range lex.Words(question) {
		if word := question[start:end]; len(words) > 0 || !conjunctions.Has(word) {
			words = append(words, word)
		}
	}
	if len(words) < 3 || slices.ContainsFunc(words, pointers.Has) || strings.ContainsAny(question, "它他她这這那呢") {
		return true
	}
	return !slices.ContainsFunc(words, auxiliaries.Has) && (!questionWords.Has(words[0]) || lex.IsStop(lex.Stem(strings.ToLower(words[1]))))
}

// The last turn's ground is meant if it has this much of what the best place anywhere has of the question.
const enough, enoughIfLeaning = 0.95, 0.5

// Carry reads a question after a turn, with no model. It stays as it is if it finds its own words better somewhere else.
func Carry(ctx context.Context, engine retrieve.Engine, last Turn, question string) (Reading, error) {
	asked, leaning := Reading{Question: question}, leans(question)
	ownNames := namesIn(question)
	words := carriable(last, question, len(ownNames) > 0)
	if len(words) == 0 || !leaning && len(ownNames) > 0 {
		return asked, nil
	}
	source, whole, err := lookUp(ctx, engine, last, question)
	if err != nil || whole {
		return asked, err
	}
	near, anywhere, err := bestPlaces(ctx, engine, source, question, words)
	if err != nil {
		return asked, err
	}
	// A word or two could be found anywhere, so they are no sign of a new topic unless they are a title.
	terms, elsewhere := len(lex.Terms(question)), anywhere.titled && anywhere.source != source
	if terms < 2 || terms == 2 && pointers.OccursIn(question) {
		leaning, anywhere.own = leaning || !elsewhere, 0
	}
	if leaning && near.own < anywhere.own*enoughIfLeaning || !leaning && (near.own < max(anywhere.own*enough, 0.5) || elsewhere) {
		return asked, nil
	}
	carried := near.words
	if leaning && !slices.ContainsFunc(carried, isName) {
		carried = slices.DeleteFunc(slices.Clone(words), func(w word) bool {
			return w.answered || !w.name && len(near.words) > 0 && !slices.Contains(near.words, w)
		})
	}
	if len(carried) == 0 {
		return asked, nil
	}
	// A name keeps the search on its subject, and lets it find a later amendment too.
	if asked.Question += " (" + join(carried) + ")"; near.own >= 0.5 && !slices.ContainsFunc(carried, isName) {
		asked.Source = near.source
	}
	return asked, nil
}

// word is a word or a name that may be carried over.
type word struct {
	text string
	// answered says that it is a name from the answer and not from the question.
	name, answered bool
}

func isName(w word) bool { return w.name }

func join(words []word) string {
	var texts []string
	for _, w := range words {
		texts = append(texts, w.text)
	}
	return strings.Join(texts, " ")
}

// namesIn leaves out a lone first word, which has its capital by its place.
func namesIn(text string) (names []string) {
	for _, span := range subject.Names(text) {
		if name := text[span.Start:span.End]; span.Start > 0 || strings.Contains(name, " ") {
			names = append(names, name)
		}
	}
	return names
}

// carriable returns what the last turn has and the question lacks. A name of its own takes the place of the earlier ones.
func carriable(last Turn, question string, hasName bool) (words []word) {
	known := lex.Terms(question)
	add := func(w word) {
		terms := slices.DeleteFunc(lex.Terms(w.text), lex.IsStop)
		if slices.ContainsFunc(terms, func(term string) bool { return !slices.Contains(known, term) }) {
			if known = append(known, terms...); !w.name || !hasName {
				words = append(words, w)
			}
		}
	}
	for _, name := range namesIn(last.Question) {
		add(word{text: name, name: true})
	}
	for start, end := range lex.Words(last.Question) {
		if !strings.HasSuffix(strings.ToLower(last.Question[:start]), "how ") { // "how long" is one question word
			add(word{text: last.Question[start:end]})
		}
	}
	first, _, _ := strings.Cut(last.Answer, "\n")
	for _, name := range namesIn(first) {
		if pointers.OccursIn(question) && (persons.OccursIn(question) || len(namesIn(first)) == 1) {
			add(word{text: name, name: true, answered: true})
		}
	}
	return words
}

// lookUp finds the last turn's source, and reports whether the question names a whole chapter, book or subject of its own.
func lookUp(ctx context.Context, engine retrieve.Engine, last Turn, question string) (source uint32, whole bool, err error) {
	err = engine.View(func(c *retrieve.Corpus, index retrieve.Index) error {
		if s := c.Sources.At(last.Source); s != nil && c.Allows(s.First) {
			source = s.ID
		}
		if q, ok := broad.Read(question); ok && !pointers.OccursIn(question) {
			reply, err := q.Answer(ctx, c, index)
			whole = len(reply.Claims) > 0
			return err
		}
		return nil
	})
	return source, whole, err
}

// place is a sentence, read with its title and headings.
type place struct {
	source uint32
	// titled says that the question has the whole title of its source.
	titled bool
	// own is the share of the question that it has, and score adds what it has of the last turn.
	own, score float64
	words      []word
}

// bestPlaces returns the best sentence on the last turn's ground, and the best for the question alone.
// That ground is its source, and any sentence with most of its words.
func bestPlaces(ctx context.Context, engine retrieve.Engine, source uint32, question string, words []word) (near, anywhere place, err error) {
	const passages, most = 10, 0.6
	requests := []walk.Request{{Question: question + " " + join(words)}, {Question: question}}
	if source != 0 {
		requests = append(requests, walk.Request{Question: question, Source: source})
	}
	var hits []walk.Hit
	for _, r := range requests {
		r.Mode, r.K = walk.Keyword, passages
		found, err := walk.Search(ctx, engine, r)
		if hits = append(hits, found...); err != nil || len(hits) == 0 {
			return near, anywhere, err
		}
	}
	q := hits[0].Reading.Question
	own := q.CoverOf(lex.Terms(question))
	earlier := q.CoverOf(lex.Terms(join(slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.answered }))))
	share := func(of, has walk.Cover) float64 { return 1 - q.Share(of, has)/max(q.Share(of), 1e-9) }
	for _, hit := range hits {
		title := lex.Terms(hit.Context())
		titled := !slices.ContainsFunc(lex.Terms(hit.Source.Title), func(term string) bool { return !slices.Contains(lex.Terms(question), term) })
		held := share(earlier, q.LooseCoverOf(append(lex.Terms(hit.Text), title...)))
		for _, claim := range hit.Claims() {
			has := q.LooseCoverOf(append(lex.Terms(claim.Text()), title...))
			p := place{source: hit.Source.ID, own: share(own, has), titled: titled}
			for _, w := range words {
				if q.Share(q.CoverOf(lex.Terms(w.text)), has) == 0 {
					p.words = append(p.words, w)
				}
			}
			if p.score = p.own + (share(earlier, has)+held)/4; p.own > anywhere.own || p.own == anywhere.own && titled {
				anywhere = p
			}
			if (hit.Source.ID == source || share(earlier, has) >= most) && p.score > near.score {
				near = p
			}
		}
	}
	return near, anywhere, nil
}
