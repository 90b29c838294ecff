package pagefile

import (
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// earlierPage is as a release wrote it that listed sources as paths and numbered its footnotes.
const earlierPage = `---
type: source
title: "Terms"
description: "Harlow Mills pays within 30 days."
aliases: []
tags: ["source"]
sources: ["raw/terms.md"]
ibid: "e58978b75e source:raw/terms.md"
---
# Terms

[raw/terms.md](../../raw/terms.md). Read in full: 1 claim in 1 passage.

## Text

> Harlow Mills pays within 30 days.[^1]

[^1]: “Harlow Mills pays within 30 days.” [terms.md:3](../../raw/terms.md#L3)

## Notes
`

func TestPageOfAnEarlierReleaseIsUnedited(t *testing.T) {
	text := strings.Replace(earlierPage, "tags: [\"source\"]\n", "tags: [\"source\", \"todo\"]\nrating: 5\n", 1) + "\nMine.\n"
	own := journal.Own{Notes: "Mine.", Tags: []string{"todo"}, Frontmatter: "rating: 5\n"}
	if f := Parse(text); f.Edited || !Same(f.Own, own) || !Cites(text, func(path string) bool { return path == "raw/terms.md" }) {
		t.Errorf("got %+v", f)
	}
	if f := Parse(strings.Replace(text, "Read in full", "Read", 1)); !f.Edited || !Same(f.Own, own) {
		t.Errorf("with an edit, got %+v", f)
	}
}

func TestSourcesInAnyLayout(t *testing.T) {
	const at, odd = "wiki/entities/a.md", "raw/.b \"}\n\\ é.md"
	page := File{Key: "a", Type: "entity", Body: "# A\n", Sources: []Source{SourceOf("123456789012", at, "raw/a.md"), SourceOf("", at, odd)}}
	const entry = `{id: "123456789012", resource: "../../raw/a.md"}`
	for _, test := range []struct {
		name, old, new string
		edited         bool
	}{
		{"as written", entry, entry, false},
		{"as editors write it", entry, "id: '123456789012'\n    resource: ../../raw/a.md", false},
		{"before a key of the reader's", "\nibid: ", "\nrating: 5\nibid: ", false},
		{"another id", "123456789012", "x", true},
		{"a key added to an entry", `a.md"}`, `a.md", author: "me"}`, true},
	} {
		text := strings.Replace(page.String(), test.old, test.new, 1)
		if f := Parse(text); f.Edited != test.edited || !slices.Equal(lists.Sorted(lists.Map(f.Sources, Source.Path)), []string{odd, "raw/a.md"}) {
			t.Errorf("%s: got %+v", test.name, f)
		}
		if !Cites(text, func(path string) bool { return path == odd }) || Cites(text, func(path string) bool { return path == "raw/c.md" }) {
			t.Errorf("%s: Cites is wrong", test.name)
		}
	}
}

func TestFrontPageIsSealedByAComment(t *testing.T) {
	text := Seal(IndexFrontmatter + "# Index\n")
	if strings.Contains(text, "\nibid:") || !IsIndex(text) || Broken(text, "") || !Broken(text+"Mine.\n", "") {
		t.Errorf("got %q", text)
	}
}
