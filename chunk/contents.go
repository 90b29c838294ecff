package chunk

import (
	"strings"
	"unicode"
)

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
	for _, b := range blocks[:min(n, len(blocks))] {
		if _, ok := parseDivision(b.of(text)); !ok {
			return false
		}
	}
	return len(blocks) >= n
}

func repeatsLater(text string, entry block, blocks []block) bool {
	key := entryKey(entry.of(text))
	for _, b := range blocks {
		if b.End-b.Start <= maxHeading && entryKey(b.of(text)) == key {
			return true
		}
	}
	return false
}

func isEntry(s string) bool {
	if _, ok := parseDivision(s); ok || strings.Contains(s, "....") {
		return true
	}
	s = s[listMarkerLength(s):]
	return len(s) <= maxHeading && !strings.Contains(s, "。") && (!endsWithStop(s) || isTitleCase(s) || strings.Count(s, " ") < 4 ||
		isAllCaps(leadingWord(s)) && len(leadingWord(s)) > 1)
}

// entryKey is what an entry shares with its heading: a chapter's label, or
// else its letters without the page number.
func entryKey(s string) string {
	if d, ok := parseDivision(s); ok {
		return strings.ToLower(d.label)
	}
	s, _, _ = strings.Cut(s, " (")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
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
