package subject

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// maxRun is the most words in a name; a longer run is a heading or a list.
const maxRun = 10

// run is the tokens from, up to but not including to.
type run struct{ from, to int }

func (r run) len() int { return r.to - r.from }

// has reports whether any token of r passes the test.
func (r run) has(test func(i int) bool) bool {
	for i := r.from; i < r.to; i++ {
		if test(i) {
			return true
		}
	}
	return false
}

// Names returns the capitalised runs of a question or a sentence that may be
// names, in order, with no document to confirm them.
func Names(text string) []chunk.Span {
	s := newScanner(text)
	s.scan(chunk.Span{End: len(text)})
	var spans []chunk.Span
	for _, r := range s.appendRuns(nil, run{0, len(s.tokens)}) {
		spans = append(spans, s.span(r.from, r.to))
	}
	return spans
}

// appendRuns appends the runs of one sentence that may be names.
func (s *scanner) appendRuns(runs []run, sentence run) []run {
	for i := sentence.from; i < sentence.to; {
		if s.wordAt(i).shape < capital {
			i++
			continue
		}
		if r, ok := s.quotedTitle(i, sentence); ok {
			runs, i = append(runs, r), r.to
			continue
		}
		r := run{i, s.runEnd(i, sentence.to)}
		i = r.to
		if r = s.trim(r, sentence); s.mayBeName(r) {
			runs = append(runs, r)
		}
	}
	return runs
}

func (s *scanner) capitalAt(i, end int) bool {
	return s.follows(i, end) && s.wordAt(i).shape >= capital
}

// runEnd returns the end of the run that starts at the capitalised token i.
func (s *scanner) runEnd(i, end int) int {
	for i++; i < end; {
		previous := s.wordAt(i - 1)
		switch {
		case s.tokens[i-1].possessive && !(s.capitalAt(i, end) && s.is(i, head)):
			return i
		case s.capitalAt(i, end):
			if s.is(i, calendar) && s.follows(i+1, end) && s.wordAt(i+1).shape == number ||
				s.lowerAt(i) == "i" && s.isPronounI(i, end) ||
				previous.class&corporate != 0 && !s.is(i, corporate|head) {
				return i
			}
			i++
		case s.wordAt(i).shape >= capital && (s.tokens[i].before == '&' || s.tokens[i].before == ',' && s.is(i, corporate)):
			i++
		case s.peerage(i, end) > 0:
			i += s.peerage(i, end)
		case s.isNickname(i, end):
			i += 2
		case s.tokens[i].before == '-' && s.wordAt(i).shape >= capital && s.text[s.tokens[i-1].end:s.tokens[i].start] == "- ":
			i++
		case s.isModelNumber(i, end):
			return i + 1
		default:
			n := s.connector(i, end)
			if n == 0 {
				return i
			}
			i += n + 1
		}
	}
	return end
}

// isVerb reports whether token i looks like a finite verb.
func (s *scanner) isVerb(i int) bool {
	w := s.wordAt(i)
	return w.shape == lower && (w.class&(auxiliary|speech|verb) != 0 || len(w.text) > 4 && strings.HasSuffix(w.text, "ed"))
}

// trim drops the words that have their capital only because they open a sentence.
func (s *scanner) trim(r, sentence run) run {
	if s.tokens[r.from].opening && s.isOrdinaryOpener(r, sentence) || s.lowerAt(r.from) == "i" {
		for r.from++; r.len() > 0 && s.wordAt(r.from).shape < capital; {
			r.from++
		}
	}
	if r.len() > 1 && s.lowerAt(r.from) == "the" && s.wordAt(r.from+1).shape >= capital {
		r.from++
	}
	// "U.S. President Gerald Ford" and "King Henry VIII" go by what follows the office.
	for i := r.from; i+2 < r.to && s.wordAt(i).shape >= capital; i++ {
		if s.capitalAt(i+1, r.to) && s.capitalAt(i+2, r.to) && !s.is(i+1, rank|office|common|demonym) && !s.is(r.to-1, head|corporate) &&
			(s.is(i, office) || s.is(i, rank) && isNumeral(s.wordAt(i+2).text)) {
			return run{i + 1, r.to}
		}
	}
	return r
}

// isOrdinaryOpener reports whether the first word of r, which opens a sentence, is no part of a name.
func (s *scanner) isOrdinaryOpener(r, sentence run) bool {
	w, base := s.wordAt(r.from), s.baseAt(r.from)
	joined := r.len() > 1 && s.wordAt(r.from+1).shape >= capital
	switch {
	case w.class&function != 0:
		// "Will Smith" and "May Sinclair", but not "Will Alder pay?"
		isQuestion := strings.HasPrefix(s.text[s.tokens[sentence.to-1].end:], "?")
		return !(joined && !isQuestion && (base.text == "will" || base.text == "may")) && !(w.shape == capitals && base.asLower == 0 && r.len() == 1)
	case w.class&imperative != 0 && base.asCapital == 0:
		return true
	case w.class&(honorific|rank|head) != 0 && r.len() > 1, w.shape == capitals,
		base.asCapital > base.asLower, joined && base.asCapital > 0 && base.asLower < 8*base.asCapital:
		return false
	case joined:
		isKnown := s.baseAt(r.from+1).asCapital > 2
		return base.asLower > 2 || base.asLower > 0 && isKnown || isInflected(base.text) && (isKnown || r.len() > 2 || strings.HasSuffix(base.text, "ly"))
	}
	return base.asLower > 0 || w.class&common != 0 || isInflected(base.text)
}

// isInflected reports whether a word ends like an English adverb or participle.
func isInflected(text string) bool {
	n := len(text)
	return n > 5 && (text[n-2:] == "ly" && text[n-3] != 'i' || text[n-2:] == "ed" || text[n-3:] == "ing")
}

// mayBeName rules out dates, demonyms, bare titles, numbered parts and shouting.
func (s *scanner) mayBeName(r run) bool {
	if r.len() <= 0 || r.len() > maxRun {
		return false
	}
	first := s.wordAt(r.from)
	if first.class&label != 0 && (r.len() == 1 || !s.capitalAt(r.from+1, r.to) || s.is(r.from+1, common) || isNumeral(s.wordAt(r.from+1).text)) {
		return false
	}
	if r.len() == 2 && s.is(r.from, common) && s.is(r.from+1, demonym) || r.len() > 1 && s.isShoutedRun(r) {
		return false
	}
	for i := r.from; i < r.to; i++ {
		w, base := s.wordAt(i), s.baseAt(i)
		switch {
		case w.shape < capital, w.class&initialism != 0, len(w.text) == 1, isNumeral(w.text) && r.len() == 1:
		case w.shape == capitals && r.len() == 1:
			isShouted := base.asLower > 0 && len(w.text) > 3 || w.class&(calendar|common|honorific|rank|corporate) != 0
			return !isShouted && (w.class&function == 0 || w.text == "US" || w.text == "WHO")
		case r.len() == 1 && w.class&change != 0:
		case r.len() == 1 && strings.HasSuffix(w.text, "ed") && strings.HasPrefix(s.text[s.tokens[i].end:], " by "):
		case r.len() == 1 && base.text != singular(base.text) && classOf(singular(base.text))&rank != 0:
		case w.class&(function|calendar|demonym|honorific|rank|corporate|abbreviation) == 0:
			isRole := w.class&legal != 0 && s.follows(i, r.to) && s.is(i-1, determiner)
			return isRole || r.len() > 1 || w.class&(head|common) == 0 || base.asLower == 0 && base.asCapital > 2
		case w.class&rank != 0 && r.len() > 2:
			return true
		}
	}
	return false
}

// isNumeral leaves out Roman numerals with a C, which are nearly always acronyms: ICC, VC.
func isNumeral(text string) bool {
	return len(text) == 1 || text < "a" && lex.Roman(text) > 0 && !strings.Contains(text, "C")
}

// isShoutedRun reports whether r is ordinary words set in capitals, as in "IN WITNESS WHEREOF".
func (s *scanner) isShoutedRun(r run) bool {
	ordinary := 0
	for i := r.from; i < r.to; i++ {
		w := s.wordAt(i)
		if w.shape != capitals && len(w.text) > 1 || w.class&corporate != 0 {
			return false
		}
		if w.class&(function|paperwork) != 0 || s.baseAt(i).asLower > 0 && s.baseAt(i).asCapital == 0 {
			ordinary++
		}
	}
	return ordinary*2 >= r.len()
}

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
	if !s.follows(i, end) || w.shape != number || len(w.text) > 3 || !chars.IsDigit(w.text[len(w.text)-1]) || s.is(i-1, function|calendar|common) {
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
		if chars.HasPrefix(strings.TrimLeft(s.text[s.tokens[end-1].end:], ",.!?"), `"`, "”") {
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
