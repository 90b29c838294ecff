package subject

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

// findUses records the known phrases and the capitalised runs of each sentence.
// Where they overlap, the longer wins.
func (f *finder) findUses() {
	var runs []run
	for sentence, b := range f.bounds {
		runs = runs[:0]
		if !f.isShouted(b) {
			runs = f.appendRuns(runs, b)
		}
		if sentence == 0 {
			b.from = f.findOpeningName(b)
		}
		next := 0
		for i := b.from; i < b.to; {
			n, end := f.phraseAt(i, b.to)
			for next < len(runs) && runs[next].from < i {
				next++
			}
			if next < len(runs) && runs[next].from == i {
				if r := f.withFacility(runs[next], b); r.to > end && (!f.isGerman || f.isGermanName(r, b)) {
					f.addRun(r, sentence, nil)
					i = r.to
					continue
				}
			}
			if n == nil {
				i++
				continue
			}
			f.addRun(run{i, end}, sentence, n)
			i = end
		}
	}
}

// isShouted reports whether a sentence is set in capitals, which then mark no names.
func (f *finder) isShouted(b run) bool {
	return b.len() >= 3 && !f.hasHan && !b.has(func(i int) bool {
		w := f.wordAt(i)
		return w.shape == lower || w.shape == capital && len(w.text) > 1 || w.class&corporate != 0
	})
}

// withFacility extends "the Kessock" to "the Kessock plant".
func (f *finder) withFacility(r, b run) run {
	if r.from > b.from && f.lowerAt(r.from-1) == "the" && f.follows(r.to, b.to) && f.is(r.to, facility) &&
		!f.tokens[r.to-1].possessive && !f.is(r.to-1, head|corporate) {
		r.to++
	}
	return r
}

// isGermanName tells names from nouns, which German also capitalises: a name
// is an acronym, or several capitalised words with no article or adjective before them.
func (f *finder) isGermanName(r, b run) bool {
	if r.len() == 1 {
		return f.wordAt(r.from).shape == capitals && len(f.wordAt(r.from).text) > 2
	}
	for i := r.from; i < r.to; i++ {
		if w := f.wordAt(i); len(w.text) < 3 || w.class&(german|label|function) != 0 || w.shape < capital && w.text != "van" {
			return false
		}
	}
	if r.from == b.from || f.is(r.to-1, corporate) {
		return f.baseAt(r.from).asLower == 0
	}
	return !f.follows(r.from, b.to) || f.isWord(r.from-1, "von", "und", "mit", "bei", "nach", "dass", "hat", "war")
}

// addRun records the tokens r as a use of n or, if n is nil, of the name that they spell.
func (f *finder) addRun(r run, sentence int, n *name) {
	b, text := f.bounds[sentence], f.slice(r.from, r.to)
	if n == nil {
		if n = f.byText[text]; n == nil {
			n = f.named(text)
			f.byText[text] = n
		}
	}
	f.noteWords(n, r)
	isQuotedName := !f.isNarrative && r.from > b.from && f.tokens[r.from].before == '"' && chars.HasPrefix(f.text[f.tokens[r.to-1].end:], `"`, "”")
	if !f.tokens[r.from].opening || isQuotedName {
		n.midSentence++
	}
	if r.from > b.from && f.wordAt(r.from-1).shape == lower || f.follows(r.to, b.to) && f.wordAt(r.to).shape == lower {
		n.inProse++
	}
	if f.follows(r.from, b.to) {
		switch f.lowerAt(r.from - 1) {
		case "in", "at", "near", "into":
			n.asPlace++
		case "the", "a", "an", "this", "such", "any", "each":
			n.withArticle++
		case "said", "cried", "replied", "asked":
			n.asSpeaker++
		}
	}
	if f.follows(r.to, b.to) && f.is(r.to, speech) {
		n.asSpeaker++
	}
	if f.actsLikeName(r, b) {
		n.asActor++
	} else if f.follows(r.to, b.to) && f.wordAt(r.to).shape == lower && !f.is(r.to, function) && !f.isVerb(r.to) {
		n.asModifier++
	}
	span := f.span(r.from, r.to)
	span.End = min(span.End, f.doc.Sentences[sentence].End)
	f.addUse(use{Span: span, run: r, name: n, sentence: sentence, quoted: f.tokens[r.from].quoted}, text)
}

// noteWords keeps what the words of one form say about a name.
func (f *finder) noteWords(n *name, r run) {
	for i := r.from; i < r.to; i++ {
		n.marks |= f.wordAt(i).class
	}
	for r.len() > 1 && f.is(r.from, honorific|rank) && f.wordAt(r.from+1).shape >= capital {
		n.male = n.male || f.isWord(r.from, "mr", "sir", "monsieur", "herr", "king", "prince", "count", "duke", "lord", "baron", "emperor", "uncle", "father", "brother")
		n.female = n.female || f.is(r.from, feminine)
		n.ranked = n.ranked || strings.HasPrefix(n.key, f.lowerAt(r.from)+" ")
		r.from++
	}
	for r.len() > 1 && f.is(r.to-1, corporate) {
		r.to--
	}
	if n.core == nil {
		for i := r.from; i < r.to; i++ {
			n.core = append(n.core, f.wordAt(i).base)
		}
	}
}

// actsLikeName reports whether what follows r fits a name better than a plural or an adjective.
func (f *finder) actsLikeName(r, b run) bool {
	switch {
	case f.tokens[r.to-1].possessive:
		return true
	case r.to == b.to:
		return false
	case f.tokens[r.to].before == '(':
		return true
	case f.tokens[r.to].before == ',':
		return f.lowerAt(r.to) == "who"
	case !f.follows(r.to, b.to):
		return false
	}
	switch f.lowerAt(r.to) {
	case "are", "were", "have", "do":
		return false
	case "also", "then", "later", "never", "is", "was", "has":
		return true
	case "and":
		return f.capitalAt(r.to+1, b.to)
	}
	return f.isVerb(r.to) && singular(f.lowerAt(r.to-1)) == f.lowerAt(r.to-1)
}

// findLinks records each [[wikilink]] as a use of its target, in place of any name inside it.
func (f *finder) findLinks() {
	links := f.doc.Links
	if len(links) == 0 {
		return
	}
	f.uses = slices.DeleteFunc(f.uses, func(u use) bool {
		i, _ := slices.BinarySearchFunc(links, u.Start, func(l chunk.Link, at int) int { return l.End - 1 - at })
		inside := i < len(links) && links[i].Start <= u.Start
		if inside {
			u.name.count--
		}
		return inside
	})
	for _, link := range links {
		target := linkTarget(link.Target)
		first, last := overlapping(f.doc.Sentences, link.Span)
		if target == "" || first == last {
			continue
		}
		within := f.doc.Sentences[first].Span
		span := chunk.Span{Start: max(link.Start, within.Start), End: min(link.End, within.End)}
		kind := Entity
		if shapeOf(target) == lower && !hasCJK(target) {
			kind = Concept
		}
		f.addUse(use{Span: span, run: f.tokensIn(span, f.bounds[first]), name: f.confirm(target, kind), sentence: first}, target)
	}
}

// linkTarget returns the note that a link names, or "" for an attachment.
func linkTarget(target string) string {
	target, _, _ = strings.Cut(target, "#")
	target = strings.TrimSpace(target[strings.LastIndexByte(target, '/')+1:])
	if chars.HasSuffix(strings.ToLower(target), ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp") {
		return ""
	}
	return strings.TrimSuffix(target, ".md")
}

func (f *finder) tokensIn(span chunk.Span, b run) run {
	at := func(offset int) int {
		i, _ := slices.BinarySearchFunc(f.tokens[b.from:b.to], offset, func(t token, at int) int { return int(t.start) - at })
		return b.from + i
	}
	return run{at(span.Start), at(span.End)}
}

func (f *finder) orderUses() {
	if f.hasHan || len(f.doc.Links) > 0 {
		slices.SortStableFunc(f.uses, func(a, b use) int { return a.Start - b.Start })
	}
}

// weighNames drops the runs that the rest of the source shows to be ordinary words.
func (f *finder) weighNames() {
	inLonger := map[int32]bool{}
	for _, n := range f.names {
		if len(n.core) > 1 && n.marks&head == 0 {
			inLonger[n.core[0]], inLonger[n.core[len(n.core)-1]] = true, true
		}
	}
	for _, n := range f.names {
		switch {
		case n.certain || len(n.core) == 0:
		case f.isOwnTerm(n):
			n.kind, n.dropped = Local, n.count < 2 && n.withArticle == 0 || len(n.core) == 1 && n.withArticle == 0 && n.asActor == 0
		case f.isContract && n.marks&(corporate|head|honorific) == 0 && n.inProse == 0:
			n.dropped = true
		case len(n.core) == 1 && !n.ranked && n.marks&(honorific|corporate) == 0:
			if !n.dropped && !f.isLoneName(n, inLonger[n.core[0]]) {
				n.dropped, n.unsure = true, f.mayBeLoneName(n)
			}
		}
	}
}

// isLoneName weighs a name of one word.
func (f *finder) isLoneName(n *name, inLonger bool) bool {
	w := &f.words[n.core[0]]
	text := n.forms[0].text
	if _, rest, _ := strings.Cut(text, text[:1]); strings.ContainsAny(rest, "0123456789") || isCapitals(text) && len(text) <= maxAcronym {
		return w.asLower <= int32(n.count) && (len(text) > 2 || n.midSentence > 0 || n.asActor > 0)
	}
	if n.midSentence == 0 {
		return w.asLower == 0 && (inLonger || n.asActor > 0 && !hasNounEnding(w.text) && (!f.isLong() || n.count > 1))
	}
	if f.isLong() {
		return int32(n.midSentence) >= 3*w.asLower && (w.asCapital > 0 || !f.isNarrative)
	}
	return int32(n.midSentence) >= w.asLower || inLonger
}

// mayBeLoneName reports whether a short source is too short to tell: "Falcon launches in June", "Priya to send the deck".
func (f *finder) mayBeLoneName(n *name) bool {
	w := &f.words[n.core[0]]
	return !f.isLong() && !f.isContract && w.asLower == 0 && !hasNounEnding(w.text) && singular(w.text) == w.text
}

// hasNounEnding reports whether a word ends like an abstract English noun.
func hasNounEnding(text string) bool {
	return slices.ContainsFunc([]string{"tion", "sion", "ment", "ness", "ility", "ance", "ship", "ure", "age", "ogy"}, func(ending string) bool {
		return len(text) > len(ending)+3 && strings.HasSuffix(singular(text), ending)
	})
}
