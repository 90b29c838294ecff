package lint

import (
	"strings"
	"testing"
)

func TestLinks(t *testing.T) {
	for content, want := range map[string]string{
		"[a](b.md#top) ![c](../img/c%20d.png)":                         "wiki/entities/b.md wiki/img/c d.png",
		"Text.[^1]\n\n[^1]: “Quote” [a.md:3](../../raw/a.md#L3)":       "raw/a.md",
		"[a](https://example.com/a) [b](#top) [c](/c) [d](../../../d)": "",
		"`[a](b.md)` \\[a\\](b.md)\n\n```\n[a](b.md)\n```":             "",
		"[a](<青松.md>)": "wiki/entities/青松.md",
	} {
		if got := strings.Join(linkTargets("wiki/entities/x.md", content), " "); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
	if got := strings.Join(wikiLinks("[[A]][[B|b]], [[C#top]], ![[d.png]], `[[E]]`"), " "); got != "A B C" {
		t.Errorf("got %q", got)
	}
}

func TestUses(t *testing.T) {
	for _, c := range []struct {
		content, name string
		want          bool
	}{
		{"Send the PO.", "PO", true}, {"The Po floods.", "PO", false}, {"POST it.", "PO", false},
		{"An Order Form.", "order form", true}, {"请寄订单给我", "订单", true}, {"`PO`", "PO", false},
	} {
		if usesName(c.content, c.name) != c.want {
			t.Errorf("%q in %q: want %v", c.name, c.content, c.want)
		}
	}
}
