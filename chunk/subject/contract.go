package subject

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

// readsAsContract reports whether the text is in the language of a contract.
func (f *finder) readsAsContract() bool {
	binding := f.frequency("shall", "hereby", "herein", "hereinafter", "hereunder", "hereto", "agrees", "undertakes")
	parties := f.frequency("agreement", "party", "parties", "contract", "recipient", "supplier", "licensee", "tenant", "lease")
	return binding > 0 && parties > 0 && binding*500 >= len(f.tokens) && (binding+parties)*80 >= len(f.tokens)
}

// findQuotedTerm reads a term that starts at token i, as in `(the "Supplier")` or `"Goods" means`.
func (f *finder) findQuotedTerm(i, sentence int) {
	b := f.bounds[sentence]
	end := i + 1
	for f.follows(end, b.to) && end-i <= maxTermWords {
		end++
	}
	rest := strings.TrimLeft(f.text[f.tokens[end-1].end:f.doc.Sentences[sentence].End], ",.*_")
	if end-i > maxTermWords || !chars.HasPrefix(rest, `"`, "”", "’", "'") || end-i == 1 && (f.is(i, function) || len(f.wordAt(i).text) < 2) {
		return
	}
	isDefined := f.definesAt(end, b.to)
	switch {
	case f.isContract && (isDefined || f.wordAt(i).shape >= capital), isDefined && f.wordAt(i).shape >= capital && f.isRole(run{i, end}):
		f.addTerm(run{i, end}, sentence, Local)
	case isDefined && !f.isNarrative:
		f.addTerm(run{i, end}, sentence, Concept)
	}
}

// definesAt reports whether "means" or the like starts at token i.
func (f *finder) definesAt(i, end int) bool {
	if i+1 < end && f.isWord(i, "shall", "will", "is") {
		i++
	}
	return i < end && f.isWord(i, "means", "mean", "refers", "denotes", "defined")
}

func (f *finder) isRole(r run) bool {
	return !r.has(func(i int) bool { return !f.is(i, legal) })
}

// isOwnTerm reports whether a capitalised run means something only within its
// source: a role anywhere, and in a contract whatever is made of ordinary words.
func (f *finder) isOwnTerm(n *name) bool {
	if n.marks&(corporate|honorific) != 0 {
		return false
	}
	roles, ordinary := 0, 0
	for _, id := range n.core {
		w := &f.words[id]
		if w.class&legal != 0 {
			roles++
		}
		if w.class&(legal|common|function|label|paperwork) != 0 || w.asLower > 0 || hasNounEnding(w.text) || isInflected(w.text) {
			ordinary++
		}
	}
	if n.midSentence == 0 && len(n.core) == 1 {
		return false
	}
	if roles == len(n.core) {
		return true
	}
	isPlace := n.marks&head != 0 && roles == 0
	return f.isContract && !isPlace && (ordinary == len(n.core) || roles > 0 || len(n.core) == 1 && n.withArticle*2 > n.count)
}
