package chunk

import (
	"strings"
	"testing"
)

func TestPlainStructure(t *testing.T) {
	// "@" stands for a sentence of running text.
	const body = "The parties went down to the sea in ships."
	for _, c := range []struct{ name, text, want string }{
		{"hard wraps", "Birch Freight invoices are due net 60, as are those of Mr.\nSmith, who carried 310 loads last year and asks for net\n30. Then he left.\n\n@",
			"Birch Freight invoices are due net 60, as are those of Mr. Smith, who carried 310 loads last year and asks for net 30. ¦ Then he left.\n@"},
		{"contents and chapters", "CONTENTS\n\nCHAPTER 1. Ships.\nCHAPTER 2. Sea.\n\nCHAPTER 1. Ships.\n\n@\n\nCHAPTER 2. Sea.\n\n@\n\nEpilogue\n\n@",
			"# CONTENTS (apparatus)\nCHAPTER 1. Ships.\nCHAPTER 2. Sea.\n# CHAPTER 1. Ships\n@\n# CHAPTER 2. Sea\n@\n# Epilogue\n@"},
		{"books", "PREFACE\n\n@\n\nBOOK ONE: 1805\n\nCHAPTER I\n\nThe Ball\n\n@\n\nFIRST EPILOGUE\n\nCHAPTER I\n\n@",
			"# PREFACE\n@\n# BOOK ONE: 1805\n## CHAPTER I. The Ball\n@\n# FIRST EPILOGUE\n## CHAPTER I\n@"},
		{"mentions of chapters", "@\n\nChapter 3 explains it.\n\nPart 2, too.\n\nBook a room.", "@\nChapter 3 explains it.\nPart 2, too.\nBook a room."},
		{"a heading's figure stays", "Chapter 1. The 5% Rule\n\n@", "# Chapter 1. The 5% Rule\nChapter 1. The 5% Rule\n@"},
		{"Chinese", "第一回 桃园结义\n话说天下。分久必合。\n第二回合，又战。\n第二回　怒鞭督邮\n且说董卓。",
			"# 第一回 桃园结义\n话说天下。 ¦ 分久必合。\n第二回合，又战。\n# 第二回 怒鞭督邮\n且说董卓。"},
		{"clauses", "@\n1. Term. @\n2. Payment\n2.1 @\n(a) first;\n(b) second.\n3. @",
			"@\n# 1. Term\n@\n# 2. Payment\n2.1 @\n(a) first;\n(b) second.\n3. @"},
		{"a list is no outline", "@\n\n1. Alder Packaging\n2. Birch Freight\n\n@", "@\n1. Alder Packaging\n2. Birch Freight\n@"},
		{"captions", "@\n\nPAYMENT TERMS\n\n@\n\nNO REFUNDS\n\n@\n\nTotal 500\n\n@", "@\n# PAYMENT TERMS\n@\nNO REFUNDS\n@\nTotal 500\n@"},
		{"aligned table", "@\n\nItem     Price\n-----    -----\nCarton   $0.42\nBox      $1", "@\nrows: Carton $0.42 ^Item Price ¦ Box $1 ^Item Price"},
		{"log", "10:00:01 failed to connect to\n10:00:02 retrying", "10:00:01 failed to connect to\n10:00:02 retrying"},
		{"SQL", "Defined as:\nSELECT a. B\nFROM t;\n@", "Defined as:\ncode: SELECT a. B FROM t;\n@"},
		{"Gutenberg", "Title: Ships\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n@\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nTerms.",
			"# Project Gutenberg header (apparatus)\nTitle: Ships\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n@\n" +
				"# Project Gutenberg licence (apparatus)\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nTerms."},
	} {
		doc := readText(t, "a.txt", strings.ReplaceAll(c.text, "@", body))
		if got := strings.ReplaceAll(sketch(doc), body, "@"); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestTitlesAndDates(t *testing.T) {
	for _, c := range []struct{ name, text, title, date string }{
		{"a.md", "---\ntitle: \"A: b\"\ncreated: 2020-01-01\ndate: 2024-03-15T10:00:00Z\n---\n# C\nx", "A: b", "2024-03-15"},
		{"a.md", "---\ntitle: Go: a tour\ndate: \"[[2024-03-15]]\"\n---\nx", "Go: a tour", "2024-03-15"},
		{"a.md", "+++\ntitle = \"Hugo\"\ndate = 1999\n+++\nx", "Hugo", "1999"},
		{"a.md", "---\ndate: 01/02/2024\n---\nx", "a", ""},
		{"d/Alder.md", "## Notes\nx", "Alder", ""},
		{"a.md", "# Plan\n\n**Date:** March 3rd, 2024\n\nx", "Plan", "2024-03-03"},
		{"a.md", "# Ann Lee\n\nAnn Lee (born 3 May 1950) wrote a letter dated 4 June 1970.", "Ann Lee", ""},
		{"a.md", "# 7 July 2005 London bombings\n\nOn 7 July 2005, it happened.", "7 July 2005 London bombings", ""},
		{"a.md", "# Board meeting, 5 March 2024\n\nx", "Board meeting, 5 March 2024", "2024-03-05"},
		{"a.md", "# 青松合約\n\n雙方於2024年6月1日簽約。", "青松合約", "2024-06-01"},
		{"a.md", "# 青松\n\n雙方於2024年6月1日簽約。", "青松", ""},
		{"a.txt", "BIRCH FREIGHT: TERMS OF CARRIAGE\n\nIt is due.", "BIRCH FREIGHT: TERMS OF CARRIAGE", ""},
		{"a.txt", "Produced by Some One\n\nSHIPS;\n\nor, THE SEA.\n\nBy Ann Lee\n\nIt began.", "SHIPS; or, THE SEA", ""},
		{"a.txt", "《三国演义》罗贯中\n\n话说。", "三国演义", ""},
		{"a.txt", "Exhibit 4\nSUPPLY AGREEMENT\nThis Agreement is made this 9th day of December, 1996 by us.", "SUPPLY AGREEMENT", "1996-12-09"},
		{"a.txt", "This amendment to the agreement dated 1 May 2020 is made on 2 June 2021.", "a", "2021-06-02"},
		{"a.txt", "London, 13/02/2024\n\nDear Ann,\n\nIt is due.", "a", "2024-02-13"},
		{"a.txt", "PARIS, May 3, 2024 — Prices rose today.", "a", "2024-05-03"},
		{"a.txt", "It began on a cold and windy night in town.\n\n3 May 1893\n\nWe left.", "a", ""},
		{"2024-03-15 call.txt", "x", "2024-03-15 call", "2024-03-15"},
		{"202403151030.md", "x", "202403151030", "2024-03-15"},
		{"log/2024/03/15.md", "x", "15", "2024-03-15"},
		{"1.2024-03-15 call.txt", "x", "1.2024-03-15 call", "2024-03-15"},
		{"v1.2.2024.txt", "x", "v1.2.2024", ""},
		{"15.03.2024-2.txt", "x", "15.03.2024-2", "2024-03-15"},
		{"1984.txt", "x", "1984", ""},
		{"2011-12.md", "x", "2011-12", ""},
		{"2024-02-30.md", "x", "2024-02-30", ""},
		{"My%20File.txt", "x", "My File", ""},
	} {
		if doc := readText(t, c.name, c.text); doc.Title != c.title || doc.Date != c.date {
			t.Errorf("%s %q: got %q, %q; want %q, %q", c.name, c.text, doc.Title, doc.Date, c.title, c.date)
		}
	}
}
