package veto

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Quoted returns the run of whole sentences, from first to last-1, that the statement repeats but for
// case, markup, articles, punctuation and the spelling of its figures. The last may lack
// what it adds after a closing "and". The run is empty if there is none.
func (r *Reading) Quoted() (first, last int) {
	said := wording(r.said, len(r.said.Tokens))
	for first := range r.sources {
		var run []string
		for last := first; last < len(r.sources) && len(run) < len(said); last++ {
			source := r.sources[last]
			opening := slices.Concat(run, wording(source, addition(source)))
			if run = append(run, wording(source, len(source.Tokens))...); slices.Equal(run, said) || len(said) > 2 && slices.Equal(opening, said) {
				return first, last + 1
			}
		}
	}
	return 0, 0
}

// addition returns the token at which a sentence's last clause starts, if that only says more of
// the same subject: it follows "and", opens with its verb, and denies or qualifies nothing.
func addition(s *sentence.Sentence) int {
	last := len(s.Clauses) - 1
	first := slices.IndexFunc(s.Terms, func(t sentence.Term) bool { return t.Clause == last })
	if s.Row || first < 1 || !s.Clauses[last].OpensWithVerb() || s.Tokens.Is(len(s.Tokens)-1, "?") {
		return len(s.Tokens)
	}
	for at := s.Terms[first-1].To; at < s.Terms[first].From; at++ {
		if s.Tokens.Is(at, "and") && !slices.ContainsFunc(s.Markers, func(m sentence.Marker) bool { return m.Words.From > at }) {
			return at
		}
	}
	return len(s.Tokens)
}

// wording returns a sentence's tokens before end, in the form in which Quoted compares them.
func wording(s *sentence.Sentence, end int) (words []string) {
	figures := s.Figures
	for i := 0; i < end; i++ {
		for len(figures) > 0 && figures[0].From < i {
			figures = figures[1:]
		}
		switch t := s.Tokens[i]; {
		case len(figures) > 0 && figures[0].From == i:
			f := figures[0]
			words, i = append(words, f.Value+" "+f.Unit+"/"+f.Per), f.To-1
		case t.Kind == lex.Mark && strings.Contains(`.,;:!"'|、`, t.Lower), s.Tokens.Is(i, "the", "a", "an") && (!t.Capital || i == 0):
		default:
			words = append(words, t.Lower)
		}
	}
	return words
}

// respell returns the statement with each figure as the source spells it. Where the source's
// unit would not fit the sentence, only the numeral changes; a less exact date stays as it is.
func (r *Reading) respell() string {
	var b strings.Builder
	done := 0
	for i, t := range r.said.Terms {
		f := t.Figure
		if f == nil {
			continue
		}
		matching := r.matching(f)
		if before := r.said.Tokens.At(f.From - 1); len(matching) == 0 || before.Lower == "-" && !before.Spaced && r.said.Tokens.At(f.From-2).Kind == lex.Letters && r.said.Tokens[f.From].Kind == lex.Letters {
			continue // "non-zero" is one word
		}
		source := slices.MaxFunc(matching, func(a, b given) int { return r.sharedContext(i, a) - r.sharedContext(i, b) })
		g := source.Figure
		from, to := f.Core, g.Core
		if inflected := f.Inflected || g.Inflected; f.Value != g.Value || f.Weak || g.Weak || inflected && f.Kind == figure.Date {
			continue
		} else if inflected || f.Range != figure.Alone || g.Range != figure.Alone {
			from, to = f.Numeral, g.Numeral
		}
		text, start, end := source.in.Spelling(to), r.said.Tokens[from.From].Start, r.said.Tokens[from.To-1].End
		if text = fitCase(text, start == 0, f); f.Ordinal() && strings.EqualFold(text, r.said.Text[start:end]) || !r.readsAs(start, end, text) {
			continue
		}
		if the := from.From - 1; f.Day > 0 && r.said.Tokens.Is(the, "the") && strings.Contains(spelling(r.said, i), " of ") && !strings.Contains(text, " of ") {
			start = r.said.Tokens[the].Start
		}
		b.WriteString(r.said.Text[done:start] + text)
		done = end
	}
	return b.String() + r.said.Text[done:]
}

// fitCase gives a numeral in words a capital only at the start of the sentence.
func fitCase(text string, opens bool, f *figure.Figure) string {
	switch {
	case f.Kind == figure.Date || len(text) < 2 || text[1] < 'a' || text[1] > 'z' || text[0] >= 0x80:
		return text
	case opens:
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.ToLower(text[:1]) + text[1:]
}

// readsAs reports whether the statement keeps its figures with text in place of the bytes from start to end.
func (r *Reading) readsAs(start, end int, text string) bool {
	if text == r.said.Text[start:end] {
		return true
	}
	changed := sentence.Read(r.said.Text[:start]+text+r.said.Text[end:], "")
	return slices.EqualFunc(changed.Figures, r.said.Figures, func(a, b figure.Figure) bool { return a.Bears(&b) })
}
