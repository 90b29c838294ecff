package wiki

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// cosinesFile lies beside an embedder's vectors, so that a rebuild need not ask it again.
// It is a JSON object from a suspect's id to the cosine of its texts.
const cosinesFile = "/cosines.json"

// suspects returns the pairs that wait, and the cosines that the embedder has given so far.
func (w *Workspace) suspects() (suspects []dispute.Suspect, cosines map[string]float32, err error) {
	if suspects, err = catalog.Get(w.ledger, func(c *catalog.Catalog) []dispute.Suspect { return c.Disputes.Suspects() }); err != nil || len(suspects) == 0 {
		return nil, nil, err
	}
	vectors := w.vectors()
	data, err := vectors.Root.Read(vectors.Name + cosinesFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if json.Unmarshal(data, &cosines) != nil || cosines == nil {
		cosines = map[string]float32{} // what was lost is embedded again
	}
	return suspects, cosines, nil
}

// judgeSuspects settles the suspects whose cosines are known or fresh, and keeps those. It calls no model.
func (w *writer) judgeSuspects(fresh map[string]float32) error {
	suspects, cosines, err := w.suspects()
	if err != nil || len(suspects) == 0 {
		return err
	}
	if maps.Copy(cosines, fresh); len(fresh) > 0 {
		data, err := json.Marshal(cosines)
		if vectors := w.vectors(); err == nil {
			err = vectors.Root.Write(vectors.Name+cosinesFile, data)
		}
		if err != nil {
			return err
		}
	}
	return w.update(func(c *catalog.Catalog) {
		for _, s := range suspects {
			if cosine, known := cosines[s.ID]; known {
				c.Disputes.Examine(s, cosine)
			}
		}
	})
}

// examineSuspects has the embedder judge the pairs that wait. If it cannot be had, they wait for a later run.
func (m *modelWork) examineSuspects(ctx context.Context) error {
	if m.settings.Embedder == off {
		return nil
	}
	suspects, _, err := m.suspects()
	if err != nil || len(suspects) == 0 {
		return err
	}
	if missing, err := m.missingVectors(ctx); err != nil || len(missing) > 0 {
		return err // it has just failed, or another run has it
	}
	model, err := m.embedder(ctx)
	if model == nil || err != nil {
		return err
	}
	fresh := map[string]float32{}
	for batch := range slices.Chunk(suspects, embedBatch/2) {
		var texts []string
		for _, s := range batch {
			texts = append(texts, s.Texts...)
		}
		vectors, err := model.embedChunks(ctx, texts)
		if embedderAtFault(err) {
			m.warn("%v; a later `ibid ingest` looks for reworded conflicts", err)
			break
		} else if err != nil {
			return err
		}
		for i, s := range batch {
			if fresh[s.ID] = 0; model.reads(s.Texts[0]) {
				fresh[s.ID] = retrieve.Cosine(vectors[2*i], vectors[2*i+1])
			}
		}
	}
	return m.store(ctx, func(w *writer) error {
		if err := w.judgeSuspects(fresh); err != nil {
			return err
		}
		return w.publish(ctx)
	})
}
