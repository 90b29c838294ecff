package pagefile

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/journal"
)

func sample() File {
	return File{
		Key: "source:raw/a \"b\".md", Type: "source", Title: "A: \"b\"\a", Description: "测试", Aliases: []string{"Ab"},
		Sources: []Source{SourceOf("1", "wiki/sources/a.md", "raw/a.md")},
		Body:    "# A\n\n## Notes\n\n> A section of the source.[^1]\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n```\n\n[^1]: It has 3 claims.\n",
		Own:     journal.Own{Notes: "Mine.\n\n## Notes\n\nMore.", Tags: []string{"todo"}, Aliases: []string{"Bee"}, Frontmatter: "rating: 5\n"},
	}
}

func TestParse(t *testing.T) {
	text := sample().String()
	if got := Parse(text); !reflect.DeepEqual(got, sample()) {
		t.Fatalf("got %+v", got)
	}
	for _, test := range []struct {
		name, old, new string
		edited         bool
		own            func(*journal.Own)
	}{
		{name: "CRLF", old: "\n", new: "\r\n"},
		{name: "trailing spaces", old: "[^1]\n", new: "[^1]  \n"},
		{name: "a list as editors write it", old: `tags: ["source", "todo"]`, new: "tags:\n  - source\n  - todo"},
		{name: "a tag", old: `"todo"`, new: `"todo", done`, own: func(o *journal.Own) { o.Tags = []string{"todo", "done"} }},
		{name: "a comment", old: "\ntitle:", new: "\n# why?\ntitle:", own: func(o *journal.Own) { o.Frontmatter += "# why?\n" }},
		{name: "the body", old: "A section", new: "One section", edited: true},
		{name: "the description", old: "测试", new: "x", edited: true},
		{name: "broken YAML", old: "rating: 5", new: "rating: [", edited: true},
	} {
		got, want := Parse(strings.ReplaceAll(text, test.old, test.new)), sample()
		if test.own != nil {
			test.own(&want.Own)
		}
		if got.Edited != test.edited || got.Key != want.Key || !Same(got.Over(sample().Own), want.Own) || got.Conflicted && !test.edited {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestConflict(t *testing.T) {
	page := func(count, notes string) string {
		return File{Key: "a", Type: "entity", Body: "# A\n\nIt has " + count + ".\n", Own: journal.Own{Notes: notes}}.String()
	}
	for _, base := range []string{"", "||||||| base\nold\n"} {
		f := Parse("<<<<<<< HEAD\n" + page("1 source", "Shared.\nOurs.") + base + "=======\n" + page("2 sources", "Shared.\nTheirs.") + ">>>>>>> theirs\n")
		if !f.Conflicted || f.Key != "a" || f.Own.Notes != "Shared.\nOurs.\n\nTheirs." || !f.Within(page("3 sources", "")) || f.Within(page("3 friends", "")) {
			t.Errorf("got %+v", f)
		}
	}
	f := Parse(page("1 source", "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> theirs"))
	if !f.Conflicted || f.Edited || f.Own.Notes != "Ours.\n\nTheirs." {
		t.Errorf("got %+v", f)
	}
}

func TestMerge(t *testing.T) {
	a := journal.Own{Notes: "One.", Tags: []string{"x"}, Frontmatter: "rating: 5\n"}
	b := journal.Own{Notes: "Two.", Tags: []string{"y", "x"}, Frontmatter: "rating: 3\nread: true\n"}
	want := journal.Own{Notes: "One.\n\nTwo.", Tags: []string{"x", "y"}, Frontmatter: "rating: 5\n# rating: 3\nread: true\n"}
	for _, got := range []journal.Own{Merge(a, b), Merge(want, a), Merge(want, b), Merge(journal.Own{}, want)} {
		if !Same(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestSeal(t *testing.T) {
	text := Seal("---\ntype: index\n---\n# Index\n")
	if Broken(text, "") || Broken(strings.ReplaceAll(text, "\n", "\r\n"), "") || !Broken(text+"Mine.\n", "") || !Broken("# Index\n", "") {
		t.Errorf("the seal of %q does not tell an edit", text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample().String())
	f.Add("<<<<<<< a\n---\nx: 1\n---\n## Notes\n=======\n---\nx: 2\n---\n>>>>>>> b\n")
	f.Fuzz(func(t *testing.T, text string) {
		page := File{Key: "a", Type: "entity", Body: "# A\n", Own: journal.Own{Notes: Parse(text).Own.Notes}}
		if again := Parse(page.String()); again.Key != "a" || again.Edited && !again.Conflicted {
			t.Errorf("%q came back as %+v", page.String(), again)
		}
	})
}
