package wiki

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	embedBatch = 256 // chunks per commit: a few seconds of work, which is all that a crash loses

	multilingualEmbedder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)

// eachVectorFile runs do on the vectors of every embedder that the workspace has kept for itself.
func (w *Workspace) eachVectorFile(do func(retrieve.VectorFile) error) error {
	folders, _ := w.root.ReadDir(".ibid/vectors") // absent until something is embedded
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		if err := do(retrieve.VectorFile{Root: w.root, Name: ".ibid/vectors/" + folder.Name()}); err != nil {
			return err
		}
	}
	return nil
}

// indexSize counts the chunks, and those that have a vector from the embedder.
func (w *Workspace) indexSize(ctx context.Context) (size retrieve.Size, err error) {
	err = w.search(func(_ *catalog.Catalog, index retrieve.Index) error {
		size, err = index.Size(ctx)
		return err
	})
	return size, err
}

// embed gives each chunk whose text was embedded before its vector, then finds
// its neighbours. It calls no model: embedMissing does, once the writer has gone.
func (w *writer) embed(ctx context.Context) error {
	if w.settings.Embedder == off {
		return nil
	}
	if err := w.adoptVectors(ctx); err != nil {
		return err
	}
	if vectors := w.vectors(); vectors.Root.Gone(vectors.Name) {
		return nil
	}
	missing, err := w.missingVectors(ctx)
	for chunks := range slices.Chunk(missing, embedBatch) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = w.attach(chunks, nil)
		}
	}
	if err != nil {
		return err
	}
	if err := w.judgeSuspects(nil); err != nil {
		return err
	}
	return w.locate(ctx)
}

// missingVectors lists the chunks that have no vector from the embedder.
func (w *Workspace) missingVectors(ctx context.Context) (chunks []uint32, err error) {
	err = w.search(func(_ *catalog.Catalog, index retrieve.Index) error {
		chunks, err = index.Unembedded(ctx)
		return err
	})
	return chunks, err
}

// adoptVectors starts afresh with the chunks whose vectors were another embedder's, or in a file that was cut short.
func (w *writer) adoptVectors(ctx context.Context) error {
	if size, err := w.indexSize(ctx); err != nil || size.Lost == 0 {
		return err
	}
	missing, err := w.missingVectors(ctx)
	if err != nil {
		return err
	}
	none := make([]retrieve.Embedding, len(missing))
	for i, chunk := range missing {
		none[i].Chunk = chunk
	}
	return w.update(func(c *catalog.Catalog) {
		c.Embed(none)
		c.Neighbours.Forget(missing)
	})
}

// embedMissing has the embedder give a vector to each chunk that lacks one. If
// it cannot be had or fails, they are left for a later run.
func (m *modelWork) embedMissing(ctx context.Context) error {
	if m.settings.Embedder == off {
		return nil
	}
	if missing, err := m.missingVectors(ctx); err != nil || len(missing) == 0 {
		return err
	}
	taken, err := shift{m.Workspace, "embedder " + m.settings.Embedder}.run(again, func(string) error {
		model, err := m.embedder(ctx)
		if model == nil || err != nil {
			return err
		}
		if err = m.embedWith(ctx, model); err != nil && !embedderAtFault(err) {
			return err
		}
		return cmp.Or(m.store(ctx, func(w *writer) error { return inTurn(ctx, w.locate, w.publish) }), err)
	})
	switch {
	case taken:
		m.warn("an earlier run is still embedding, and will take the new text too; until then keywords find it")
	case embedderAtFault(err):
		m.warn("%v; keywords still work, and a later `ibid ingest` adds the vectors", err)
		return nil
	}
	return err
}

func embedderAtFault(err error) bool {
	return errors.Is(err, llm.ErrFatal) || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrBadReply)
}

func (m *modelWork) embedWith(ctx context.Context, model *embedder) error {
	missing, err := m.missingVectors(ctx)
	if err != nil {
		return err
	}
	done, unreadable := 0, 0
	for chunks := range slices.Chunk(missing, embedBatch) {
		m.progress("embedding", "chunks", done, len(missing))
		batch, err := m.batchOf(chunks)
		if err != nil {
			return err
		}
		vectors, skipped, err := model.vectorsFor(ctx, batch)
		if err != nil {
			return err
		}
		err = m.store(ctx, func(w *writer) error {
			if err := w.adoptVectors(context.WithoutCancel(ctx)); err != nil { // what was embedded is kept even after Ctrl-C
				return err
			}
			return w.attach(chunks, vectors)
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		done, unreadable = done+len(chunks), unreadable+skipped
	}
	m.progress("embedding", "chunks", done, len(missing))
	if unreadable*4 > len(missing) {
		m.warn("the embedder cannot read the script of %d of these %d chunks, so only keywords find them; set IBID_EMBEDDER=%s to search them by meaning",
			unreadable, len(missing), multilingualEmbedder)
	}
	return nil
}

// chunkBatch is some chunks as they stand at one moment.
type chunkBatch struct {
	chunks []uint32
	keys   []uint64 // of each chunk's text
	texts  map[uint64]string
	// lacking are the keys that have no vector, each once.
	lacking []uint64
}

// batchOf reads those of some chunks that still exist.
func (w *Workspace) batchOf(chunks []uint32) (batch chunkBatch, err error) {
	batch.texts = map[uint64]string{}
	err = w.view(func(c *catalog.Catalog) error {
		for _, id := range chunks {
			if p := c.Claims.Passage(id); p != nil {
				text := p.Embedded()
				key := retrieve.VectorKey(text)
				batch.chunks, batch.keys, batch.texts[key] = append(batch.chunks, id), append(batch.keys, key), text
			}
		}
		return nil
	})
	if err == nil {
		batch.lacking, err = w.vectors().Lacks(batch.keys)
	}
	return batch, err
}

// vectorsFor embeds the texts that a batch lacks vectors for. One in a script
// that the model cannot read gets zeros, which match nothing; it returns how many did.
func (e *embedder) vectorsFor(ctx context.Context, batch chunkBatch) (vectors map[uint64][]float32, unreadable int, err error) {
	vectors = map[uint64][]float32{}
	var keys []uint64
	var texts []string
	for _, key := range batch.lacking {
		if e.reads(batch.texts[key]) {
			keys, texts = append(keys, key), append(texts, batch.texts[key])
		} else {
			vectors[key] = make([]float32, e.local.Dim())
		}
	}
	unreadable = len(vectors)
	embedded, err := e.embedChunks(ctx, texts)
	for i, vector := range embedded {
		vectors[keys[i]] = vector
	}
	return vectors, unreadable, err
}

// attach gives chunks the vectors of their text, from the file or from fresh.
// It reads the chunks again, so the vector of text that has gone is never stored.
func (w *writer) attach(chunks []uint32, fresh map[uint64][]float32) error {
	batch, err := w.batchOf(chunks)
	if err != nil {
		return err
	}
	var added []uint64
	var vectors [][]float32
	for _, key := range batch.lacking {
		if fresh[key] != nil {
			added, vectors = append(added, key), append(vectors, fresh[key])
		}
	}
	var ready []uint32
	var embeddings []retrieve.Embedding
	for i, key := range batch.keys {
		if fresh[key] != nil || !slices.Contains(batch.lacking, key) {
			ready, embeddings = append(ready, batch.chunks[i]), append(embeddings, retrieve.Embedding{Chunk: batch.chunks[i], Key: key})
		}
	}
	if err := w.vectors().Append(added, vectors); err != nil || len(ready) == 0 {
		return err
	}
	return w.update(func(c *catalog.Catalog) {
		c.Embed(embeddings)
		c.Neighbours.Await(ready)
	})
}

// locate finds the neighbours of newly embedded chunks in the vector index, and
// owes the pages that those lead to. This is how a passage reaches a page whose
// subject it never names.
func (w *writer) locate(ctx context.Context) error {
	for {
		chunks, err := catalog.Get(w.ledger, func(c *catalog.Catalog) []uint32 { return c.Neighbours.NextUnlocated() })
		if err != nil || chunks == nil {
			return err
		}
		const perView = 64
		parts := slices.Collect(slices.Chunk(chunks, perView))
		found := make([][][]retrieve.Hit, len(parts))
		err = parallel.Each(ctx, len(parts), func(i int) error {
			return w.search(func(c *catalog.Catalog, index retrieve.Index) (err error) {
				found[i], err = c.Neighbours.Find(ctx, index, parts[i])
				return err
			})
		})
		if err != nil {
			return err
		}
		if err := w.update(func(c *catalog.Catalog) { c.Neighbours.Located(chunks, slices.Concat(found...)) }); err != nil {
			return err
		}
	}
}
