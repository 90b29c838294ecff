package subject

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

const maxTermWords = 5

// findTerms finds the terms that the text defines or dwells on, for findUses to look for.
func (f *finder) findTerms() {
	for sentence, b := range f.bounds {
		if b.len() == 0 || f.doc.Sections[f.doc.Sentences[sentence].Section].Apparatus {
			continue
		}
		if !f.isNarrative && !f.isGerman {
			f.findOpeningTerm(sentence)
		}
		for i := b.from; i < b.to; i++ {
			switch t := f.tokens[i]; {
			case (t.before == '"' || t.before == '\'') && t.opening && !f.isNarrative:
				f.findQuotedTerm(i, sentence)
			case (t.before == '*' || t.before == '_') && !f.isNarrative:
				f.findStressedTerm(i, sentence)
			case f.isGerman && (f.wordAt(i).text == "Ein" || f.wordAt(i).text == "Eine"):
				if r := f.germanNoun(i+1, b); r.len() > 0 && r.to+1 < b.to && f.follows(r.to, b.to) && f.lowerAt(r.to) == "ist" && strings.HasPrefix(f.lowerAt(r.to+1), "ein") {
					f.addTerm(r, sentence, Concept)
				}
			case f.is(i, naming) && !f.isNarrative && !f.isContract:
				f.findCalledTerm(i, sentence)
			}
		}
	}
	if !f.isContract {
		f.findHeadingTerms()
	}
	if f.length >= bookLength && !f.isGerman && !f.isContract {
		f.findKeyPhrases()
	}
}

// addTerm makes the tokens r a term, which that sentence defines; -1 stands for no sentence.
func (f *finder) addTerm(r run, sentence int, kind Kind) {
	words := make([]int32, 0, r.len())
	text := f.slice(r.from, r.to)
	isProper := f.wordAt(r.from).shape >= capital && f.baseAt(r.from).asLower == 0
	for i := r.from; i < r.to; i++ {
		words = append(words, f.tokens[i].word)
	}
	n, end := f.phraseAt(r.from, r.to)
	if end < r.to {
		if last := f.wordAt(r.to - 1).text; kind == Concept && !f.isGerman && f.frequency(singular(last)) > 0 {
			text = strings.TrimSuffix(text, last) + singular(last)
		}
		n = f.confirm(text, kind)
		anyCase := kind == Concept && (!isProper || f.isGerman) || f.wordAt(r.from).shape == lower
		f.addPhrase(words, n, anyCase)
	}
	if sentence >= 0 {
		n.defined = true
		f.definedAt[r.from] = true
	}
}

// contentEnd returns the end of the unbroken content words that start at token i.
func (f *finder) contentEnd(i, end int) int {
	from := i
	for i < end && i-from <= maxTermWords && (i == from || f.follows(i, end)) &&
		!f.is(i, function) && f.wordAt(i).shape != number && len(f.wordAt(i).text) > 1 && (i == from || !f.isVerb(i)) {
		i++
	}
	return i
}

// isDistinctive reports whether r could be a term: a few words, not all of them everyday ones.
func (f *finder) isDistinctive(r run) bool {
	if r.len() < 1 || r.len() > 3 || f.is(r.from, label|calendar) || isAdverb(f.lowerAt(r.to-1)) {
		return false
	}
	return r.len() > 1 && !(f.is(r.from, common) && f.is(r.to-1, common|paperwork)) ||
		r.len() == 1 && !f.is(r.from, common|paperwork|demonym) && len(f.wordAt(r.from).text) > 2
}

// findOpeningTerm reads "A monad is a ..." and a glossary's "Monad: a ...".
func (f *finder) findOpeningTerm(sentence int) {
	b := f.bounds[sentence]
	from, isLead := b.from, sentence == 0 && !f.isLong()
	if first := f.lowerAt(from); first == "a" || first == "an" || first == "the" && isLead && f.home == nil {
		from++
	}
	r := run{from, f.contentEnd(from, b.to)}
	if !f.isDistinctive(r) || r.to+1 >= b.to {
		return
	}
	kind := Concept
	if f.isContract {
		kind = Local
	}
	if mark := f.tokens[r.to].before; (mark == ':' || mark == '-') && f.inGlossary(sentence) {
		f.addTerm(r, sentence, kind)
		return
	}
	last := f.baseAt(r.to - 1)
	isCommonNoun := f.wordAt(r.to-1).shape == lower || last.asLower > last.asCapital
	if !isCommonNoun || !f.follows(r.to, b.to) || r.len() > 1 && f.wordAt(r.from).shape >= capital && f.baseAt(r.from).asLower == 0 && last.uses < 2 {
		return
	}
	verb, article := f.lowerAt(r.to), f.lowerAt(r.to+1)
	defines := verb == "is" && (article == "a" || article == "an" || article == "the") || f.definesAt(r.to, b.to) && verb != "mean"
	if defines && (last.uses > 1 || isLead && r.len() > 1 && f.lowerAt(b.from) != "the" && from > b.from) {
		f.addTerm(r, sentence, kind)
	}
}

func (f *finder) inGlossary(sentence int) bool {
	titles := f.doc.Sections[f.doc.Sentences[sentence].Section].Title + " " + f.doc.Title
	return chars.Contains(strings.ToLower(titles), "glossary", "definitions", "terminology")
}

// findStressedTerm reads a term in bold or italics that starts at token i.
func (f *finder) findStressedTerm(i, sentence int) {
	b, start := f.bounds[sentence], int(f.tokens[i].start)
	r := run{i, f.contentEnd(i, b.to)}
	if !f.isDistinctive(r) || start == 0 {
		return
	}
	mark := f.text[start-1 : start]
	after := f.text[f.tokens[r.to-1].end:]
	isInsideWord := i > b.from && int(f.tokens[i-1].end) == start-1
	if mark != "*" && mark != "_" || !strings.HasPrefix(after, mark) || isInsideWord {
		return
	}
	isBold := strings.HasPrefix(after, mark+mark)
	isDefined := r.to+1 < b.to && (f.is(r.to, copula) && f.is(r.to+1, determiner) || f.definesAt(r.to, b.to)) ||
		i > b.from && f.is(i-1, naming) || i == b.from && r.to < b.to && f.inGlossary(sentence)
	recurs := f.baseAt(r.from).uses > 2 && f.baseAt(r.to-1).uses > 2
	isIntroduced := i > b.from && f.is(i-1, determiner)
	kind := Concept
	switch {
	case f.isContract:
		kind = Local
	case f.wordAt(r.to-1).shape >= capital && f.baseAt(r.to-1).asLower == 0 && !f.inGlossary(sentence):
		kind = Entity
	}
	if isDefined {
		f.addTerm(r, sentence, kind)
	} else if recurs && isIntroduced && (isBold || r.len() > 1) {
		f.addTerm(r, -1, kind)
	}
}

// findCalledTerm reads the term after "is called" or "heißt" at token i.
func (f *finder) findCalledTerm(i, sentence int) {
	b := f.bounds[sentence]
	from := i + 1
	if f.isGerman {
		f.findGermanTerm(from, sentence)
		return
	}
	if i == b.from || !f.is(i-1, copula) && f.lowerAt(i-1) != "also" && f.lowerAt(i-1) != "often" {
		return
	}
	if f.lowerAt(i) == "known" {
		if from >= b.to || f.lowerAt(from) != "as" {
			return
		}
		from++
	}
	if from < b.to && f.is(from, determiner) {
		from++
	}
	r := run{from, f.contentEnd(from, b.to)}
	if f.isDistinctive(r) && f.wordAt(from).shape == lower && f.baseAt(from).uses > 1 && f.baseAt(r.to-1).uses > 1 && !(f.follows(r.to, b.to) && f.lowerAt(r.to) == "of") {
		f.addTerm(r, sentence, Concept)
	}
}

// findGermanTerm reads a noun or an adjective after a formula or an article.
func (f *finder) findGermanTerm(from, sentence int) {
	b := f.bounds[sentence]
	for limit := min(from+5, b.to); from < limit && (len(f.wordAt(from).text) < 3 || strings.HasPrefix(f.lowerAt(from), "ein") && len(f.lowerAt(from)) <= 5); {
		from++
	}
	if r := f.germanNoun(from, b); r.len() > 0 {
		f.addTerm(r, sentence, Concept)
	} else if from+1 < b.to && f.wordAt(from).shape == lower && len(f.lowerAt(from)) > 4 && f.lowerAt(from+1) == "wenn" {
		f.addTerm(run{from, from + 1}, sentence, Concept)
	}
}

// germanNoun returns the noun, with any adjective before it, that starts at token from.
func (f *finder) germanNoun(from int, b run) run {
	if from >= b.to || f.is(from, function|german) {
		return run{}
	}
	noun := from
	if f.wordAt(from).shape == lower && f.follows(from+1, b.to) && strings.HasSuffix(strings.TrimRight(f.lowerAt(from), "rs"), "e") {
		noun++
	}
	if w := f.wordAt(noun); w.shape != capital || len(w.text) < 4 || w.class != 0 || shapeOf(w.text[:2]) != capital {
		return run{}
	}
	return run{from, noun + 1}
}

func isAdverb(text string) bool {
	return len(text) > 6 && strings.HasSuffix(text, "ly") && !chars.HasSuffix(text, "oly", "bly", "aly")
}

const maxKeyPhrases = 8

// findHeadingTerms finds the short headings that recur in lower case in their own sections.
func (f *finder) findHeadingTerms() {
	for id := 1; id < len(f.doc.Sections); id++ {
		section := f.doc.Sections[id]
		words := f.headingWords(section.Title)
		if section.Apparatus || len(words) == 0 || len(words) > 3 || f.words[words[0]].class&function != 0 {
			continue
		}
		first, last := overlapping(f.doc.Sentences, section.Span)
		if first == last {
			continue
		}
		p, count, found := phrase{words: words, anyCase: true}, 0, 0
		for i, end := f.bounds[first].from, f.bounds[last-1].to; i+len(words) <= end; i++ {
			if f.matches(p, i) && (f.wordAt(i+len(words)-1).shape == lower || f.isGerman) {
				count, found = count+1, i
			}
		}
		rarest := f.baseOf(words[0]).uses
		for _, w := range words {
			rarest = min(rarest, f.baseOf(w).uses)
		}
		r := run{found, found + len(words)}
		if count >= 2 && rarest >= 3 && (!f.isLong() || count*4 >= int(rarest) || !f.isNarrative && len(words) > 1) &&
			f.isDistinctive(r) && f.contentEnd(r.from, r.to) == r.to {
			f.addTerm(r, -1, Concept)
		}
	}
}

// headingWords returns a heading's words without its number and article.
func (f *finder) headingWords(title string) []int32 {
	words := f.wordsOf(title)
	for len(words) > 0 {
		if w := &f.words[words[0]]; w.class&(label|determiner) == 0 && w.shape != number && !isNumeral(w.text) {
			break
		}
		words = words[1:]
	}
	return words
}

// findKeyPhrases finds the few two-word noun phrases that a book keeps returning to.
func (f *finder) findKeyPhrases() {
	type tally struct{ count, complete, at int }
	least := 10 + f.length/15000
	pairs := map[[2]int32]tally{}
	for i := 1; i+2 < len(f.tokens); i++ {
		if !f.is(i-1, determiner) || f.tokens[i].before != 0 || f.tokens[i+1].before != 0 ||
			f.is(i, function|common|demonym|trait|rank) || f.is(i+1, function|verb|speech) || f.wordAt(i).shape != lower || f.wordAt(i+1).shape != lower {
			continue
		}
		pair := [2]int32{f.wordAt(i).base, f.wordAt(i + 1).base}
		t := pairs[pair]
		t.count++
		t.at = cmp.Or(t.at, i)
		if f.tokens[i+2].before != 0 || f.is(i+2, function) && f.lowerAt(i+2) != "of" || f.isVerb(i+2) {
			t.complete++
		}
		pairs[pair] = t
	}
	var best []tally
	for pair, t := range pairs {
		// A term's first word is seldom found without its second.
		if t.count >= least && t.complete*2 > t.count && t.count*5 >= int(f.words[pair[0]].uses) && !f.isVerb(t.at+1) {
			best = append(best, t)
		}
	}
	slices.SortFunc(best, func(a, b tally) int { return cmp.Or(b.count-a.count, a.at-b.at) })
	for _, t := range best[:min(len(best), maxKeyPhrases)] {
		f.addTerm(run{t.at, t.at + 2}, -1, Concept)
	}
}
