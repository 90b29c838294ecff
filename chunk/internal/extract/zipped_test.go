package extract_test

import (
	"maps"
	"testing"

	"github.com/ibid-wiki/ibid/chunk"
)

func wordFile(body string, more map[string]string) []byte {
	parts := map[string]string{"word/document.xml": `<w:document xmlns:w="w"><w:body>` + body + `</w:body></w:document>`}
	maps.Copy(parts, more)
	return zipped(parts)
}

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func para(properties, text string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + run(text) + "</w:p>"
}

func wordRow(cells ...string) (row string) {
	for _, cell := range cells {
		if cell == "" {
			row += "<w:tc><w:tcPr><w:vMerge/></w:tcPr><w:p/></w:tc>"
		} else {
			row += "<w:tc>" + para("", cell) + "</w:tc>"
		}
	}
	return "<w:tr>" + row + "</w:tr>"
}

var contractParts = map[string]string{
	"word/styles.xml": `<styles><style styleId="Kop1"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style></styles>`,
	"word/numbering.xml": `<numbering><abstractNum abstractNumId="0">
		<lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
		<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl>
		</abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>`,
	"word/footnotes.xml": `<footnotes><footnote id="7">` + para("", "Working days.") + `</footnote></footnotes>`,
	"docProps/core.xml":  `<coreProperties><title>Supply terms</title><created>2025-02-03T09:00:00Z</created></coreProperties>`,
}

var contractBody = para(`<w:pStyle w:val="Kop1"/>`, "Payment") +
	`<w:p><w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr>` + run("Pay in ") +
	`<w:r><w:rPr><w:strike/></w:rPr><w:t>60</w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>` + run("45") + `</w:ins><w:moveFrom>` + run("moved") + `</w:moveFrom>` +
	`<w:r><w:footnoteReference w:id="7"/><w:instrText>PAGEREF</w:instrText></w:r>` + run(" days.") + `</w:p>` +
	para(`<w:pStyle w:val="Kop1"/>`, "Prices") + para(`<w:rPr><w:del/></w:rPr>`, "Two halves ") + para("", "are joined.") +
	"<w:tbl>" + wordRow("Item", "Size", "Price") + wordRow("Carton", "A5", "12") + wordRow("", "A4", "14") +
	`<w:tr><w:trPr><w:del/></w:trPr><w:tc>` + para("", "Gone") + "</w:tc></w:tr></w:tbl>"

func TestDOCX(t *testing.T) {
	doc := mustRead(t, "c.docx", wordFile(contractBody, contractParts), chunk.Options{})
	expectAbout(t, doc, "Supply terms", "2025-02-03")
	expect(t, doc, "1. Payment: Pay in 45[1] days.", "1. Payment: Working days.", "2. Prices: Two halves are joined.",
		"2. Prices: {| Item | Size | Price |} | Carton | A5 | 12 |", "2. Prices: {| Item | Size | Price |} | Carton | A4 | 14 |")
	if want := "1. Payment\n\n1(a) Pay in 45[1] days.\n\n[1] Working days.\n"; doc.Text[:len(want)] != want {
		t.Errorf("got %q, want it to open with %q", doc.Text, want)
	}
}

func bookParts() map[string]string {
	return map[string]string{
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>`,
		"book/content.opf": `<package><metadata><dc:title>The Mill</dc:title><dc:date>1901-05</dc:date></metadata><manifest>
			<item id="one" href="one%20a.xhtml"/><item id="rights" href="rights.xhtml"/><item id="preface" href="z.xhtml"/>
			<item id="nav" href="nav.xhtml" properties="nav"/><item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
			</manifest><spine><itemref idref="preface"/><itemref idref="one"/><itemref idref="rights"/></spine></package>`,
		"book/nav.xhtml": `<nav epub:type="toc"><ol><li><a href="z.xhtml">Preface</a></li><li><a href="one%20a.xhtml">I. Water</a>
			<ol><li><a href="one%20a.xhtml#weir">The weir</a></li></ol></li><li><a href="rights.xhtml">Rights</a></li></ol></nav>`,
		"book/toc.ncx": `<ncx><navMap><navPoint><navLabel><text>Preface</text></navLabel><content src="z.xhtml"/></navPoint>
			<navPoint><navLabel><text>I. Water</text></navLabel><content src="one%20a.xhtml"/>
			<navPoint><navLabel><text>The weir</text></navLabel><content src="one%20a.xhtml#weir"/></navPoint></navPoint>
			<navPoint><navLabel><text>Rights</text></navLabel><content src="rights.xhtml"/></navPoint></navMap></ncx>`,
		"book/z.xhtml": `<body epub:type="frontmatter"><section epub:type="preface"><p>Why I wrote.</p></section></body>`,
		"book/one a.xhtml": `<html><head><title/></head><body><h1>Water</h1><p>It ran<span epub:type="pagebreak">9</span> fast.</p>
			<h2><a id="weir"/>The weir</h2><p>It held.</p><h3>Repairs</h3><p>Few.</p></body></html>`,
		"book/rights.xhtml": `<body epub:type="backmatter"><p>All reserved.</p></body>`,
	}
}

func TestEPUB(t *testing.T) {
	for _, without := range []string{"book/nav.xhtml", "book/toc.ncx"} {
		parts := bookParts()
		delete(parts, without)
		doc := mustRead(t, "b.epub", zipped(parts), chunk.Options{})
		expectAbout(t, doc, "The Mill", "1901-05")
		expect(t, doc, "Preface: Why I wrote.", "I. Water: It ran fast.", "I. Water/The weir: It held.",
			"I. Water/The weir/Repairs: Few.", "Rights~: All reserved.")
	}
}

func TestDateInTheOpeningOutranksMetadata(t *testing.T) {
	doc := mustRead(t, "c.docx", wordFile(para("", "Date: 4 March 2021")+contractBody, contractParts), chunk.Options{})
	expectAbout(t, doc, "Supply terms", "2021-03-04")
	expectAbout(t, mustRead(t, "loads.csv", []byte("date,loads\n2021-03-04,7\n"), chunk.Options{}), "loads", "")
}
