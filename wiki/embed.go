package wiki

import (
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

// embed gives each chunk its vector, then finds its neighbours. Without an
// embedder it leaves both for a later run.
func (w *writer) embed(ctx context.Context) error {
	if w.settings.Embedder == off {
		return nil
	}
	var missing []uint32
	intact := false
	err := w.viewSpace(func(_ *catalog.Catalog, space *retrieve.Space) error {
		missing, intact = space.Missing(), space.Intact()
		return nil
	})
	if err == nil && !intact { // another embedder, or a file that was cut short
		err = w.updateSpace(func(c *catalog.Catalog, space *retrieve.Space) {
			space.Adopt()
			c.ForgetNeighbours(missing)
		})
	}
	if err == nil && len(missing) > 0 {
		err = w.embedChunks(ctx, missing)
	}
	if err != nil {
		return err
	}
	return w.locate(ctx)
}

// embedChunks embeds in batches. If the embedder cannot be had, the chunks
// whose text was embedded before still get their vectors.
func (w *writer) embedChunks(ctx context.Context, missing []uint32) error {
	done, unreadable, available := 0, 0, true
	for chunks := range slices.Chunk(missing, embedBatch) {
		keys, texts := make([]uint64, len(chunks)), map[uint64]string{}
		var lacking []uint64
		err := w.viewSpace(func(c *catalog.Catalog, space *retrieve.Space) error {
			for i, id := range chunks {
				if p := c.Passage(id); p != nil {
					text := p.Embedded()
					keys[i] = retrieve.VectorKey(text)
					texts[keys[i]] = text
				}
			}
			lacking = space.Lacks(keys)
			return ctx.Err()
		})
		if err == nil && len(lacking) > 0 && available {
			var model *embedder
			if model, err = w.embedder(ctx); model != nil && err == nil {
				w.progress("embedding", "chunks", done, len(missing))
				var skipped int
				skipped, err = w.appendVectors(ctx, model, lacking, texts)
				unreadable += skipped
			}
			if available = model != nil && err == nil; available {
				lacking = nil
			} else if errors.Is(err, llm.ErrFatal) || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrBadReply) {
				w.notice("%v; keywords still work, and a later `ibid ingest` adds the vectors", err)
				err = nil
			}
		}
		if err == nil {
			err = w.attach(chunks, keys, lacking)
		}
		if err != nil {
			return err
		}
		done += len(chunks)
	}
	w.progress("embedding", "chunks", done, len(missing))
	if unreadable*4 > len(missing) {
		w.notice("the embedder cannot read the script of %d of these %d chunks, so only keywords find them; set IBID_EMBEDDER=%s to search them by meaning",
			unreadable, len(missing), multilingualEmbedder)
	}
	return nil
}

// attach gives chunks the vectors with their keys, other than those that the file lacks.
func (w *writer) attach(chunks []uint32, keys, lacking []uint64) error {
	var ready []uint32
	var readyKeys []uint64
	for i, key := range keys {
		if !slices.Contains(lacking, key) {
			ready, readyKeys = append(ready, chunks[i]), append(readyKeys, key)
		}
	}
	if len(ready) == 0 {
		return nil
	}
	return w.updateSpace(func(c *catalog.Catalog, space *retrieve.Space) {
		space.Attach(ready, readyKeys)
		c.AwaitNeighbours(ready)
	})
}

// appendVectors embeds and stores the texts with these keys. One in a script
// that the model cannot read gets zeros, which match nothing; it returns how many did.
func (w *writer) appendVectors(ctx context.Context, model *embedder, keys []uint64, texts map[uint64]string) (unreadable int, err error) {
	var readable []string
	var ordered, rest []uint64
	for _, key := range keys {
		if model.reads(texts[key]) {
			ordered, readable = append(ordered, key), append(readable, texts[key])
		} else {
			rest = append(rest, key)
		}
	}
	vectors, err := model.embed(ctx, readable)
	if err != nil {
		return 0, err
	}
	for range rest {
		vectors = append(vectors, make([]float32, model.local.Dim()))
	}
	return len(rest), w.vectors().Append(append(ordered, rest...), vectors)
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
			compareNeighbours(c, chunks)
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
