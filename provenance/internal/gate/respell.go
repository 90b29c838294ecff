package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// respell returns the statement with each figure as the source spells it. Where the source's
// unit would not fit the sentence, only the numeral changes; a less exact date stays as it is.
func (p *pairing) respell() string {
	var b strings.Builder
	done := 0
	for i, at := range p.at {
		f := p.said.Terms[i].Figure
		if f == nil || at == nowhere {
			continue
		}
		g := p.term(at).Figure
		from, to := f.Core, g.Core
		if inflected := f.Inflected || g.Inflected; f.Value != g.Value || f.Weak || g.Weak || inflected && f.Kind == figure.Date {
			continue
		} else if inflected || f.Range != figure.Alone || g.Range != figure.Alone {
			from, to = f.Numeral, g.Numeral
		}
		text, start, end := p.sources[at.source].Spelling(to), p.said.Tokens[from.From].Start, p.said.Tokens[from.To-1].End
		if text = fitCase(text, start == 0, f); !p.readsAs(start, end, text) {
			continue
		}
		if the := from.From - 1; f.Day > 0 && p.said.Tokens.Is(the, "the") && strings.Contains(p.saying(i), " of ") && !strings.Contains(text, " of ") {
			start = p.said.Tokens[the].Start
		}
		b.WriteString(p.said.Text[done:start] + text)
		done = end
	}
	return b.String() + p.said.Text[done:]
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
func (p *pairing) readsAs(start, end int, text string) bool {
	if text == p.said.Text[start:end] {
		return true
	}
	changed := sentence.Read(p.said.Text[:start]+text+p.said.Text[end:], "")
	return slices.EqualFunc(changed.Figures, p.said.Figures, func(a, b figure.Figure) bool { return a.Bears(&b) })
}
