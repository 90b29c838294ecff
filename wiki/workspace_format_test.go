package wiki

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

const format1 = "testdata/format1.tar.gz"

var updateFixture = flag.Bool("update-fixture", false, "make "+format1+" again; never after format 1 is released")

// makeFormat1 builds the fixture through the public API. Its files have no
// origin, so that it holds no path of the machine that made it.
func makeFormat1(t *testing.T) {
	w := newWorkspace(t, embeddingAt(llmtest.New(t, nil)))
	docs := harbourDocs()
	ingestWith(t, w, IngestOptions{Files: []File{{"carrier.md", []byte(docs["tern.md"])}, {"ellery.md", []byte(docs["ellery.md"])}, {"terms.md", []byte(docs["memos/terms.md"])}}})
	ingestWith(t, w, IngestOptions{Files: []File{{"hours.txt", []byte("The caf\xe9 opens at 9.\r\n")}}, Encoding: "windows-1252", Date: "2024-03-15"})
	annotate(t, w, "Tern Shipping", "one")
	replaceIn(t, w.folder.Path(must(w.Page("Port Ellery"))(t).Path), "\n# ", "\nMy own remark.\n\n# ")
	replaceIn(t, w.folder.Path("raw/ellery.md"), "$40,000", "$55,000")
	moveFile(t, w.folder.Path("raw"), "carrier.md", "tern.md")
	mustIngest(t, w)
	must(w.Query(t.Context(), "What does dredging at Port Ellery cost?", QueryOptions{Save: true}))(t)

	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	files := filesUnder(t, w, ".")
	for _, path := range slices.Sorted(maps.Keys(files)) {
		noError(t, archive.WriteHeader(&tar.Header{Name: path, Mode: 0o644, Size: int64(len(files[path]))}))
		must(io.WriteString(archive, files[path]))(t)
	}
	noError(t, errors.Join(archive.Close(), zipped.Close(), os.MkdirAll(filepath.Dir(format1), 0o755), os.WriteFile(format1, packed.Bytes(), 0o644)))
}

func unpackFixture(t *testing.T, name string) string {
	archive, files := tar.NewReader(must(gzip.NewReader(strings.NewReader(contentOf(t, name))))(t)), map[string]string{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return writeFiles(t, t.TempDir(), files)
		}
		noError(t, err)
		files[header.Name] = string(must(io.ReadAll(archive))(t))
	}
}

// Every later version must open this workspace as it stands, and rebuild it.
func TestFormat1Opens(t *testing.T) {
	if *updateFixture {
		makeFormat1(t)
	}
	server := llmtest.New(t, nil)
	w := reopen(t, unpackFixture(t, format1), embeddingAt(server))
	for _, stage := range []string{"as it stands", "rebuilt"} {
		t.Log(stage)
		wantSources(t, w, "raw/ellery.md", "raw/hours.txt", "raw/terms.md", "raw/tern.md")
		cited := map[string]Citation{}
		for _, claim := range must(w.Claims(ClaimFilter{}))(t) {
			cited[claim.Text] = claim.Citations[0]
		}
		if c := cited["Dredging at Port Ellery costs $55,000 a year."]; len(cited) != 8 || c.Source != "raw/ellery.md" || c.Start != 60 || c.End != 105 || c.Line != 3 {
			t.Errorf("claims = %+v", cited)
		}
		if c := cited["The café opens at 9."]; c.Date != "2024-03-15" {
			t.Errorf("the café is cited as %+v", c)
		}
		if s := must(w.Status())(t); s.Conflicts != 1 || s.Embedded != s.Chunks || s.Pending != 0 {
			t.Errorf("status = %+v", s)
		}
		if hits := must(w.Search(t.Context(), "barges", SearchOptions{}))(t); len(hits) == 0 || hits[0].Source != "raw/tern.md" {
			t.Errorf("hits = %+v", hits)
		}
		wantAnnotated(t, w, "Tern Shipping", "one")
		for folder, text := range map[string]string{"wiki/answers": "$55,000", files.HistoryFolder: "$40,000", ".ibid/journal/edits": "My own remark."} {
			if !strings.Contains(fmt.Sprint(filesUnder(t, w, folder)), text) {
				t.Errorf("%s lacks %q", folder, text)
			}
		}
		if problems := must(w.Check(t.Context(), CheckOptions{}))(t).Problems; len(problems) > 0 {
			t.Errorf("check: %+v", problems)
		}
		mustRebuild(t, w)
	}
	mustBeSound(t, w)
}
