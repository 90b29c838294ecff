package derive

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// FindDisputes compares anew the claims and sources under each key that a source has brought or taken away.
func (w *Writer) FindDisputes(ctx context.Context) error {
	const keysPerView = 8192
	stale, err := catalog.Get(w.Ledger, func(c *catalog.Catalog) []conflict.Key { return c.Disputes.StaleKeys() })
	if err != nil || len(stale) == 0 {
		return err
	}
	parts := slices.Collect(slices.Chunk(stale, keysPerView))
	var mutex sync.Mutex
	found := map[conflict.Key][]dispute.Dispute{}
	err = parallel.Each(ctx, len(parts), func(i int) error {
		return w.Inspect(func(c *catalog.Catalog) {
			changes := c.Disputes.Finder().Changes(parts[i])
			mutex.Lock()
			defer mutex.Unlock()
			maps.Copy(found, changes)
		})
	})
	if err != nil {
		return err
	}
	return w.Update(func(c *catalog.Catalog) { c.Disputes.Set(found) })
}

// cosinesFile lies beside an embedder's vectors, so that a rebuild need not ask it again.
// It is a JSON object from a suspect's id to the cosine of its texts.
const cosinesFile = "/cosines.json"

// Suspects returns the pairs that wait, and the cosines that the embedder has given so far.
func Suspects(ws *files.Folder) (suspects []dispute.Suspect, cosines map[string]float32, err error) {
	if suspects, err = catalog.Get(ws.Ledger, func(c *catalog.Catalog) []dispute.Suspect { return c.Disputes.Suspects() }); err != nil || len(suspects) == 0 {
		return nil, nil, err
	}
	vectors := ws.Vectors()
	data, err := vectors.Root.Read(vectors.Name + cosinesFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if json.Unmarshal(data, &cosines) != nil || cosines == nil {
		cosines = map[string]float32{} // what was lost is embedded again
	}
	return suspects, cosines, nil
}

// JudgeSuspects settles the suspects whose cosines are known or fresh, and keeps those. It calls no model.
func (w *Writer) JudgeSuspects(fresh map[string]float32) error {
	suspects, cosines, err := Suspects(w.Folder)
	if err != nil || len(suspects) == 0 {
		return err
	}
	if maps.Copy(cosines, fresh); len(fresh) > 0 {
		data, err := json.Marshal(cosines)
		if vectors := w.Vectors(); err == nil {
			err = vectors.Root.Write(vectors.Name+cosinesFile, data)
		}
		if err != nil {
			return err
		}
	}
	return w.Update(func(c *catalog.Catalog) {
		for _, s := range suspects {
			if cosine, known := cosines[s.ID]; known {
				c.Disputes.Examine(s, cosine)
			}
		}
	})
}
