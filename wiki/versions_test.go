package wiki

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

const versionsGolden = "testdata/versions.golden"

var updateVersions = flag.Bool("update-versions", false, "write "+versionsGolden+" again, after a version was raised or a sample changed")

// versionSamples returns a file of each format and language, by name.
func versionSamples(t *testing.T) map[string]string {
	samples, archives := map[string]string{}, map[string][]txtar.File{}
	for _, file := range must(txtar.ParseFile("testdata/versions.txtar"))(t).Files {
		if name, part, zipped := strings.Cut(file.Name, "/"); zipped {
			archives[name] = append(archives[name], txtar.File{Name: part, Data: file.Data})
		} else {
			samples[name] = string(file.Data)
		}
	}
	for name, parts := range archives {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for _, part := range parts {
			// Stored, since deflating may change with Go.
			must(must(archive.CreateHeader(&zip.FileHeader{Name: part.Name}))(t).Write(part.Data))(t)
		}
		noError(t, archive.Close())
		samples[name] = packed.String()
	}
	for _, path := range must(filepath.Glob("../chunk/testdata/code/*.in"))(t) {
		samples["code/"+strings.TrimSuffix(filepath.Base(path), ".in")] = contentOf(t, path)
	}
	return samples
}

// resultsOfParts hashes what each part makes of the samples, by the name of its version.
func resultsOfParts(t *testing.T, w *Workspace, samples map[string]string) map[string]string {
	results := map[string]string{}
	add := func(part string, values ...any) {
		results[part] = files.Hash(append([]byte(results[part]), must(json.Marshal(values))(t)...))[:16]
	}
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		data := []byte(samples[name])
		doc := must(chunk.Read(t.Context(), name, data, chunk.Options{}))(t)
		add("readersVersion", doc.Format, doc.Text, doc.Title, doc.Date, doc.Aliases, doc.PageStarts)
		add("secretsVersion", secret.Store(name, data) != "", secret.Mask(doc.Text, secret.Find(name, doc.Text)))
		add("chunkerVersion", doc.Sections, doc.Sentences, doc.Chunks, doc.Links, doc.Code)
		add("analyserVersion", lex.Terms(doc.Text), subject.Find(doc, name))
	}
	mustIngest(t, w, docsFolder(t, samples))
	pages := filesUnder(t, w, "wiki")
	delete(pages, "wiki/log.md")
	add("pagesVersion", pages)
	return results
}

func TestVersionsFollowTheirParts(t *testing.T) {
	type record struct {
		Makers, Samples string
		Results         map[string]string
	}
	w, samples := newWorkspace(t, Options{}), versionSamples(t)
	now := record{w.folder.Makers(), files.Hash(fmt.Append(nil, samples))[:16], resultsOfParts(t, w, samples)}
	var before record
	noError(t, json.Unmarshal([]byte(contentOf(t, versionsGolden)), &before))

	switch {
	case now.Makers == before.Makers && now.Samples == before.Samples:
		// Each part feeds those after it, so the first that differs is the one that changed.
		for _, part := range []string{"readersVersion", "secretsVersion", "chunkerVersion", "analyserVersion", "pagesVersion"} {
			if now.Results[part] != before.Results[part] {
				t.Fatalf("the same files now give other results; raise %s in versions.go, then run this test with -update-versions", part)
			}
		}
	case *updateVersions:
		noError(t, os.WriteFile(versionsGolden, append(must(json.MarshalIndent(now, "", "\t"))(t), '\n'), 0o644))
	default:
		t.Fatal("a version or a sample has changed; run this test with -update-versions")
	}
}

func TestALedgerOfOtherVersionsIsMadeAgain(t *testing.T) {
	server, notices := llmtest.New(t, nil), &noticeLog{}
	options := embeddingAt(server)
	w, _ := harbour(t, options)
	annotate(t, w, "Tern Shipping", "one")
	must(w.Decide(t.Context(), Decision{Action: "resolve", IDs: []string{reviewList(t, w, false)[0].ID}, Keep: "2"}))(t)
	must(w.Query(t.Context(), "What does dredging at Port Ellery cost?", QueryOptions{Save: true}))(t)
	want := copyWorkspace(t, w)

	// An older ibid made the ledger, and wrote a page otherwise.
	w.folder.Ledger.Makers = "readers 0"
	mustRebuild(t, w)
	noError(t, os.Remove(w.folder.Path(must(w.Page("Port Ellery"))(t).Path)))
	noError(t, w.Close())

	calls := len(server.Requests())
	options.Notice = notices.add
	for range 2 {
		w = reopen(t, w.Dir(), options)
	}
	if got := notices.saying("another version of ibid"); got != 1 {
		t.Errorf("the ledger was made again %d times, want once: %q", got, notices.lines)
	}
	if got := len(server.Requests()) - calls; got != 0 {
		t.Errorf("%d calls of a model, want none", got)
	}
	if s := must(w.Status())(t); s.Conflicts != 0 || s.Embedded != s.Chunks {
		t.Errorf("status = %+v, want the decision and the vectors kept", s)
	}
	sameWiki(t, w, want)
	mustBeSound(t, w)
}
