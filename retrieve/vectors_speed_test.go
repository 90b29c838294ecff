package retrieve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/philippgille/chromem-go"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/internal/disk/disktest"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/retrieve/internal/vecfile"
)

// searchShortlist is the shortlist that a question's search uses.
const searchShortlist = 1500

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// embeddedIndex makes an index with a chunk for each key of a vector folder.
func embeddedIndex(b *testing.B, folder Vectors, keys []uint64) ledger.File {
	file := indexOf(b, make([]string, len(keys)))
	change(b, file, func(x *Index) {
		space, err := x.Space(folder)
		check(b, err)
		defer space.Close()
		space.Attach(space.Missing(), keys)
	})
	return file
}

// openAndSearch opens everything anew, as a process that answers one question does.
func openAndSearch(b *testing.B, file ledger.File, folder Vectors, query []float32, shortlist int) (hits []Hit) {
	check(b, file.View(func(tx *ledger.Tx) error {
		space, err := Open(tx).Space(folder)
		if err == nil {
			defer space.Close()
			hits, err = space.Nearest(b.Context(), query, 10, shortlist)
		}
		return err
	}))
	return hits
}

// BenchmarkOpenAndSearchAgainstPersistentChromem uses 100,000 random vectors.
func BenchmarkOpenAndSearchAgainstPersistentChromem(b *testing.B) {
	const chunks, dimensions = 100_000, 384
	random := rand.New(rand.NewPCG(5, 6))
	keys, vectors, documents := make([]uint64, chunks), make([][]float32, chunks), make([]chromem.Document, chunks)
	for i := range vectors {
		for range dimensions {
			vectors[i] = append(vectors[i], float32(float64(2*random.IntN(2)-1)/math.Sqrt(dimensions)))
		}
		keys[i], documents[i] = uint64(i+1), chromem.Document{ID: strconv.Itoa(i), Embedding: vectors[i]}
	}
	folder, theirFolder := Vectors{Root: disktest.Root(b, b.TempDir()), Name: "."}, b.TempDir()
	check(b, folder.Append(keys, vectors))
	file := embeddedIndex(b, folder, keys)
	noEmbedder := func(context.Context, string) ([]float32, error) { return nil, errors.New("no embedder") }
	persistent := func() *chromem.Collection {
		db, err := chromem.NewPersistentDB(theirFolder, false)
		check(b, err)
		collection, err := db.GetOrCreateCollection("chunks", nil, noEmbedder)
		check(b, err)
		return collection
	}
	check(b, persistent().AddDocuments(b.Context(), documents, 1))
	var ours, theirs time.Duration
	for b.Loop() {
		start := time.Now()
		if hits := openAndSearch(b, file, folder, vectors[7], searchShortlist); hits[0].Chunk != 8 {
			b.Fatalf("got %v", hits)
		}
		ours, start = ours+time.Since(start), time.Now()
		_, err := persistent().QueryEmbedding(b.Context(), vectors[7], 10, nil, nil)
		check(b, err)
		theirs += time.Since(start)
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N), "ibid-ms")
	b.ReportMetric(theirs.Seconds()*1000/float64(b.N), "persistent-ms")
	b.ReportMetric(float64(theirs)/float64(ours), "times-faster")
}

// BenchmarkRecallOfTheShortlist compares a search with an exact one, on the
// default embedder's vectors in the folder IBID_VECTORS, for the first 100
// questions of the file IBID_QUESTIONS.
func BenchmarkRecallOfTheShortlist(b *testing.B) {
	dir := os.Getenv("IBID_VECTORS")
	data, err := os.ReadFile(os.Getenv("IBID_QUESTIONS"))
	if err != nil || dir == "" {
		b.Skip("set IBID_VECTORS and IBID_QUESTIONS")
	}
	folder := Vectors{Root: disktest.Root(b, dir), Name: "."}
	var questions []string
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More() && len(questions) < 100; {
		var line struct{ Question string }
		check(b, decoder.Decode(&line))
		questions = append(questions, line.Question)
	}
	model, err := bert.Load(b.Context(), "sentence-transformers/all-MiniLM-L6-v2", bert.Options{})
	check(b, err)
	defer model.Close()
	queries, err := model.Embed(b.Context(), questions)
	check(b, err)
	stored, err := vecfile.Open(vecfile.Folder(folder))
	check(b, err)
	defer stored.Close()
	file := embeddedIndex(b, folder, stored.Keys())
	for b.Loop() {
		found := 0
		for _, query := range queries {
			exact := openAndSearch(b, file, folder, query, math.MaxInt)
			for _, hit := range openAndSearch(b, file, folder, query, searchShortlist) {
				if slices.Contains(exact, hit) {
					found++
				}
			}
		}
		b.ReportMetric(float64(found)/float64(10*len(queries)), "recall@10")
		b.ReportMetric(float64(stored.Slots), "vectors")
	}
}
