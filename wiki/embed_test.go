package wiki

import (
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

func wantEmbedded(t *testing.T, w *Workspace, lacking int) {
	t.Helper()
	if s := must(w.Status())(t); s.Chunks == 0 || s.Embedded != s.Chunks-lacking || s.Pending != lacking {
		t.Fatalf("status = %+v, want %d chunks without a vector", s, lacking)
	}
}

func countNeighbours(t *testing.T, w *Workspace) int {
	return must(catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) (count int) {
		for chunk := range c.Claims.NextChunk() {
			count += len(c.Neighbours.Of(chunk))
		}
		return count
	}))(t)
}

func TestChangingTheEmbedderNeverMixesVectors(t *testing.T) {
	first, second := llmtest.New(t, nil), llmtest.New(t, nil)
	first.SetEmbedder(func(string) []float32 { return []float32{1, 0} })
	axis := 0
	second.SetEmbedder(func(string) []float32 { // nothing is near anything else
		vector := make([]float32, 16)
		axis++
		vector[axis%16] = 1
		return vector
	})
	w, _ := harbour(t, embeddingAt(first))
	chunks := must(w.Status())(t).Chunks
	if wantEmbedded(t, w, 0); countNeighbours(t, w) == 0 {
		t.Fatal("no neighbours")
	}

	other := reopen(t, w.Dir(), Options{Embedder: "openai:other", Getenv: second.Env})
	wantEmbedded(t, other, chunks)
	mustBeSound(t, other)
	mustIngest(t, other)
	wantEmbedded(t, other, 0)
	noError(t, other.folder.Search(func(_ *catalog.Catalog, index retrieve.Index) error {
		for chunk := range uint32(chunks) {
			if vector := must(index.Vectors(t.Context(), []uint32{chunk + 1}))(t)[0]; len(vector) != 16 {
				t.Errorf("chunk %d has the vector %v", chunk+1, vector)
			}
		}
		return nil
	}))
	if n := countNeighbours(t, other); n > 0 {
		t.Errorf("%d neighbours by the first embedder remain", n)
	}
	mustBeSound(t, other)

	mustIngest(t, w)
	if wantEmbedded(t, w, 0); textsEmbedded(first) != chunks || countNeighbours(t, w) == 0 {
		t.Errorf("going back embedded %d texts for %d chunks", textsEmbedded(first), chunks)
	}
}

func TestVectorsAreFilledInLater(t *testing.T) {
	server := llmtest.New(t, nil)
	var notices noticeLog
	options := embeddingAt(server)
	options.Notice = notices.add
	w, docs := harbour(t, options)
	server.Intercept(func(llmtest.Request) (llmtest.Reply, bool) {
		return llmtest.Error(http.StatusUnauthorized, "", "Not today."), true
	})
	writeFiles(t, docs, map[string]string{"a.md": "The ferry sails at dawn."})
	moveFile(t, docs, "tern.md", "z.md")
	mustIngest(t, w)
	if wantEmbedded(t, w, 1); notices.saying("keywords still work") != 1 {
		t.Errorf("notices: %q", notices.lines)
	}
	if !slices.Contains(pagesSaying(t, w, "ferry"), "wiki/sources/docs/a.md") {
		t.Error("the page waited for its vectors")
	}
	server.Intercept(nil)
	mustIngest(t, w)
	wantEmbedded(t, w, 0)
	mustBeSound(t, w)
}

func TestOfflineWarnsOnceAndWorksByKeywords(t *testing.T) {
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", filepath.Join(t.TempDir(), "hub"))
	t.Setenv("HF_HUB_OFFLINE", "1")
	var notices noticeLog
	w, _ := harbour(t, Options{Embedder: "example/embedder", Reranker: "example/reranker", Notice: notices.add})
	before := filesUnder(t, w, ".")
	mustIngest(t, w)
	sameFiles(t, filesUnder(t, w, "."), before)
	if hits := must(w.Search(t.Context(), "dredging", SearchOptions{}))(t); len(hits) == 0 || len(notices.lines) != 1 {
		t.Errorf("%d hits; notices: %q", len(hits), notices.lines)
	}
	wantEmbedded(t, w, must(w.Status())(t).Chunks)
}
