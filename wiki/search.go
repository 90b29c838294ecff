package wiki

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Citation is a place in a source, with the exact text there.
type Citation = provenance.Citation

// Mode says how passages are found.
type Mode string

// The modes. The last four are the plain methods that the bench compares the others with.
const (
	// ModeHybrid, the default, searches the passages and walks the wiki's links.
	ModeHybrid Mode = "hybrid"
	// ModeWiki is ModeHybrid kept to what pages show.
	ModeWiki Mode = "wiki"
	// ModeRAG searches the passages by keyword and by meaning, and reranks them.
	ModeRAG Mode = "rag"
	// ModeKeyword is BM25 alone.
	ModeKeyword Mode = "keyword"
	// ModeVector is an exact search of the vectors alone.
	ModeVector Mode = "vector"
	// ModeTwoStep is ModeRAG, searching again with terms from the first hits.
	ModeTwoStep Mode = "two-step"
)

const (
	defaultHits    = 10
	maxHits        = 10_000
	maxQuestionLen = 4000 // characters
)

// Scope limits a search to some sources. The zero Scope is all of them.
type Scope struct {
	// Source is the start of a path in raw/, with or without "raw/", or of an origin.
	Source string
	// AsOf leaves out the sources dated after it: YYYY-MM-DD, YYYY-MM or YYYY. Undated ones stay.
	AsOf string
}

// SearchOptions adjusts Search.
type SearchOptions struct {
	Scope
	Mode Mode
	// K is the most hits to return; 0 means 10.
	K int
}

// Hit is a passage that a search found.
type Hit struct {
	Citation
	Score float64 `json:"score"`
	// Via are the pages that were walked to reach it.
	Via []string `json:"via"`
}

// Search returns the passages that best match a query, best first.
func (w *Workspace) Search(ctx context.Context, query string, options SearchOptions) ([]Hit, error) {
	if options.K < 0 || options.K > maxHits {
		return nil, invalid("the number of hits must be from 1 to %d, not %d", maxHits, options.K)
	}
	engine, err := w.engine(ctx, query, options.Scope, options.Mode)
	if err != nil {
		return nil, err
	}
	found, err := walk.Search(ctx, engine, walk.Request{Question: query, Mode: string(cmp.Or(options.Mode, ModeHybrid)), K: cmp.Or(options.K, defaultHits)})
	return publicHits(found), err
}

func publicHits(found []walk.Hit) []Hit {
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = Hit{Citation: hit.Cite(0, len(hit.Pointers)), Score: hit.Score, Via: append([]string{}, hit.Via...)}
	}
	return hits
}

func checkQuestion(question string, scope Scope, mode Mode) error {
	switch length := utf8.RuneCountInString(question); {
	case strings.TrimSpace(question) == "":
		return invalid("the question is empty")
	case length > maxQuestionLen:
		return invalid("the question has %d characters and the limit is %d; ask it in fewer words", length, maxQuestionLen)
	case !slices.Contains([]Mode{"", ModeHybrid, ModeWiki, ModeRAG, ModeKeyword, ModeVector, ModeTwoStep}, mode):
		return invalid("there is no mode %q; use hybrid, wiki or rag", mode)
	case scope.AsOf != "" && !isDate(scope.AsOf):
		return invalid("the date %q is not YYYY-MM-DD, YYYY-MM or YYYY", scope.AsOf)
	}
	return nil
}

// filter selects the sources in scope.
func (s Scope) filter(c *catalog.Catalog) (provenance.Filter, error) {
	if s == (Scope{}) {
		return provenance.Filter{}, nil
	}
	named, err := sourcesUnder(c, s.Source)
	var ids []uint32
	for _, source := range named {
		if shared := min(len(source.Date), len(s.AsOf)); source.Date[:shared] <= s.AsOf[:shared] {
			ids = append(ids, source.ID)
		}
	}
	return provenance.Only(ids...), err
}

// engine checks a question and gathers what can help to answer it. Its views
// are restricted to the scope.
func (w *Workspace) engine(ctx context.Context, question string, scope Scope, mode Mode) (engine retrieve.Engine, err error) {
	if err := checkQuestion(question, scope, mode); err != nil {
		return engine, err
	}
	var filter provenance.Filter
	var size retrieve.Size
	err = w.search(func(c *catalog.Catalog, index retrieve.Index) (err error) {
		if filter, err = scope.filter(c); err == nil && mode != ModeKeyword && w.settings.Embedder != off {
			size, err = index.Size(ctx)
		}
		return err
	})
	if err != nil {
		return engine, err
	}
	if size.Embedded > 0 {
		model, err := w.embedder(ctx)
		if err != nil {
			return engine, err
		}
		if model != nil && model.reads(question) {
			engine.Embed = w.forgiving(model.embed)
		}
	}
	if size.Chunks > 0 && mode != ModeVector {
		engine.Rerank = w.reranker(ctx, question)
	}
	engine.View = func(read func(*retrieve.Corpus, retrieve.Index) error) error {
		return w.search(func(c *catalog.Catalog, index retrieve.Index) error { return read(c.Within(filter), index) })
	}
	return engine, ctx.Err()
}

// forgiving lets a question go on by keywords when the embedder's server fails:
// after one warning, its vectors are nil, which are near nothing.
func (w *Workspace) forgiving(embed func(context.Context, []string) ([][]float32, error)) func(context.Context, []string) ([][]float32, error) {
	failed := false
	return func(ctx context.Context, texts []string) ([][]float32, error) {
		if !failed {
			vectors, err := embed(ctx, texts)
			if err == nil || ctx.Err() != nil {
				return vectors, err
			}
			w.notice("%v; going on with keywords alone", err)
			failed = true
		}
		return make([][]float32, len(texts)), nil
	}
}
