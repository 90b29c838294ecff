package publish

import (
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files/filestest"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

func TestNotesOutliveTheirPage(t *testing.T) {
	const source, path, note = "raw/quay.md", "wiki/sources/quay.md", "Ask about the cranes."
	ws := filestest.Folder(t)
	site := Site{Root: ws.Root, Ledger: ws.Ledger, Journal: ws.Journal, Progress: func(int, int) {}}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	publish := func(change func(*catalog.Catalog)) Changes {
		t.Helper()
		check(ws.Update(change))
		changes, err := site.Publish(t.Context())
		check(err)
		return changes
	}
	doc, err := chunk.Read(t.Context(), "quay.md", []byte("# Quay\n\nThe quay is 300 metres long.\n"), chunk.Options{})
	check(err)
	add := func(c *catalog.Catalog) {
		batch := c.NewBatch()
		batch.Add(catalog.NewDraft(journal.Copy{Path: source, Hash: "one"}, doc))
		c.Write(batch)
	}

	if changes := publish(add); !slices.Contains(changes.Created, path) || !slices.Contains(changes.Written, indexPath) {
		t.Fatalf("adding the source: %+v", changes)
	}
	check(ws.Root.Write(path, append(ws.Content(path), note...)))
	if changes := publish(func(c *catalog.Catalog) { c.Remove(c.Sources.At(source)) }); !slices.Contains(changes.Orphaned, path) || !ws.Root.Gone(path) {
		t.Fatalf("removing the source: %+v", changes)
	}
	publish(add)
	if file := pagefile.Parse(string(ws.Content(path))); file.Own.Notes != note || file.Edited {
		t.Errorf("the page came back as %+v", file)
	}
}
