package wiki

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

func editsSetAside(t *testing.T, w *Workspace) (contents []string) {
	t.Helper()
	for record, err := range journal.Edits.All(w.folder.Journal) {
		noError(t, err)
		contents = append(contents, record.Event.Content)
	}
	return contents
}

func TestAdditionsOutliveEverything(t *testing.T) {
	w, docs := harbour(t, Options{})
	annotate(t, w, "Port Ellery", "one")
	annotate(t, w, "raw/docs/ellery.md", "two")
	source := "ellery.md"
	remove := func() { must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"docs"}}))(t) }
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a rewrite", func() { replaceIn(t, filepath.Join(docs, source), "north", "south") }},
		{"a rename", func() { moveFile(t, docs, source, "port.md"); source = "port.md" }},
		{"another rename", func() { moveFile(t, docs, source, "port.txt"); source = "port.txt" }},
		{"the first name again", func() { moveFile(t, docs, source, "ellery.md"); source = "ellery.md" }},
		{"rivals for the file name", func() {
			writeFiles(t, docs, map[string]string{"ellery.txt": "One rival.", "ellery.rst": "A second rival.", "Ellery!.md": "A third rival."})
		}},
		{"removal and return", remove},
		{"the loss of the ledger and the pages", func() {
			noError(t, errors.Join(os.Remove(w.folder.Ledger.String()), os.RemoveAll(w.folder.Path("wiki"))))
			mustRebuild(t, w)
		}},
	} {
		t.Log(step.name)
		step.do()
		mustIngest(t, w, docs)
		wantAnnotated(t, w, "Port Ellery", "one")
		wantAnnotated(t, w, "raw/docs/"+source, "two")
		if pages := pagesSaying(t, w, "Note two."); len(pages) != 1 {
			t.Fatalf("the note is on %v", pages)
		}
		mustBeSound(t, w)
	}
	if edits := editsSetAside(t, w); len(edits) > 0 {
		t.Errorf("set aside %q", edits)
	}
	replaceIn(t, w.folder.Path(must(w.Page("Port Ellery"))(t).Path), "Note one.", "")
	if mustRebuild(t, w); len(pagesSaying(t, w, "Note one.")) > 0 {
		t.Error("a deleted note came back")
	}
}

func TestOtherEditsAreSetAside(t *testing.T) {
	var notices noticeLog
	w, docs := harbour(t, Options{Notice: notices.add})
	annotate(t, w, "Port Ellery", "one")
	mustRebuild(t, w)
	page := w.folder.Path(must(w.Page("Port Ellery"))(t).Path)
	replaceIn(t, page, "# Port Ellery\n", "# Port Ellery\n\nMy own remark.\n")
	replaceIn(t, page, "type: ", "broken: [\ntype: ")
	replaceIn(t, w.folder.Path("wiki/index.md"), "# Index\n", "# Index\n\nMy own welcome.\n")
	replaceIn(t, filepath.Join(docs, "ellery.md"), "north coast.", "south coast. It is small.")
	mustIngest(t, w)
	edits := fmt.Sprint(editsSetAside(t, w))
	if !strings.Contains(edits, "My own remark.") || !strings.Contains(edits, "My own welcome.") || notices.saying("was edited outside its Notes") != 2 {
		t.Errorf("set aside %s; notices: %q", edits, notices.lines)
	}
	wantAnnotated(t, w, "Port Ellery", "one")
	mustBeSound(t, w)
}

func TestSecondWriterIsToldWhoWrites(t *testing.T) {
	w, docs := harbour(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	var told string
	second := reopen(t, w.Dir(), Options{Notice: func(line string) { told = line; cancel() }})
	noError(t, upkeep.Write(t.Context(), w.folder, "compile", func(*derive.Writer) error {
		if _, err := second.Ingest(ctx, IngestOptions{Paths: []string{docs}}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		_, err := second.Search(t.Context(), "dredging", SearchOptions{})
		return err
	}))
	if !strings.Contains(told, fmt.Sprintf("ibid compile (pid %d", os.Getpid())) {
		t.Errorf("told %q", told)
	}
}

func TestReadersBesideWriters(t *testing.T) {
	options := embeddingAt(llmtest.New(t, nil))
	w, _ := harbour(t, options)
	var readers, writers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	for _, reader := range []*Workspace{w, reopen(t, w.Dir(), options)} {
		readers.Go(func() {
			for ctx.Err() == nil {
				hits, searching := reader.Search(t.Context(), "dredging", SearchOptions{})
				_, asking := reader.Query(t.Context(), "When does the ferry sail?", QueryOptions{})
				_, listing := reader.Claims(ClaimFilter{})
				if err := errors.Join(searching, asking, listing); err != nil || !strings.Contains(fmt.Sprint(hits), "Dredging") {
					t.Errorf("%v; hits = %+v", err, hits)
					return
				}
			}
		})
	}
	for n := range 2 {
		writer, name := reopen(t, w.Dir(), options), fmt.Sprintf("ferry%d.md", n)
		writers.Go(func() {
			for hour := range 3 {
				_, adding := writer.Ingest(t.Context(), IngestOptions{Files: []File{{name, fmt.Appendf(nil, "The ferry to Port Ellery sails at %d am.", hour+1)}}})
				_, rebuilding := writer.Rebuild(t.Context())
				_, removing := writer.Remove(t.Context(), RemoveOptions{Sources: []string{name}, Force: true})
				if err := errors.Join(adding, rebuilding, removing); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	stop()
	readers.Wait()
	mustBeSound(t, w)
}
