package lab

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/wiki"
)

func newLab(t *testing.T) Lab {
	return Lab{Options: wiki.Options{Embedder: "none", Model: "none", CacheDir: t.TempDir(), Notice: func(m string) { t.Error(m) }, Progress: func(wiki.Progress) {}}}
}

func build(t *testing.T, l Lab, docs ...dataset.Doc) *Corpus {
	t.Helper()
	c, err := l.Build(t.Context(), docs)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func TestOddIDsKeepTheirOwnDocuments(t *testing.T) {
	var docs []dataset.Doc
	for _, id := range []string{"go", "GO", "CON", "../up", "a/b", "测试", ".env", "index", strings.Repeat("x", 300)} {
		docs = append(docs, dataset.Doc{ID: id, Title: "Two\nlines", Text: "This is about " + id + "."})
	}
	docs = append(docs, dataset.Doc{ID: "twin", Title: docs[0].Title, Text: docs[0].Text})
	c := build(t, newLab(t), docs...)
	for _, doc := range docs {
		if source, text, err := c.Text(c.Path(doc.ID)); err != nil || c.Doc(source.Path) != doc.ID || text != "# Two lines\n\n"+doc.Text+"\n" {
			t.Errorf("%q: %q, %v", doc.ID, text, err)
		}
	}
}

func TestWorkspacesAreReusedOnlyForTheSameCorpus(t *testing.T) {
	l, doc := newLab(t), dataset.Doc{ID: "a", Title: "A", Text: "It is so."}
	fresh, untitled := l, l
	fresh.Fresh, untitled.NoTitles = true, true
	for i, c := range []struct {
		lab    Lab
		doc    dataset.Doc
		reused bool
	}{{l, doc, false}, {l, doc, true}, {fresh, doc, false}, {untitled, doc, false}, {l, dataset.Doc{ID: "a", Title: "A", Text: "It is not."}, false}, {l, doc, true}} {
		if got := build(t, c.lab, c.doc).Build; got.Reused != c.reused || got.Sources != 1 {
			t.Errorf("build %d: %+v", i, got)
		}
	}
}

func TestExactNoticesAQuoteThatIsNotTheSlice(t *testing.T) {
	c := build(t, newLab(t), dataset.Doc{ID: "a", Text: "Net 30."})
	for citation, want := range map[wiki.Citation]bool{
		{Source: "raw/a.txt", End: 7, Quote: "Net 30."}: true, {Source: "raw/a.txt", End: 7, Quote: "Net 45."}: false,
		{Source: "raw/a.txt", End: 99, Quote: "Net 30."}: false, {Source: "raw/b.txt", End: 7, Quote: "Net 30."}: false, {Source: "raw/a.txt"}: false,
	} {
		if c.Exact(citation) != want {
			t.Errorf("%+v: not %v", citation, want)
		}
	}
}

func TestPruneRemovesOnlyStaleWorkspacesOfOtherBuilds(t *testing.T) {
	top, old := t.TempDir(), time.Now().Add(-2*keptFor)
	const key = "-0123456789abcdef"
	kept := map[string]bool{"aaaaaaaa" + key: true, "bbbbbbbb" + key: false, "cccccccc" + key: true, "thesis": true}
	for name := range kept {
		dir := filepath.Join(top, name)
		if os.Mkdir(dir, 0o755) != nil || os.WriteFile(dir+".lock", nil, 0o644) != nil || name[0] != 'c' && os.Chtimes(dir+".lock", old, old) != nil {
			t.Fatal("cannot make ", dir)
		}
	}
	prune(top, "aaaaaaaa")
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(top, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
