package subject

import "strings"

// Strengths of a definition, which order the candidates for a page's lead.
const (
	byApposition = 5
	byInversion  = 20
	byCopula     = 25
	byStatement  = 35 // the text says outright that it is defining
	maxStrength  = 55
)

// assignRoles says how each sentence bears on the names in it.
func (f *finder) assignRoles() {
	seen := map[*name]int{}
	total := map[*name]int{}
	for _, u := range f.uses {
		total[u.name.root()]++
	}
	for i := range f.uses {
		u := &f.uses[i]
		n := u.name.root()
		if u.name.dropped {
			continue
		}
		earlier := seen[n]
		seen[n]++
		if u.len() > 0 {
			if f.isTopic(*u) {
				u.role = Topic
			}
			// In a story, a sentence long after the first mention rarely says who someone is.
			if strength := f.definitionStrength(*u, earlier); strength > 0 && (!f.isNarrative || earlier < 5 || earlier*3 < total[n]) {
				u.role, u.strength = Definition, strength
			}
		}
		if u.role == Definition {
			u.strength += 10 - min(earlier, 10)
			if n.home {
				u.strength += 10
			}
			n.defined = true
		}
	}
}

// afterName returns the first token after the name and any bracket that follows it.
func (f *finder) afterName(u use) int {
	b := f.bounds[u.sentence]
	rest := f.text[u.End:min(f.doc.Sentences[u.sentence].End, u.End+600)]
	trimmed := strings.TrimLeft(rest, " \r\n\"”'*_.!")
	if !strings.HasPrefix(trimmed, "(") {
		return u.to
	}
	depth := 0
	for at := len(rest) - len(trimmed); at < len(rest); at++ {
		switch rest[at] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				i := u.to
				for i < b.to && int(f.tokens[i].start) < u.End+at {
					i++
				}
				return i
			}
		}
	}
	return u.to
}

// leadIn returns the first token of the noun phrase that the name ends: "the old Pequod".
func (f *finder) leadIn(u use) int {
	i := u.from
	if f.follows(i, u.to) && f.is(i-1, trait|rank|classNoun) && !f.is(i-1, function) {
		i--
	}
	if i > f.bounds[u.sentence].from && f.tokens[i].before != ',' && f.isWord(i-1, "the", "a", "an") {
		i--
	}
	return i
}

// opensSentence reports whether only a conjunction or a short phrase such as "In 1991," comes before token i.
func (f *finder) opensSentence(i int, b run) bool {
	switch n := i - b.from; {
	case n == 0:
		return true
	case n == 1:
		return f.is(b.from, function) && !f.is(b.from, preposition|auxiliary|doubt|pronoun|determiner) || f.wordAt(b.from).shape == number
	case n > 8 || !f.is(b.from, preposition|backward|common) || f.is(b.from, pronoun):
		return false
	}
	return !run{b.from + 1, i}.has(f.isVerb) && (f.tokens[i].before == ',' || f.wordAt(i-1).shape == number)
}

// isTopic reports whether the name is, or heads, the grammatical subject of its sentence.
func (f *finder) isTopic(u use) bool {
	b, from, next := f.bounds[u.sentence], f.leadIn(u), f.afterName(u)
	if next >= b.to || f.tokens[u.to-1].possessive {
		return false
	}
	hasVerb := f.isVerb(next) && (f.tokens[next].before != ',' || next > u.to)
	if !f.opensSentence(from, b) {
		return hasVerb && f.tokens[from].before == ',' && f.is(b.from, preposition|doubt) && !f.is(next, speech)
	}
	if f.tokens[next].before == ',' {
		return !u.quoted && (from == b.from || f.is(next, determiner) || f.lowerAt(next) == "who")
	}
	return hasVerb || from == b.from && !strings.ContainsRune("!?:", rune(f.tokens[next].before)) || f.wordAt(next).shape == lower && f.follows(next, b.to)
}

// definitionStrength returns how surely the sentence says what the name is, or 0.
func (f *finder) definitionStrength(u use, earlier int) int {
	b := f.bounds[u.sentence]
	if f.definedAt[u.from] {
		return byStatement
	}
	if u.quoted && f.isNarrative || f.tokens[u.to-1].possessive || strings.HasSuffix(strings.TrimRight(f.text[:f.doc.Sentences[u.sentence].End], `"”`), "?") ||
		u.from-b.from > 60 || u.name.kind == Local || f.hasClass(run{b.from, u.from}, doubt) {
		return 0
	}
	from, next := f.leadIn(u), f.afterName(u)
	opens := f.opensSentence(from, b)
	if opens && u.sentence == 0 && u.name.root().home && !f.isLong() && f.hasDefiningCopula(next, b) {
		return byStatement
	}
	if f.isNarrative && (b.len() > 70 || earlier >= 5 && f.hasGenericNoun(next, b)) {
		return 0
	}
	if opens && next+2 < b.to && f.is(next, copula) && f.saysWhat(next+1, b, !f.isNarrative && (earlier < 2 || f.lowerAt(next) == "is" && !f.isLong())) {
		return byCopula
	}
	isComplete := !f.follows(u.to, b.to)
	if from > b.from+2 && f.is(from-1, copula) && isComplete && f.lowerAt(b.from) == "the" && from-b.from < 10 && f.isJobTitle(run{b.from + 1, from - 1}) {
		return byInversion
	}
	if earlier < 3 && next+1 < b.to && f.tokens[next].before == ',' && f.isApposition(u, next, opens) {
		return byApposition
	}
	return 0
}

// hasDefiningCopula reports whether "is a" or the like is the first verb from token i on.
func (f *finder) hasDefiningCopula(i int, b run) bool {
	for first := i; i+1 < b.to && i-first < 40; i++ {
		if f.is(i, copula) && (i == first || f.tokens[i].before != 0 || f.wordAt(i-1).shape != lower) {
			return f.is(i+1, determiner) && f.lowerAt(i+1) != "no" || f.lowerAt(i+1) == "one" || f.wordAt(i+1).shape >= capital
		}
		if i == first && f.tokens[i].before == 0 && f.wordAt(i).shape == lower {
			return f.definesAt(i, b.to)
		}
	}
	return false
}

// saysWhat reports whether the noun phrase at token i puts its subject in a
// class. Unless anyNoun is set, its noun must be a known one such as "mate" or "ship".
func (f *finder) saysWhat(i int, b run, anyNoun bool) bool {
	switch f.lowerAt(i) {
	case "a", "an", "the":
	case "one":
		if i+2 >= b.to || f.lowerAt(i+1) != "of" {
			return false
		}
		i += 2
	default:
		return false
	}
	if i+1 >= b.to || f.isWord(i+1, "little", "bit", "lot", "few", "same", "only", "last", "next", "very", "one", "result", "reason", "subject", "cause") {
		return false
	}
	return anyNoun || f.hasClassNoun(i+1, b.to) > 0
}

// hasClassNoun returns the token after the known noun that ends the noun phrase at token i, or 0.
func (f *finder) hasClassNoun(i, end int) int {
	for first := i; i < end && i-first < 6 && !f.is(i, function); i++ {
		if f.is(i, classNoun) && f.wordAt(i).shape == lower && !f.tokens[i].possessive &&
			(!f.follows(i+1, end) || f.is(i+1, function) || f.isVerb(i+1)) {
			return i + 1
		}
		if i > first && f.tokens[i].before != 0 && !f.is(i-1, trait|common) {
			break
		}
	}
	return 0
}

// isApposition reports whether the words after the comma at token next describe
// the name ("Starbuck, a native of Nantucket") and do not go on with a list or a clause.
func (f *finder) isApposition(u use, next int, opens bool) bool {
	b := f.bounds[u.sentence]
	from := f.leadIn(u)
	if !opens && (f.tokens[from].before == ',' || f.is(b.from, preposition) && from-b.from < 6) {
		return false
	}
	if s := f.doc.Sentences[u.sentence]; strings.Count(f.text[s.Start:min(s.End, s.Start+1000)], ";") > 1 {
		return false
	}
	article := f.lowerAt(next)
	if article != "a" && article != "an" && article != "the" {
		return false
	}
	if from > b.from && f.is(from-1, copula) && f.tokens[from].before == 0 && article != "the" && f.saysWhat(next, b, true) {
		return true // "Next was Tashtego, an Indian" brings someone in, whatever the noun
	}
	if after := f.hasClassNoun(next+1, b.to); after > 0 {
		if f.follows(after, b.to) && f.isVerb(after) {
			return false
		}
		isRelation := f.follows(after, b.to) && f.isWord(after, "of", "who")
		return article != "the" || isRelation || f.tokens[next+1].possessive
	}
	end := f.contentEnd(next+1, b.to)
	return !f.isNarrative && article != "the" && end > next+1 && !(f.follows(end, b.to) && f.is(end, auxiliary)) && f.saysWhat(next, b, true)
}

// isJobTitle reports whether r is a phrase such as "chief mate of the Pequod", with no clause in it.
func (f *finder) isJobTitle(r run) bool {
	hasClause := r.has(func(i int) bool { return f.isVerb(i) || f.is(i, function) && !f.isWord(i, "of", "the") })
	return !hasClause && f.hasClassNoun(r.from, r.to) > 0
}

// hasGenericNoun reports whether the words from token i call someone a man or a
// girl of some sort, which late in a story is a judgement and not an introduction.
func (f *finder) hasGenericNoun(i int, b run) bool {
	return run{i, min(i+8, b.to)}.has(func(i int) bool {
		return f.isWord(i, "man", "woman", "boy", "girl", "lad", "youth", "gentleman", "lady", "friend")
	})
}
