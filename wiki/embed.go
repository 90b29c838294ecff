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

	// A neighbour is at least this near. The shortlist is short because a missed neighbour costs little.
	neighbourCosine    = 0.4
	neighbourShortlist = 64
	neighboursSought   = 12
)

// inSpace runs use with the embedder's vectors open.
func (w *Workspace) inSpace(c *catalog.Catalog, use func(*retrieve.Space) error) error {
	space, err := c.Index.Space(w.vectors())
	if err != nil {
		return err
	}
	defer space.Close()
	return use(space)
}

func (w *Workspace) viewSpace(read func(*catalog.Catalog, *retrieve.Space) error) error {
	return w.view(func(c *catalog.Catalog) error {
		return w.inSpace(c, func(space *retrieve.Space) error { return read(c, space) })
	})
}

func (w *Workspace) updateSpace(write func(*catalog.Catalog, *retrieve.Space)) error {
	return catalog.Update(w.ledger, func(c *catalog.Catalog) error {
		return w.inSpace(c, func(space *retrieve.Space) error {
			write(c, space)
			return nil
		})
	})
}

// eachSpace runs read with the vectors of every embedder that the workspace has kept for itself.
func (w *Workspace) eachSpace(read func(retrieve.Vectors, *catalog.Catalog, *retrieve.Space)) error {
	folders, _ := w.root.ReadDir(".ibid/vectors") // absent until something is embedded
	return w.view(func(c *catalog.Catalog) error {
		for _, folder := range folders {
			if !folder.IsDir() {
				continue
			}
			vectors := retrieve.Vectors{Root: w.root, Name: ".ibid/vectors/" + folder.Name()}
			space, err := c.Index.Space(vectors)
			if err != nil {
				return err
			}
			read(vectors, c, space)
			if err := space.Close(); err != nil {
				return err
			}
		}
		return nil
	})
}

// eraseVectors overwrites the slots that choose lists, in each embedder's file.
func (w *Workspace) eraseVectors(choose func(*catalog.Catalog, *retrieve.Space) []uint32) error {
	chosen := map[retrieve.Vectors][]uint32{}
	err := w.eachSpace(func(vectors retrieve.Vectors, c *catalog.Catalog, space *retrieve.Space) {
		chosen[vectors] = choose(c, space)
	})
	for vectors, slots := range chosen {
		if err == nil {
			err = vectors.Erase(slots)
		}
	}
	return err
}

// embed gives each chunk whose text was embedded before its vector, then finds
// its neighbours. It calls no model: embedMissing does, once the writer has gone.
func (w *writer) embed(ctx context.Context) error {
	if w.settings.Embedder == off {
		return nil
	}
	if err := w.adoptVectors(); err != nil {
		return err
	}
	if vectors := w.vectors(); vectors.Root.Gone(vectors.Name) {
		return nil
	}
	missing, err := w.missingVectors()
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

func (w *Workspace) missingVectors() (chunks []uint32, err error) {
	err = w.viewSpace(func(_ *catalog.Catalog, space *retrieve.Space) error {
		chunks = space.Missing()
		return nil
	})
	return chunks, err
}

// adoptVectors starts afresh with the chunks whose vectors were another embedder's, or in a file that was cut short.
func (w *writer) adoptVectors() error {
	intact := false
	err := w.viewSpace(func(_ *catalog.Catalog, space *retrieve.Space) error {
		intact = space.Intact()
		return nil
	})
	if err != nil || intact {
		return err
	}
	return w.updateSpace(func(c *catalog.Catalog, space *retrieve.Space) {
		missing := space.Missing()
		space.Adopt()
		c.ForgetNeighbours(missing)
	})
}

// embedMissing has the embedder give a vector to each chunk that lacks one. If
// it cannot be had or fails, they are left for a later run.
func (m *modelWork) embedMissing(ctx context.Context) error {
	if m.settings.Embedder == off {
		return nil
	}
	if missing, err := m.missingVectors(); err != nil || len(missing) == 0 {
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
	missing, err := m.missingVectors()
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
			if err := w.adoptVectors(); err != nil {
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
	err = w.viewSpace(func(c *catalog.Catalog, space *retrieve.Space) error {
		for _, id := range chunks {
			if p := c.Passage(id); p != nil {
				text := p.Embedded()
				key := retrieve.VectorKey(text)
				batch.chunks, batch.keys, batch.texts[key] = append(batch.chunks, id), append(batch.keys, key), text
			}
		}
		batch.lacking = space.Lacks(batch.keys)
		return nil
	})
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
	var added, readyKeys []uint64
	var vectors [][]float32
	for _, key := range batch.lacking {
		if fresh[key] != nil {
			added, vectors = append(added, key), append(vectors, fresh[key])
		}
	}
	var ready []uint32
	for i, key := range batch.keys {
		if fresh[key] != nil || !slices.Contains(batch.lacking, key) {
			ready, readyKeys = append(ready, batch.chunks[i]), append(readyKeys, key)
		}
	}
	if err := w.vectors().Append(added, vectors); err != nil || len(ready) == 0 {
		return err
	}
	return w.updateSpace(func(c *catalog.Catalog, space *retrieve.Space) {
		space.Attach(ready, readyKeys)
		c.AwaitNeighbours(ready)
	})
}

// locate finds the neighbours of newly embedded chunks in the vector index, and
// owes the pages that those lead to. This is how a passage reaches a page whose
// subject it never names.
func (w *writer) locate(ctx context.Context) error {
	for {
		chunks, err := catalog.Get(w.ledger, (*catalog.Catalog).NextUnlocated)
		if err != nil || chunks == nil {
			return err
		}
		nearest := make([][]retrieve.Hit, len(chunks))
		const perView = 64
		err = parallel.Each(ctx, (len(chunks)+perView-1)/perView, func(part int) error {
			return w.viewSpace(func(c *catalog.Catalog, space *retrieve.Space) (err error) {
				for i := part * perView; err == nil && i < min((part+1)*perView, len(chunks)); i++ {
					nearest[i], err = neighbours(ctx, c, space, chunks[i])
				}
				return err
			})
		})
		if err != nil {
			return err
		}
		err = w.update(func(c *catalog.Catalog) {
			var owed []string
			offer := func(chunk uint32, near retrieve.Hit) {
				if c.AddNeighbour(chunk, near) {
					owed = append(owed, c.Passage(chunk).PageKeys()...)
				}
			}
			for i, chunk := range chunks {
				for _, near := range nearest[i] {
					offer(chunk, near)
					offer(near.Chunk, retrieve.Hit{Chunk: chunk, Score: near.Score})
				}
			}
			c.Owe(owed)
			c.Located(chunks)
		})
		if err != nil {
			return err
		}
	}
}

// neighbours returns the chunks near one, leaving out those that merely surround it in its source.
func neighbours(ctx context.Context, c *catalog.Catalog, space *retrieve.Space, chunk uint32) ([]retrieve.Hit, error) {
	vector, own := space.Vector(chunk), c.Index.Entry(chunk)
	if vector == nil || own.Minor {
		return nil, nil
	}
	hits, err := space.Nearest(ctx, vector, neighboursSought, neighbourShortlist)
	return slices.DeleteFunc(hits, func(hit retrieve.Hit) bool {
		other := c.Index.Entry(hit.Chunk)
		const surroundings = 5
		return hit.Score < neighbourCosine || other.Minor ||
			other.Source == own.Source && max(hit.Chunk, chunk)-min(hit.Chunk, chunk) <= surroundings
	}), err
}
