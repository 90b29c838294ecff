package pdf

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/flow"
)

// An edgeKey is a key under which lines at the edges of pages are counted: one that
// many pages share marks a running head or foot.
type edgeKey struct {
	height int
	text   string // empty for a page number
	offset int    // a page number less the page's index
}

// dropRunningHeads removes running heads, running feet and page numbers. Such a
// line stands apart at the top or bottom, and either its text recurs at that
// height or it holds a number that rises with the page. A figure that merely
// stands in the same place on each page does neither, and stays.
func dropRunningHeads(pages [][]line, body style) {
	edges := make([][]int, len(pages))
	seen := map[edgeKey]int{}
	for p, page := range pages {
		edges[p] = edgeLines(page, body)
		onPage := map[edgeKey]bool{}
		for _, i := range edges[p] {
			for _, s := range edgeKeys(page[i]) {
				onPage[s] = true
			}
		}
		for s := range onPage {
			seen[s]++
		}
	}
	recurs := func(l line) bool {
		return slices.ContainsFunc(edgeKeys(l), func(s edgeKey) bool { return seen[s] >= 2 })
	}
	used, recurring := map[int]int{}, map[int]int{}
	for p, page := range pages {
		for _, i := range edges[p] {
			if used[height(page[i])]++; recurs(page[i]) {
				recurring[height(page[i])]++
			}
		}
	}
	stated := map[string]bool{}
	for p, page := range pages {
		for _, i := range edges[p] {
			l, h := page[i], height(page[i])
			common := recurring[h]*4 >= len(pages) && recurring[h]*2 > used[h]
			// The head of a one-page chapter never recurs, but stands where the others do.
			reserved := recurring[h] >= 8 && recurring[h]*5 >= used[h]*4
			if (flow.EndsSentence(l.text) || strings.ContainsAny(l.text, "%$€£¥")) && !stated[l.text] && (!recurs(l) || seen[edgeKeys(l)[0]] >= 2) {
				stated[l.text] = true // "Prices exclude 20% VAT." is kept once
				continue
			}
			number, lone := pageNumber(strings.Trim(l.text, "-–— "))
			if common && (reserved || recurs(l)) || lone && (recurs(l) || number == p+1) {
				page[i].text = ""
			}
		}
		pages[p] = slices.DeleteFunc(page, func(l line) bool { return l.text == "" })
	}
}

func height(l line) int { return int(math.Round(l.y / 3)) }

// edgeLines returns the lines in the top and bottom two rows of a page that a gap parts from the rest.
func edgeLines(page []line, body style) []int {
	order := make([]int, len(page))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(math.Round(page[b].y - page[a].y)) })
	var edge []int
	for range 2 {
		apart, rows := 0, 1
		for n := 1; n < len(order) && n <= 6 && rows <= 2; n++ {
			gap := math.Abs(page[order[n]].y - page[order[n-1]].y)
			if gap > 1.4*body.leading*body.size {
				apart = n
			}
			if gap > body.size/2 {
				rows++
			}
		}
		if len(order) == 1 && len(page[0].text) < 20 {
			apart = 1
		}
		for _, i := range order[:apart] {
			if page[i].size <= 1.15*body.size && !slices.Contains(edge, i) {
				edge = append(edge, i)
			}
		}
		slices.Reverse(order)
	}
	return edge
}

func edgeKeys(l line) []edgeKey {
	found := []edgeKey{{height: height(l), text: l.text}}
	fields := strings.FieldsFunc(l.text, func(r rune) bool { return r > unicode.MaxLatin1 || strings.ContainsRune(" /|-", r) })
	for i, field := range fields {
		n, ok := pageNumber(field)
		if !ok || len(fields) > 30 {
			continue
		}
		// Beside a changing head, a page number is set off at one end. Inside a phrase, the phrase must recur.
		s := edgeKey{height: height(l), offset: n - l.page}
		if first, last := l.cells[0].text, l.cells[len(l.cells)-1].text; first != field && last != field {
			s.text = strings.Join(fields[:i], " ") + "\n" + strings.Join(fields[i+1:], " ")
		}
		found = append(found, s)
	}
	return found
}

// pageNumber reads digits, or the small Roman numerals of front matter.
func pageNumber(s string) (int, bool) {
	if n, err := strconv.Atoi(s); err == nil {
		return n, true
	}
	s = strings.ToLower(s)
	units := strings.TrimLeft(s, "x")
	n := slices.Index([]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}, units)
	return n + 10*(len(s)-len(units)), s != "" && n >= 0
}
