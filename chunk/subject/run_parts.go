package subject

import "strings"

// connector returns how many lower-case words at i join two parts of a name.
func (s *scanner) connector(i, end int) int {
	if !s.follows(i, end) || s.is(i-1, function|calendar) && (s.lowerAt(i-1) != "i" || s.tokens[i-1].opening) {
		return 0
	}
	n := 0
	switch text := s.lowerAt(i); {
	case text == "of", text == "for" && s.is(i-1, head):
		if n = 1; s.follows(i+1, end) && s.wordAt(i+1).text == "the" {
			n = 2
		}
	case text == "the" && s.capitalAt(i+1, end) && s.is(i+1, common) && !s.tokens[i-1].opening:
		n = 1
	case s.is(i, particle) && !s.is(i, common) && text != "do" && text != "upon":
		if n = 1; s.follows(i+1, end) && s.wordAt(i+1).shape == lower && s.is(i+1, particle) {
			n = 2
		}
	}
	if n == 0 || !s.capitalAt(i+n, end) || s.is(i+n, calendar) || s.lowerAt(i+n) == "i" {
		return 0
	}
	if s.lowerAt(i) == "of" && !s.is(i-1, head|rank) && s.tokens[i+n].possessive {
		return 0
	}
	return n
}

// isModelNumber reports whether token i is the number in "Apollo 11", and not a quantity or a date.
func (s *scanner) isModelNumber(i, end int) bool {
	w := s.wordAt(i)
	if !s.follows(i, end) || w.shape != number || len(w.text) > 3 || !isDigit(w.text[len(w.text)-1]) || s.is(i-1, function|calendar|common) {
		return false
	}
	rest := s.text[s.tokens[i].end:]
	if strings.HasPrefix(rest, "%") || i+1 < end && s.wordAt(i+1).shape == number {
		return false
	}
	return !s.follows(i+1, end) || s.isVerb(i+1) || s.is(i+1, function) && !s.is(i+1, calendar)
}

// quotedTitle reads a work's title in quotation marks, such as "Bread, Love and Dreams", that starts at token i.
func (s *scanner) quotedTitle(i int, sentence run) (run, bool) {
	if s.tokens[i].before != '"' || i == sentence.from || s.isNarrative {
		return run{}, false
	}
	for end := i + 1; end <= sentence.to && end-i <= maxRun; end++ {
		w := s.wordAt(end - 1)
		if w.shape == lower && w.class&(preposition|determiner|particle) == 0 && w.text != "and" && w.text != "or" && w.text != "as" {
			break
		}
		if hasAnyPrefix(strings.TrimLeft(s.text[s.tokens[end-1].end:], ",.!?"), `"`, "”") {
			if end-i > 2 && s.lowerAt(i) == "the" {
				i++
			}
			return run{i, end}, end-i > 1 && w.shape != lower && s.lowerAt(i) != "the"
		}
		if end < sentence.to && s.tokens[end].before == '"' {
			break
		}
	}
	return run{}, false
}

// isNickname reports whether token i is the middle of `Leonard "Len" Worley`.
func (s *scanner) isNickname(i, end int) bool {
	return i+1 < end && !s.is(i-1, function) && s.wordAt(i).shape >= capital && s.wordAt(i+1).shape >= capital &&
		s.tokens[i].before == '"' && s.tokens[i+1].before == '"' &&
		strings.Trim(s.text[s.tokens[i-1].end:s.tokens[i].start]+s.text[s.tokens[i].end:s.tokens[i+1].start], " \r\n\"“”") == ""
}

// peerage returns how many tokens from i on, after a comma, add a title to a
// name, as in "Henry Herbert, 17th Earl of Pembroke".
func (s *scanner) peerage(i, end int) int {
	if s.tokens[i].before != ',' || s.isNarrative || s.is(i-1, function|calendar) || s.tokens[i-1].opening && s.is(i-1, common) {
		return 0
	}
	title := i
	if s.wordAt(i).shape == number && len(s.wordAt(i).text) > 2 && s.follows(i+1, end) {
		title++
	}
	if s.wordAt(title).shape != capital || !s.is(title, rank) || s.is(title, office) || !s.follows(title+1, end) ||
		title == i && s.lowerAt(title+1) != "of" {
		return 0
	}
	return title - i + 1
}

// isPronounI tells the "I" of "told Ahab I would" from that of "Konrad I was".
func (s *scanner) isPronounI(i, end int) bool {
	if !s.follows(i+1, end) || s.is(i+1, preposition) || s.is(i-1, head) {
		return false
	}
	return s.isNarrative || !s.is(i+1, copula) && s.lowerAt(i+1) != "and"
}
