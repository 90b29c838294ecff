package chunk

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// maxHeading is the most bytes in a heading of plain text.
const maxHeading = 160

// The levels of the sections of plain text.
const (
	volumeLevel = 1 + iota
	partLevel
	bookLevel
	chapterLevel
	captionLevel // an unnumbered heading
	clauseLevel  // "7."; "7.1" is one deeper
)

var (
	numberedDivisions = map[string]int{
		"volume": volumeLevel, "part": partLevel, "book": bookLevel, "act": bookLevel,
		"chapter": chapterLevel, "canto": chapterLevel, "stave": chapterLevel, "scene": chapterLevel, "letter": chapterLevel,
		"chapitre": chapterLevel, "kapitel": chapterLevel, "capítulo": chapterLevel, "capitolo": chapterLevel,
	}
	chineseDivisions = map[rune]int{
		'卷': volumeLevel, '部': partLevel, '编': partLevel, '編': partLevel, '篇': bookLevel,
		'回': chapterLevel, '章': chapterLevel, '节': captionLevel, '節': captionLevel,
	}
	// namedDivisions stand outside the numbered chapters.
	namedDivisions = lex.Set(divisionNames)
	numberWords    = lex.Set(lex.Cardinals, "hundred")
	ordinalWords   = lex.Set(lex.Ordinals, "last")
	// divisionWords holds every word that can open a division.
	divisionWords = lex.Set(append(slices.Collect(maps.Keys(numberedDivisions)), divisionNames, lex.Ordinals, "last")...)
	// factWords make a line a statement rather than a label.
	factWords = lex.Set(lex.Copulas, `shall must will may cannot has have not no never only percent`)
)

const divisionNames = "prologue epilogue preface foreword afterword appendix glossary bibliography"

const chineseNumerals = "0123456789０１２３４５６７８９〇○零一二三四五六七八九十百千两廿卅"

// division is a line such as "CHAPTER 36. The Quarter-Deck." or "第一回 ...".
type division struct {
	level int    // 0 for a prologue or the like
	label string // "CHAPTER 36"
	rest  string
}

func parseDivision(s string) (division, bool) {
	if len(s) > maxHeading {
		return division{}, false
	}
	if number, ok := strings.CutPrefix(s, "第"); ok {
		rest := strings.TrimLeft(number, chineseNumerals+" ")
		level := chineseDivisions[chars.First(rest)]
		if level == 0 || len(rest) == len(number) {
			return division{}, false
		}
		rest = strings.TrimPrefix(rest[len("回"):], "分")
		ok := rest == "" || !isWordRune(chars.First(rest)) && chars.First(rest) != '，' && !strings.Contains(rest, "。")
		return division{level, s[:len(s)-len(rest)], strings.TrimSpace(rest)}, ok
	}
	word := chars.FirstWord(s)
	if len(word) < 3 || !chars.StartsUpper(word) {
		return division{}, false
	}
	d := division{level: numberedDivisions[strings.ToLower(word)]}
	rest := strings.TrimLeft(s[len(word):], " ")
	switch next := chars.FirstWord(rest); {
	case d.level > 0:
		n := divisionNumberLength(rest)
		if n == 0 {
			return d, false
		}
		rest = rest[n:]
	case ordinalWords.Has(word) && namedDivisions.Has(next), strings.EqualFold(word, "appendix") && len(next) == 1:
		rest = rest[len(next):]
	case !namedDivisions.Has(word) || next != "" && !isTitleCase(s):
		return d, false
	}
	d.label, d.rest = strings.TrimSpace(s[:len(s)-len(rest)]), strings.TrimLeft(rest, ".:—–- \t\r\n")
	// "Chapter 3 explains", "Part 2, which" and "Chapter 3.1" are not headings.
	return d, !chars.StartsLower(d.rest) && !strings.HasPrefix(rest, ",") && !hasDigit(headOf(strings.TrimPrefix(rest, "."), 1))
}

func isDivision(s string) bool {
	_, ok := parseDivision(s)
	return ok
}

// divisionNumberLength measures a leading "36", "XIV", "Twenty-One" or "the First".
func divisionNumberLength(s string) int {
	if n := skipRunes(s, 0, "0123456789"); n > 0 && n <= 4 {
		return n
	}
	word := chars.FirstWord(s)
	if lex.Roman(word) > 0 {
		return len(word)
	}
	rest := s
	if strings.EqualFold(word, "the") {
		rest = strings.TrimLeft(s[len(word):], " ")
	}
	n := 0
	for word = chars.FirstWord(rest); numberWords.Has(word) || ordinalWords.Has(word); word = chars.FirstWord(rest) {
		n = len(s) - len(rest) + len(word)
		rest = strings.TrimPrefix(s[n:], "-")
	}
	return n
}

// isTitleCase reports whether every word that a title would capitalise is capitalised.
func isTitleCase(s string) bool {
	for word := range strings.FieldsSeq(s) {
		if chars.StartsLower(word) && !linkingWords.Has(chars.FirstWord(word)) {
			return false
		}
	}
	return strings.ContainsFunc(s, unicode.IsUpper)
}

// statesFact reports whether a heading holds a figure or makes a statement.
func statesFact(s string) bool {
	return hasDigit(s) || factWords.OccursIn(s) || numberWords.OccursIn(s)
}

var contentsHeadings = []string{"contents", "table of contents", "目录", "目錄", "目 录", "目 錄", "目次"}

func isContentsHeading(s string) bool {
	return len(s) <= 24 && slices.Contains(contentsHeadings, strings.ToLower(strings.Trim(oneLine(s), ".:： ")))
}

// headingText is the title of the section that a line opens.
func headingText(s string) string {
	return strings.TrimRight(strings.Trim(oneLine(s), "#_* "), ".:; ")
}

// isCaption reports whether s has the shape of an unnumbered heading.
func isCaption(s string) bool {
	switch {
	case s == "" || len(s) > 80 || endsOpen(s) || !unicode.IsLetter(chars.First(s)):
		return false
	case isIdeograph(chars.First(s)):
		return columns(s) <= 30 && !strings.ContainsAny(s, "，。；：！？")
	case !chars.StartsUpper(s) || strings.ContainsAny(s, "!?\"“”:@=/") || strings.Contains(s, "__"):
		return false
	}
	words := strings.Count(s, " ") + 1
	return words <= 9 && isTitleCase(s) || words <= 5 && !factWords.OccursIn(s)
}

// clause is a numbered paragraph of a contract or a standard.
type clause struct {
	number  string // "7" or "7.1"; Roman and Chinese numbers as written
	caption Span   // from the number to the end of its heading; empty if it has none
	runIn   bool   // text follows the caption in the same paragraph
}

func (c clause) level() int { return clauseLevel + strings.Count(c.number, ".") }

// parseClause recognises "7. Term", "7.1 Unless ...", "Section 7. Term. This ...",
// "ARTICLE IV", "第七条 期限" and "七、期限".
func parseClause(text string, span Span) (clause, bool) {
	s := span.of(text)
	rest, labelled := s, false
	if word := chars.FirstWord(headOf(s, 10)); clauseLabels.Has(word) && chars.StartsUpper(word) {
		rest, labelled = strings.TrimLeft(s[len(word):], " "), true
	}
	n := skipRunes(headOf(rest, 12), 0, "0123456789.")
	if word := chars.FirstWord(headOf(rest, 10)); lex.Roman(word) > 0 && isAllCaps(word) && (labelled || len(word) > 1 && strings.HasPrefix(rest[len(word):], ". ")) {
		n = skipRunes(rest, len(word), ".")
	}
	c := clause{number: strings.TrimRight(rest[:n], ".")}
	if n == 0 {
		number := strings.TrimPrefix(s, "第")
		rest = strings.TrimLeft(number, chineseNumerals)
		if r := chars.First(rest); len(rest) == len(number) || r != '条' && r != '條' && r != '、' || r != '、' && number == s {
			return c, false
		}
		c.number, n = number[:len(number)-len(rest)], len("条")
	} else if !isEnumerator(c.number) || !labelled && !strings.Contains(rest[:n], ".") || n < len(rest) && isWordRune(chars.First(rest[n:])) {
		return c, false
	}
	rest = strings.TrimLeft(rest[n:], ":—–-： \t\r\n\u00A0\u3000")
	if chars.StartsLower(rest) {
		return c, false
	}
	caption := rest
	if end := strings.IndexAny(headOf(rest, 100), ".:"); end >= 0 {
		caption, c.runIn = rest[:end], end+1 < len(rest)
		if c.runIn && rest[end+1] > ' ' || isAbbreviation("", chars.LastWord(caption)) || alwaysContinue.Has(chars.LastWord(caption)) ||
			!isTitleCase(caption) && (strings.Count(oneLine(caption), " ") > 2 || rest[end] == ':') {
			return c, true
		}
		rest = rest[end+1:]
	} else {
		rest = ""
	}
	if caption == "" && labelled || len(caption) < 100 && isCaption(oneLine(caption)) {
		c.caption = Span{span.Start, span.End - len(rest)}
	}
	return c, true
}

var clauseLabels = lex.Set(`section article clause`)

// contentsLength counts the blocks, from the first, that form a table of
// contents: a "Contents" line or a run of chapter headings, then short entries
// until the first of them comes round again or running text begins.
func contentsLength(text string, blocks []block) int {
	first := 0
	if isContentsHeading(blocks[0].of(text)) {
		first = 1
	} else if !opensWithDivisions(text, blocks, 5) {
		return 0
	}
	if first == len(blocks) {
		return 0
	}
	firstKey := entryKey(blocks[first].of(text))
	end := first + 1
	for ; end < len(blocks) && isEntry(blocks[end].of(text)); end++ {
		if entryKey(blocks[end].of(text)) == firstKey {
			return end
		}
	}
	if !isEntry(blocks[first].of(text)) || end == len(blocks) && first == 0 {
		return 0
	}
	// The last entry heads the text that follows, unless it comes again.
	if end < len(blocks) && !repeatsLater(text, blocks[end-1], blocks[end:]) {
		end--
	}
	if end-first < 2 {
		return 0
	}
	return end
}

func opensWithDivisions(text string, blocks []block, n int) bool {
	return len(blocks) >= n && !slices.ContainsFunc(blocks[:n], func(b block) bool { return !isDivision(b.of(text)) })
}

func repeatsLater(text string, entry block, blocks []block) bool {
	key := entryKey(entry.of(text))
	return slices.ContainsFunc(blocks, func(b block) bool { return b.End-b.Start <= maxHeading && entryKey(b.of(text)) == key })
}

func isEntry(s string) bool {
	if isDivision(s) || strings.Contains(s, "....") {
		return true
	}
	s = s[listMarkerLength(s):]
	return len(s) <= maxHeading && !strings.Contains(s, "。") && (!endsWithStop(s) || isTitleCase(s) || strings.Count(s, " ") < 4 ||
		isAllCaps(chars.FirstWord(s)) && len(chars.FirstWord(s)) > 1)
}

// entryKey is what an entry shares with its heading: a chapter's label, or
// else its letters without the page number.
func entryKey(s string) string {
	if d, ok := parseDivision(s); ok {
		return strings.ToLower(d.label)
	}
	s, _, _ = strings.Cut(s, " (")
	return chars.Letters(s)
}

// gutenbergBody returns the range of blocks between Project Gutenberg's header
// and its licence, or all of them.
func gutenbergBody(text string, blocks []block) (start, end int) {
	end = len(blocks)
	for i, b := range blocks {
		if text[b.Start] != '*' && text[b.Start] != 'E' {
			continue
		}
		s := strings.ToUpper(strings.TrimLeft(headOf(b.of(text), 60), "* "))
		switch {
		case !strings.Contains(s, "PROJECT GUTENBERG"):
		case strings.HasPrefix(s, "START OF") && start == 0:
			start = i + 1
		case strings.HasPrefix(s, "END OF"):
			return start, i
		}
	}
	return start, end
}
