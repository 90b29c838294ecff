package veto

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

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
		if len(matching) == 0 {
			continue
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
		if text = fitCase(text, start == 0, f); !r.readsAs(start, end, text) {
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
