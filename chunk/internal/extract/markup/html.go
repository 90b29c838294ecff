// Package markup reads web pages, and EPUB books, which are made of them. It fetches nothing that
// they link to, and opens no file.
package markup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/flow"
)

const (
	maxPageBytes = 64 << 20
	// The readability library's time grows with the square of a page's depth and size.
	maxScoredWork = 400_000
)

// DeclaredEncoding names the encoding that a page declares, or "" if it declares none or is UTF-8.
func DeclaredEncoding(data []byte) string {
	if utf8.Valid(data) || !bytes.Contains(bytes.ToLower(data[:min(len(data), 1024)]), []byte("charset")) {
		return ""
	}
	_, name, _ := charset.DetermineEncoding(data, "")
	return name
}

var selfClosed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(a|title|script|style|span|div|p|i|b|em|textarea|iframe|section|audio|video|object|h[1-6])(\s[^<>]*)?/>`)
})

func parse(source string, xhtml bool) (*html.Node, error) {
	if len(source) > maxPageBytes {
		return nil, fmt.Errorf("the page is larger than the limit of %d MB; split it", maxPageBytes>>20)
	}
	if source = strings.TrimPrefix(source, "\uFEFF"); xhtml || strings.HasPrefix(source, "<?xml") {
		// To an HTML parser <title/> is left open, and swallows the page.
		source = selfClosed().ReplaceAllString(source, "<$1$2></$1>")
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("the page is nested too deeply (%w); save it as text or PDF", err)
	}
	return root, nil
}

// ReadHTML extracts the main content of a page.
func ReadHTML(source string) (*flow.Text, error) {
	root, err := parse(source, false)
	if err != nil {
		return nil, err
	}
	prune(root, isSiteFurniture)
	clearStruck(root)
	var article readability.Article
	if isCheapToScore(root) {
		// A page that the library cannot score is read whole.
		article, _ = readability.FromDocument(root, nil)
	}
	prune(root, isInvisible)
	heading := flow.Title(textOf(first(root, "h1")))
	var w walker
	w.blocks(mainContent(root, article.Node))
	text := w.out.Text()
	if len(text.Blocks) == 0 {
		return nil, errors.New("the page has no text; if scripts draw it, print it to PDF from a browser and add that")
	}
	title := cmp.Or(flow.Title(article.Title()), flow.Title(textOf(first(root, "title"))))
	if title == "" || len(heading)*3 > len(title) && strings.Contains(title, heading) {
		title = heading
	}
	text.Title = title
	if published, err := article.PublishedTime(); err == nil {
		text.Date = flow.Date(published.Format(time.DateOnly))
	}
	return text, nil
}

// PlainText returns all the visible text of a page that has no site around it.
func PlainText(source string) (string, error) {
	root, err := parse(source, false)
	if err != nil {
		return "", err
	}
	prune(root, isInvisible)
	clearStruck(root)
	var w walker
	w.blocks(root)
	return w.out.Text().Body, nil
}

func isCheapToScore(root *html.Node) bool {
	work := 0
	for n := range root.Descendants() {
		depth := 0
		for range n.Ancestors() {
			depth++
		}
		if work += depth * (1 + len(n.Data)/1000); work > maxScoredWork || depth > 64 {
			return false
		}
	}
	return true
}
