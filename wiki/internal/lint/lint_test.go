package lint

import (
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance/directory"
)

func TestLookalikes(t *testing.T) {
	for _, c := range []struct {
		kind, a, b string
		want       bool
	}{
		{"entity", "Tidewater Foods", "Tide Water Foods", true},
		{"entity", "Saint Kilda", "St. Kilda", true},
		{"entity", "J. R. Reed", "J.R. Reed", true},
		{"entity", "Harbour Pilots Association", "HPA", true},
		{"concept", "Colour model", "Color models", true},
		{"entity", "Harbour Pilots Association dinner", "HPA", false},
		{"entity", "MW-2", "MW-3", false},
		{"entity", "MW-2-3", "MW-23", false},
		{"entity", "Draft report", "Final report", false},
		{"entity", "Go", "GO", false},
		{"entity", "Barbour", "Barbor", false},
		{"entity", "William", "Williams", false},
		{"concept", "Statistic", "Statistics", false},
		{"source", "Tidewater", "Tide Water", false},
	} {
		spelled, abbreviated := Lookalikes([]*directory.Page{{Key: subject.Key(c.a), Title: c.a, Type: c.kind}, {Key: subject.Key(c.b), Title: c.b, Type: c.kind}})
		if got := len(spelled)+len(abbreviated) > 0; got != c.want {
			t.Errorf("%s and %s: got %v", c.a, c.b, got)
		}
	}
}

func TestLinks(t *testing.T) {
	for content, want := range map[string]string{
		"[a](b.md#top) ![c](../img/c%20d.png)":                         "wiki/entities/b.md wiki/img/c d.png",
		"Text.[^1]\n\n[^1]: “Quote” [a.md:3](../../raw/a.md#L3)":       "raw/a.md",
		"[a](https://example.com/a) [b](#top) [c](/c) [d](../../../d)": "",
		"`[a](b.md)` \\[a\\](b.md)\n\n```\n[a](b.md)\n```":             "",
		"[a](<青松.md>)": "wiki/entities/青松.md",
	} {
		if got := strings.Join(Links("wiki/entities/x.md", content), " "); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
	if got := strings.Join(WikiLinks("[[A]][[B|b]], [[C#top]], ![[d.png]], `[[E]]`"), " "); got != "A B C" {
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
		if Uses(c.content, c.name) != c.want {
			t.Errorf("%q in %q: want %v", c.name, c.content, c.want)
		}
	}
}
