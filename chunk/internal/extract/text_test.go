package extract_test

import (
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/chunk"
)

func TestTables(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"plain", "item,price\nA5,12\nA4,14", "{item,price} A5,12\n{item,price} A4,14"},
		{"BOM and CRLF", "\uFEFFitem,price\r\nA5,12\r\n", "{item,price} A5,12"},
		{"CR", "item,price\rA5,12\r", "{item,price} A5,12"},
		{"decimal commas", "Prices, net\nitem;price\nA5;1,5\nA4;2,5\n", "Prices, net\n{item;price} A5;1,5\n{item;price} A4;2,5"},
		{"sep line", "sep=;\r\nitem;price\r\nA5;12\r\n", "{item;price} A5;12"},
		{"title", "Price list,,\n,,\nitem,unit,price\nA5,box,12\n\n,,\nA4,box,14\n", "Price list\n{item,unit,price} A5,box,12\n{item,unit,price} A4,box,14"},
		{"quoted newline", "item,note\nA5,\"one.\nTwo\"\n", "{item,note} A5,\"one.\nTwo\""},
		{"ragged", "a,b,c\nx,1\ny,2,3,4\nz,5,6\n", "{a,b,c} x,1\n{a,b,c} y,2,3,4\n{a,b,c} z,5,6"},
		{"stray quote", "item,size\npipe,5\" wide\nrod,6\n", "{item,size} pipe,5\" wide\n{item,size} rod,6"},
		{"tabs with an open quote", "a\tb\nx\t\"open\ny\tz\n", "{a\tb} x\t\"open\n{a\tb} y\tz"},
		{"no header", "A5,12\nA4,14\n", "A5,12\nA4,14"},
		{"years as header", "site,2024,2025\nKessock,310,365\n", "{site,2024,2025} Kessock,310,365"},
		{"one column", "name\nAlder\nBirch\n", "{name} Alder\n{name} Birch"},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc := mustRead(t, "t.csv", []byte(c.data), chunk.Options{})
			if expect(t, doc, c.want); doc.Text != c.data {
				t.Errorf("the text is %q, not the file's own bytes", doc.Text)
			}
		})
	}
}

const meeting = `WEBVTT

NOTE not spoken

intro
00:01.000 --> 00:03.000 align:start
<v Chair>The budget is

00:03.000 --> 00:05.000
<v Chair>40,000 <i>euros</i> &amp; no more.

00:05.000 --> 00:06.000
<v Chair>Any questions?

01:02:03.000 --> 01:02:05.000
Treasurer: Is x < 5
allowed?
`

func TestCaptions(t *testing.T) {
	expect(t, mustRead(t, "m.vtt", []byte(meeting), chunk.Options{}),
		"00:00:01: Chair: The budget is 40,000 euros & no more.", "00:00:01: Chair: Any questions?", "01:02:03: Treasurer: Is x < 5 allowed?")
	subRip := "\uFEFF1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}We counted\r\n\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\n42\r\n\r\n" +
		"3\r\n00:00:03,000 --> 00:00:04,000\r\n- Really\r\n- Yes.\r\n"
	expect(t, mustRead(t, "m.srt", []byte(subRip), chunk.Options{}), "00:00:01: We counted 42", "00:00:01: Really", "00:00:01: Yes.")
	rolling := "WEBVTT\n\n00:01.000 --> 00:02.000\none<00:01.500><c> two</c>\n\n00:02.000 --> 00:03.000\none two\nthree\n"
	expect(t, mustRead(t, "m.vtt", []byte(rolling), chunk.Options{}), "00:00:01: one two three")
}

func TestHTML(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"inline", `<p>Pay <a href="http://x.test/">2*3_a</a> &lt;b&gt; of 10<sup>6</sup>.<script>no()</script><span hidden>No.</span>`, "Pay 2*3_a <b> of 10⁶."},
		{"main", `<div>Cookies.</div><main><h1>A</h1><p>One.<h2>B<a href="#b">¶</a></h2><ol><li>Two<li><p>Three</ol></main>`, "A: One.\nA/B: Two\nA/B: Three"},
		{"struck", `<p>It costs <del>£30</del> <ins>£20</ins>.<p><s>No.</s><strike>No.</strike><span style="text-decoration: line-through">No.</span>`, "It costs £20."},
		{"struck cell", `<table><tr><th>old<th>new<tr><td style="text-decoration:line-through">30<td>20</table>`, "{| old | new |} |  | 20 |"},
		{"listing", "<pre>a. B\n  c</pre>", "a. B\n  c"},
		{"table", `<table><tr><th>k<th>v<tr><td rowspan=2>a<td>1<tr><td>2</table>`, "{| k | v |} | a | 1 |\n{| k | v |} | a | 2 |"},
		{"form as table", `<table><tr><td>Supplier<td>Alder<tr><td>Term<td>30</table>`, "| Supplier | Alder |\n| Term | 30 |"},
		{"layout table", `<table><tr><td><h1>A</h1>One.<td>Two.</table>`, "A: One.\nA: Two."},
		{"heading alone", `<h2>Fee: 5%</h2><h2>B</h2>Text.`, "Fee: 5%: Fee: 5%\nB: Text."},
		{"note mark", `<p>It is so. <sup>[1]</sup></p>`, "It is so. [1]"},
		{"declared charset", "<meta charset=gbk><p>\xd6\xd0\xce\xc4", "中文"},
		{"stale charset", "<meta charset=latin1><p>café", "café"},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, mustRead(t, "p.html", []byte(c.page), chunk.Options{}), c.want) })
	}
}

var articlePage = `<title>Carton prices rise | Trade News</title><meta property="article:published_time" content="2025-03-04T10:00:00Z">
<div class="menu"><a href="/a">Home</a> <a href="/b">Markets</a> <a href="/c">Subscribe</a></div>
<div class="post"><h1>Carton prices rise</h1>` + strings.Repeat("<p>Board costs more this spring, and the mills, short of pulp, expect no relief before winter.</p>", 8) +
	`<div class="header"><h2>Figures</h2></div><div><table><tr><td>A5<td>12<tr><td>A4<td>14</table></div></div>
<div class="sidebar">Win a holiday with our quiz.</div>`

func TestHTMLKeepsTheWholeArticleAndNoMore(t *testing.T) {
	doc := mustRead(t, "p.html", []byte(articlePage), chunk.Options{})
	expectAbout(t, doc, "Carton prices rise", "2025-03-04")
	if got := sketch(doc); !strings.HasSuffix(got, "Carton prices rise/Figures: | A4 | 14 |") || strings.Contains(doc.Text, "Subscribe") {
		t.Errorf("got\n%s", doc.Text)
	}
}

func TestMergedCellsDoNotMultiplyText(t *testing.T) {
	page := "<table><tr><td rowspan=99999>" + strings.Repeat("long ", 200) + "<td>x" + strings.Repeat("<tr>", 5000)
	if doc := mustRead(t, "p.html", []byte(page), chunk.Options{}); len(doc.Text) > len(page) {
		t.Errorf("%d bytes became %d", len(page), len(doc.Text))
	}
}
