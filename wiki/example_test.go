package wiki_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ibid-wiki/ibid/wiki"
)

func Example() {
	dir, err := os.MkdirTemp("", "wiki")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if _, err := wiki.Init(dir); err != nil {
		log.Fatal(err)
	}
	w, err := wiki.Open(dir, wiki.Options{Embedder: "none"})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()

	ctx := context.Background()
	if _, err := w.Ingest(ctx, wiki.IngestOptions{Paths: []string{"../examples/vendors"}}); err != nil {
		log.Fatal(err)
	}
	answer, err := w.Query(ctx, "When did the Kessock plant open?", wiki.QueryOptions{})
	if err != nil {
		log.Fatal(err)
	}
	cited := answer.Sentences[0].Citations[0]
	fmt.Printf("%s:%d: %s\n", cited.Source, cited.Line, cited.Quote)
	// Output: raw/vendors/kessock-plant.md:3: The Kessock plant opened in 1987 and runs three shifts.
}
