package pdf

import (
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/chunk/internal/extract/flow"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

type section struct {
	level int
	title string
}

// bookmark is an entry of the outline.
type bookmark struct {
	section
	page int
	top  float64 // the height on the page that it leads to, or +Inf
}

// Headings that the outline does not name rank below all that it does.
const (
	firstTypeLevel = maxDepth + 1
	apparatusLevel = 1000
)

var chapterLabel = lazy.Regexp(`^(\pL{3,12}\.? (\d{1,3}|[IVXLC]{1,7}|[A-Z])[.:]?|第 ?[\d一二三四五六七八九十百]+ ?\pL{1,2}|\d{1,3})$`)

// placeOutline attaches each bookmark to the lines that print its title or,
// failing that, to the place it leads to. It reports whether any was placed.
func placeOutline(pages [][]line, outline []bookmark) (placed bool) {
	const maxPerPage = 200
	perPage := map[int]int{}
	for _, mark := range outline {
		for mark.page < len(pages) && len(pages[mark.page]) == 0 {
			mark.page, mark.top = mark.page+1, math.Inf(1)
		}
		if perPage[mark.page]++; mark.page >= len(pages) || perPage[mark.page] > maxPerPage {
			continue
		}
		page := pages[mark.page]
		start, end := findTitle(page, mark)
		if start == end {
			start = max(0, slices.IndexFunc(page, func(l line) bool { return l.y <= mark.top+1 }))
		} else {
			if start == 1 && !page[0].heading && chapterLabel().MatchString(page[0].text) {
				start--
			}
			for i := start; i < end; i++ {
				page[i].heading = true
			}
			// The page usually adds the number that the outline leaves out.
			if printed := joinLines(page[start:end]); len(printed) > len(mark.title) {
				mark.title = printed
			}
		}
		page[start].opens, placed = append(page[start].opens, mark.section), true
	}
	return placed
}

// findTitle returns the run of up to three lines that spells a bookmark's
// title, after a label at most. Of several, it takes the nearest.
func findTitle(page []line, mark bookmark) (start, end int) {
	want, nearest := chars.Letters(mark.title), math.Inf(1)
	for i := 0; i < len(page) && want != ""; i++ {
		got := ""
		for j := i; j < min(i+3, len(page)) && !page[j].heading && len(page[j].text) < 2*len(mark.title)+40; j++ {
			got += chars.Letters(page[j].text)
			label, ok := strings.CutSuffix(got, want)
			ok = ok && isLabel(label, page[i].text)
			distance := math.Abs(min(mark.top, 1e4) - page[i].y)
			if ok && chars.Letters(page[i].text) != "" && distance < nearest {
				start, end, nearest = i, j+1, distance
			}
			if ok {
				break
			}
		}
	}
	return start, end
}

// isLabel reports whether the letters that a line has before a title only number it: "A.", "Chapter 3".
func isLabel(extra, text string) bool {
	fields := strings.Fields(text)
	return extra == "" || len(extra) == 1 && chars.Letters(fields[0]) == extra ||
		len(fields) >= 2 && chars.Letters(fields[0]+fields[1]) == extra && chapterLabel().MatchString(fields[0]+" "+fields[1])
}

func joinLines(lines []line) string {
	text := ""
	for _, l := range lines {
		text += flow.Joint(text, l.text) + l.text
	}
	return text
}

// findHeadings turns short paragraphs in larger type into headings, ranked by
// size. In a file without an outline, bold type counts too.
func findHeadings(blocks []block, body style, outlined bool) []block {
	var out []block
	for _, b := range blocks {
		first := b.lines[0]
		larger := first.size >= 1.15*body.size
		bolder := !outlined && body.face != bold && first.size >= 0.95*body.size && first.face == bold && b.last().face == bold
		if b.kind != flow.Paragraph || first.opens != nil || len(b.lines) > 3 || !larger && !bolder || !readsAsTitle(joinLines(b.lines)) {
			out = append(out, b)
			continue
		}
		b.kind = flow.Heading
		if n := len(out) - 1; n >= 0 && out[n].kind == flow.Heading && out[n].last().page == first.page &&
			out[n].lines[0].opens[0].level >= firstTypeLevel && chapterLabel().MatchString(joinLines(out[n].lines)) {
			b.lines, out = append(out[n].lines, b.lines...), out[:n]
		}
		title := joinLines(b.lines)
		number, _, _ := strings.Cut(title, " ")
		depth := min(strings.Count(strings.TrimRight(number, "."), "."), 3)
		b.lines[0].opens = []section{{firstTypeLevel + 4*max(0, 100-int(math.Round(first.size))) + depth, title}}
		out = append(out, b)
	}
	return out
}

func readsAsTitle(s string) bool {
	spelled := len(chars.Letters(s))
	return len(s) <= 160 && spelled >= 3 && spelled*2 >= len(s) && !chars.StartsLower(s) && !isEntry(s) && !isBullet(s) &&
		!chars.HasSuffix(s, ".", ",", "。")
}

// apparatusTitle names a page that is mostly references to other pages, or returns "".
func apparatusTitle(page []line, pageCount int) string {
	dotted, indexed := 0, 0
	for _, l := range page {
		_, last, _ := strings.Cut(l.text[max(0, strings.LastIndex(l.text, ", ")):], ", ")
		last, _, _ = strings.Cut(strings.ReplaceAll(last, "–", "-"), "-")
		if isEntry(l.text) {
			if n, _ := pageNumber(l.text[strings.LastIndexAny(l.text, ". ")+1:]); n <= pageCount {
				dotted++
			}
		} else if n, ok := pageNumber(last); ok && n <= pageCount {
			indexed++
		}
	}
	switch {
	case dotted >= 4 && dotted*2 >= len(page):
		return "Contents"
	case indexed >= 10 && indexed*2 >= len(page):
		return "Index"
	}
	return ""
}
