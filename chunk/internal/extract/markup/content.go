package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// fewLinks is the number of links below which a page has no site around it.
const fewLinks = 3

// mainContent takes a page at its word where it marks its content, and otherwise
// goes by the article that readability found, which may be nil.
func mainContent(root, article *html.Node) *html.Node {
	var mains []*html.Node
	links := 0
	for n := range root.Descendants() {
		if isElement(n, "main") || attr(n, "role") == "main" {
			mains = append(mains, n)
		}
		if href := attr(n, "href"); isElement(n, "a") && href != "" && href[0] != '#' {
			links++
		}
	}
	if len(mains) == 1 && textOf(mains[0]) != "" {
		return mains[0]
	}
	if article == nil || links < fewLinks {
		return root
	}
	// The library also drops headings, listings and tables from inside an
	// article. So its choice only locates the content, in the page as it was.
	s := survey{chosen: map[string]bool{}, of: map[*html.Node]tally{}}
	for n := range article.Descendants() {
		if n.Type == html.TextNode {
			s.chosen[strings.TrimSpace(n.Data)] = true
		}
	}
	all := s.count(root, false)
	if all.chosen == 0 {
		return root
	}
	content := root
	for n := range root.Descendants() {
		if s.of[n].chosen == all.chosen && isElement(n, "body", "div", "article", "section", "td") {
			content = n
		}
	}
	// Of a long document or a list of articles it chooses one part. Then only menus go.
	partial := all.chosen*2 < all.plain
	if partial {
		content = root
	}
	prune(content, func(n *html.Node) bool {
		t := s.of[n]
		if t.chosen > 0 || t.hasChosenLink || !isElement(n, "div", "section", "header", "ul", "ol", "table", "form", "button") {
			return false
		}
		return t.linked > t.plain || !partial && !t.structured && !isElement(n.Parent, "td", "th", "li", "pre")
	})
	return content
}

// tally is the length of the text inside a node.
type tally struct {
	plain, linked int
	chosen        int // of the plain text, what the article has too
	hasChosenLink bool
	structured    bool // it holds a heading, listing, list or table
}

type survey struct {
	chosen map[string]bool
	of     map[*html.Node]tally
}

func (s survey) count(n *html.Node, inLink bool) (t tally) {
	if text := strings.TrimSpace(n.Data); n.Type == html.TextNode && inLink {
		t.linked, t.hasChosenLink = len(text), len(text) > 3 && s.chosen[text]
	} else if n.Type == html.TextNode {
		if t.plain = len(text); s.chosen[text] && len(text) > 3 { // shorter ones, such as "|", recur in menus
			t.chosen = t.plain
		}
	}
	t.structured = headingLevel(n) > 0 || isElement(n, "pre", "td", "li")
	for child := range n.ChildNodes() {
		c := s.count(child, inLink || isElement(n, "a") && attr(n, "href") != "")
		t = tally{t.plain + c.plain, t.linked + c.linked, t.chosen + c.chosen, t.hasChosenLink || c.hasChosenLink, t.structured || c.structured}
	}
	s.of[n] = t
	return t
}

func isSiteFurniture(n *html.Node) bool {
	if isElement(n, "nav") || slices.Contains([]string{"navigation", "banner", "contentinfo", "complementary", "search", "dialog"}, attr(n, "role")) {
		return true
	}
	if isElement(n, "a") && strings.HasPrefix(attr(n, "href"), "#") { // a heading's link to itself
		return slices.Contains([]string{"¶", "#", "🔗"}, textOf(n))
	}
	if !isElement(n, "footer", "aside") {
		return false
	}
	for outer := range n.Ancestors() {
		if isElement(outer, "main", "article", "section", "blockquote", "figure") {
			return false
		}
	}
	return !strings.Contains(attr(n, "class")+attr(n, "role"), "note")
}
