package md

import (
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/ibid-wiki/ibid/internal/display"
)

func render(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

func TestTextStaysText(t *testing.T) {
	pieces := strings.Fields("a 1 1. 1) * ** _ __ ` ``` ~~ # > - + --- = [ ] ( ) [^1] : ! < <b> &amp; &#60; \\ | $ %% http:// www. x.com a@x.com @ 字 ^")
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var b strings.Builder
		for range 1 + random.IntN(6) {
			b.WriteString(pieces[random.IntN(len(pieces))] + strings.Repeat(" ", random.IntN(2)))
		}
		text := strings.TrimSpace(b.String())
		for _, test := range []struct{ markdown, before, after string }{
			{Escape(text), "<p>", "</p>"},
			{"# " + Escape(text), "<h1>", "</h1>"},
			{Escape(text) + Link("x", "a.md", "b.md", ""), "<p>", `<a href="b.md">x</a></p>`},
			{Code(text), "<p><code>", "</code></p>"},
			{Fence("", text), "<pre><code>", "\n</code></pre>"},
			{Table([]string{text}, nil), "<table>\n<thead>\n<tr>\n<th>", "</th>\n</tr>\n</thead>\n</table>"},
		} {
			got := render(t, test.markdown)
			inner := strings.TrimSuffix(strings.TrimPrefix(got, test.before), test.after)
			if strings.Contains(inner, "<") || html.UnescapeString(inner) != text {
				t.Fatalf("%q, written as %q, renders as %q", text, test.markdown, got)
			}
		}
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Slug("Kutúzov’s Army: 1812"), "kutuzovs-army-1812"},
		{Slug("测试文档"), "测试文档"},
		{Slug("CON"), "con-page"},
		{Slug("Index"), "index-page"},
		{Relative("wiki/entities/a.md", "raw/my notes (1).md"), "../../raw/my%20notes%20%281%29.md"},
		{Relative("wiki/index.md", "wiki/topics/a.md"), "topics/a.md"},
		{strings.Join(Targets("wiki/a/b.md", `[x](c.md) \](no.md) [y](../d.md#L2) ]( [z](../e/f.md)](`), " "), "wiki/a/c.md wiki/e/f.md"},
		{display.Seconds(0) + ", " + display.Seconds(119) + ", " + display.Seconds(9000) + ", " + display.Seconds(600_000), "1 second, 119 seconds, 3 hours, 7 days"},
		{display.Count(1, "page"), "1 page"},
		{display.Count(1204, "page"), "1,204 pages"},
		{Series([]string{"A", "B", "C"}), "A, B and C"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
