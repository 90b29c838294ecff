package page

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

var (
	navigation = lazy.Regexp(`(?m)^Up: \[.*$`)
	footnotes  = lazy.Regexp(`(?m)^\[\^\w+\]: .*$|\[\^\w+\]`)
)

// ArticleIn returns the part of a page's text that is its article. Any other markdown comes back whole.
func ArticleIn(markdown string) string {
	text, _, signed := strings.Cut(prose.Lines(markdown), "\n\n"+Signature)
	if !signed {
		return markdown
	}
	return navigation().ReplaceAllString(text, "")
}

// SameAround reports whether two texts of a page have the same title, and the same words after their articles.
func SameAround(a, b string) bool {
	around := func(text string) string {
		title, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		_, after, _ := strings.Cut(text, "\n\n"+Signature)
		return strings.Join(strings.Fields(title+footnotes().ReplaceAllString(after, "")), " ")
	}
	return around(a) == around(b)
}
