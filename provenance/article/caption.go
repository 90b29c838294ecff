package article

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// block makes a paragraph or an item of a line. Bold words that open it, as in "**Interest:** …", are its caption, and a bold paragraph is a subheading.
func (l *line) block(kind journal.BlockKind, depth int) Block {
	block := Block{Kind: kind, Depth: depth}
	end := l.captionEnd()
	if end == len(l.text) && end > 0 && kind == journal.Paragraph {
		return Block{Kind: journal.Subheading, Label: strings.TrimRight(l.text, ".:：")}
	}
	block.Caption = l.text[:end]
	if block.Sentences = l.from(end).sentences(); len(block.Sentences) > 0 && end > 0 {
		block.Sentences[0].complete(block.Caption)
	}
	return block
}

// captionEnd returns where the line's caption ends, or 0 if it has none. Bold words that say something are a sentence.
func (l *line) captionEnd() int {
	at := slices.IndexFunc(l.marks, func(m placedMark) bool { return m.kind == journal.Strong && m.start == 0 })
	if at < 0 {
		return 0
	}
	end := min(l.marks[at].end, len(l.text))
	for _, colon := range []string{":", "："} {
		if strings.HasPrefix(l.text[end:], colon) {
			end += len(colon)
		}
	}
	words := l.text[:end]
	if gate.States(words) || len(l.cites) > 0 && l.cites[0].at <= end || end < len(l.text) && !chunk.EndsWithColon(words) && !stopped(words) {
		return 0
	}
	return end
}

// from returns the line after its first bytes.
func (l *line) from(start int) *line {
	rest := &line{text: l.text[start:]}
	for _, c := range l.cites {
		rest.cites = append(rest.cites, cite{c.at - start, c.label})
	}
	for _, m := range l.marks {
		if m.start, m.end = m.start-start, m.end-start; m.start >= 0 {
			rest.marks = append(rest.marks, m)
		}
	}
	return rest
}

// complete has a wording be read after its caption, unless it says something by itself.
func (s *Sentence) complete(caption string) {
	if !stopped(s.Wording) || !gate.States(s.Wording) {
		if s.Context = caption + " "; !chunk.EndsWithColon(caption) {
			s.Context = strings.TrimSuffix(caption, ".") + ": "
		}
	}
}

// captionParents makes a caption of each item that cites nothing and only introduces those under it.
func captionParents(blocks []Block) []Block {
	for i := range blocks {
		item := &blocks[i]
		under := itemsUnder(*item, blocks[i+1:])
		if len(under) > 0 && len(item.Sentences) == 1 && item.Caption == "" && len(item.Sentences[0].Labels) == 0 && !stopped(item.Sentences[0].Wording) {
			item.Caption, item.Sentences = item.Sentences[0].Wording, nil
		}
		if item.Caption == "" || len(item.Sentences) > 0 {
			continue
		}
		if len(under) == 0 { // it is refused as any words are that cite nothing
			item.Caption, item.Sentences = "", []*Sentence{{Wording: item.Caption}}
		}
		for _, child := range under {
			if child.Depth == item.Depth+1 && child.Caption == "" && len(child.Sentences) > 0 {
				child.Sentences[0].complete(item.Caption)
			}
		}
	}
	return blocks
}
