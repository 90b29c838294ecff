package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

const (
	sentenceStops = ".!?…。！？｡؟۔।"
	// closingMarks may follow a stop and still belong to its sentence.
	closingMarks = "\"'”’»)]）」』】》*_"
	openingMarks = "\"'“‘«„[*_¿¡"
	// maxAside is the most visible bytes in a bracket or quotation that is kept
	// inside the sentence around it.
	maxAside = 160
)

// splitSentences cuts one paragraph into sentences, each of which fits a chunk.
// In doubt it does not cut: half a sentence may have lost its condition.
func splitSentences(text string, within Span) []Span { return appendSentences(nil, text, within) }

func appendSentences(out []Span, text string, within Span) []Span {
	within = trimmed(text, within)
	text = text[:within.End]
	start, asideEnd := within.Start, 0
	for i := start; i < len(text); {
		if !mayPunctuate[text[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !strings.ContainsRune(sentenceStops, r) {
			if i > asideEnd && (i > start || r == '`' || r == '[' || r == '《') {
				asideEnd = max(asideEnd, endOfAside(text, i, r))
			}
			i += size
			continue
		}
		stop := scanStop(text, start, i)
		i = stop.end
		if stop.end <= asideEnd || stop.next == len(text) || !stop.endsSentence() {
			continue
		}
		out = appendFitted(out, text, Span{start, stop.end}, clauseCuts)
		start, i = stop.next, stop.next
	}
	return appendFitted(out, text, Span{start, len(text)}, clauseCuts)
}

// mayPunctuate marks the first bytes of stops and of the marks that open an aside.
var mayPunctuate = func() (table [256]bool) {
	for _, r := range sentenceStops + "([`\"“「（《" {
		table[string(r)[0]] = true
	}
	return table
}()

// endOfAside returns the offset of the mark that closes the one at i, if that
// is near, and otherwise 0.
func endOfAside(text string, i int, open rune) int {
	var closer rune
	switch open {
	case '(', '（', '「', '《', '“':
		closer = open + 1
	case '[':
		closer = ']'
	case '`':
		closer = open
	case '"':
		if i == 0 || text[i-1] > ' ' || i+1 == len(text) || text[i+1] <= ' ' {
			return 0
		}
		closer = open
	default:
		return 0
	}
	i += utf8.RuneLen(open)
	visible := 0
	for j, r := range text[i:] {
		if r == closer {
			return i + j
		}
		if r > ' ' {
			visible += utf8.RuneLen(r)
		}
		if r == open || visible > maxAside {
			break
		}
	}
	return 0
}

// stopMark is a run of stops and the text on both sides of it.
type stopMark struct {
	before string // the sentence so far
	stops  string
	closed bool   // a quote or bracket follows the stops
	end    int    // past the closing marks and footnote references
	next   int    // past the white space after end
	after  string // the paragraph from next on
}

func scanStop(text string, start, at int) stopMark {
	end := at
	for {
		end = skipRunes(text, end, sentenceStops)
		// A spaced ellipsis, which may be wrapped.
		next := skipBlanks(text, end, len(text))
		if next == len(text) || text[next] != '.' || next+1 < len(text) && isWordRune(firstRune(text[next+1:])) {
			break
		}
		end = next
	}
	m := stopMark{before: text[start:at], stops: text[at:end]}
	if m.end = skipRunes(text, end, closingMarks); m.end > end {
		// Without spaces to tell, a straight quote closes only if one is open.
		if text[end] == '"' && isIdeograph(firstRune(text[m.end:])) && strings.Count(tailOf(m.before, 2000), `"`)%2 == 0 {
			m.end = end
		}
		m.closed = strings.Trim(text[end:m.end], "*_") != ""
	}
	for n := footnoteLength(text[m.end:]); n > 0; n = footnoteLength(text[m.end:]) {
		m.end += n
	}
	m.next = skipBlanks(text, m.end, len(text))
	m.after = text[m.next:]
	return m
}

func skipRunes(text string, i int, set string) int {
	return len(text) - len(strings.TrimLeft(text[i:], set))
}

func headOf(s string, n int) string { return s[:min(n, len(s))] }

func tailOf(s string, n int) string { return s[max(0, len(s)-n):] }

// footnoteLength measures a leading "[1]", "[^a]" or "[citation needed]".
func footnoteLength(s string) int {
	if len(s) < 3 || s[0] != '[' || s[1] == '[' {
		return 0
	}
	n := strings.IndexByte(headOf(s, 40), ']') + 1
	if strings.HasPrefix(s[n:], "(") || strings.ContainsAny(s[:n], "\r\n") {
		return 0
	}
	return n
}

func (m stopMark) endsSentence() bool {
	next := firstRune(m.after)
	if strings.ContainsRune(",;:)]，；：、）", next) || isLeftover(m.after) {
		return false
	}
	if strings.ContainsAny(m.stops, "。！？｡؟۔।") {
		return true
	}
	if m.next == m.end { // "3.5", "example.com", "a?b=c"
		return isIdeograph(next) && isIdeograph(lastRune(m.before)) && strings.ContainsAny(m.stops, "!?")
	}
	switch {
	case m.before == "":
		return false
	case m.stops == ".":
		return m.periodEnds()
	case unicode.IsLower(firstRune(m.nextWord())) || next == '—' || next == '–' || next == '(':
		return false
	case !strings.ContainsAny(m.stops, "!?"): // an ellipsis
		return m.closed || m.startsAfresh()
	case m.closed:
		return !m.attributionFollows()
	}
	// "Oh!" and "Yahoo!" stay with what follows.
	severalWords := strings.ContainsFunc(m.before, isBlankRune)
	return m.stops != "!" || severalWords && (unicode.IsLower(firstRune(trailingWord(m.before))) || m.startsAfresh())
}

// isLeftover reports whether the rest of a paragraph is only stray marks or a tag.
func isLeftover(s string) bool {
	if len(s) > 16 || s[0] >= utf8.RuneSelf {
		return false
	}
	return !strings.Contains(s, "\n") && (!hasWord(s) || s[0] == '<' && strings.IndexByte(s, '>') == len(s)-1)
}

func (m stopMark) nextWord() string { return leadingWord(strings.TrimLeft(m.after, openingMarks)) }

// startsAfresh reports whether the next word is one that is capitalised only
// at the start of a sentence.
func (m stopMark) startsAfresh() bool {
	rest := strings.TrimLeft(m.after, openingMarks)
	word := leadingWord(rest)
	return sentenceOpeners.Has(word) && unicode.IsUpper(firstRune(word)) &&
		!strings.HasPrefix(rest[len(word):], ".") && (len(word) == 1 || !isAllCaps(word))
}

// attributionFollows recognises the "Pierre asked" after “Who is it?”.
func (m stopMark) attributionFollows() bool {
	rest := m.after
	for i := range 4 {
		word := leadingWord(rest)
		if word == "" || i == 0 && word != "I" && sentenceOpeners.Has(word) {
			return false
		}
		if unicode.IsLower(firstRune(word)) {
			return speechVerbs.Has(word)
		}
		rest = rest[skipBlanks(rest, len(word), len(rest)):]
	}
	return false
}

func (m stopMark) periodEnds() bool {
	if isBlankRune(lastRune(m.before)) { // tokenised text: "music . It"
		return !strings.HasPrefix(m.after, "''")
	}
	word, next := trailingWord(m.before), m.nextWord()
	lead := m.before[:len(m.before)-len(word)]
	lower := unicode.IsLower(firstRune(next)) && !strings.ContainsFunc(next, unicode.IsUpper)
	if last := lastRune(lead); unicode.IsDigit(last) || (last == '\'' || last == '’') && word == "s" {
		word = "" // "1st", "1990s", "Ahab's"
	}
	switch {
	case m.closed:
		return !lower && !strings.HasPrefix(m.after, "—") && (!isAbbreviation(lead, word) || m.after[0] != '(')
	case isEnumerator(m.before), m.after[0] == '(' && lex.Roman(word) > 0 && len(word) > 1:
		return false
	case alwaysContinue.Has(word) && (unicode.IsUpper(firstRune(word)) || lowerCaseContinue.Has(word)):
		return (word == "St" || word == "Dr") && m.startsAfresh()
	case strings.HasSuffix(m.before, "e.g") || strings.HasSuffix(m.before, "i.e"):
		return false
	case beforeNumber.Has(word) && (hasDigit(headOf(m.after, 2)) || lex.Roman(next) > 0 && next != "I" || next == "" || lower):
		return false
	case isAbbreviation(lead, word):
		return m.startsAfresh() || !lower && next != "" && (word == "etc" || len(next) > 1 && isLetterLabel(lead, word))
	case lower: // only after a long word, or from a writer who uses no capitals
		return len(word) >= 8 || len(word) >= 3 && unicode.IsLower(firstRune(m.before))
	}
	return true
}
