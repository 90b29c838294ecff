package pagefile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

func TestRead(t *testing.T) {
	own := File{
		Type: "entity", Title: "Mill", Body: "# Mill\n\nNamed 4 times in 2 sources.\n\n> It grinds. It turns.[^1]\n\n[^1]: “It grinds. It turns.” [a.md:1](a.md)\n",
		Own: journal.Own{Notes: "It is red."},
	}.String()
	for _, c := range []struct{ name, text, want string }{
		{"", "It rose 2%. It fell 3%.", "1 It rose 2%.|1 It fell 3%."},
		{"a.md", "---\ntitle: Costs 4\n---\n# Mill\n\n## It costs $5 in 2024\n\n## Next\n\nIt grinds.\n", "10 It grinds."},
		{"a.md", "\ufeffIt grinds.[^1] It turns.^[b.md] It\r\nhums [^x].\r\n\r\n[^1]: From 1987.\r\n    And 1988.\r\n\r\nIt is red.[2]", "1 It grinds.|1 It turns.|1 It hums.|7 It is red."},
		{"a.md", "It was built in [1987](https://a.example/4_(5) \"6\") by [[Ada Quill|Ada]] and *her* **son**.", "1 It was built in 1987 by Ada and her son."},
		{"a.md", "- [[Mill]]\n- [Kiln](kiln.md), [Barn](barn.md)\n\nSee also: [[Well]]\n\n![4 sails](a.png)\n\n[a]: https://a.example/7\n", ""},
		{"a.md", "[The mill was built in 1987.](a.md)", "1 The mill was built in 1987."},
		{"a.md", "```\nx = 4\n```\n\n    y = 5\n\n<!-- It is 6. -->\n\nCall `Open` first.", "9 Call Open first."},
		{"a.md", "It needs a\\[1\\] &lt; 5 \\* max_size.", "1 It needs a[1] < 5 * max_size."},
		{"a.md", "| Item | Price |\n|---|---|\n| [Box](b.md) | $4[^1] |\n", "3 Item: Box; Price: $4"},
		{"a.md", "> [!note]\n> It grinds.\n\n- [x] It turns.", "2 It grinds.|4 It turns."},
		{"a.go", "package a\n\n// Open waits 5 seconds.\nfunc Open() { wait(5) }\n", "3 Open waits 5 seconds."},
		{"a.html", "<h1>Mill</h1><p>It <a href='4'>grinds</a>.</p>", "3 It grinds."},
		{"mill.md", File{Body: "- “It has about 4 sails.”[^1]\n"}.String(), "10 It has about 4 sails."},
		{"mill.md", File{Body: "- [Part 2](b.md): “It has about 4 sails.”[^1]\n"}.String(), "10 It has about 4 sails."},
		{"mill.md", own, "14 It grinds.|14 It turns.|20 It is red."},
		{"mill.md", strings.Replace(own, "4 times", "5 times", 1), "12 Named 5 times in 2 sources.|14 It grinds.|14 It turns.|20 It is red."},
	} {
		statements, err := Statements(t.Context(), c.name, []byte(c.text), chunk.Options{})
		var got []string
		for _, s := range statements {
			got = append(got, fmt.Sprint(s.Line, " ", s.Text))
		}
		if err != nil || strings.Join(got, "|") != c.want {
			t.Errorf("%q\ngot  %s, %v\nwant %s", c.text, strings.Join(got, "|"), err, c.want)
		}
	}
}
