package wiki

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/dispute"
)

// cosinesFile lies beside an embedder's vectors, so that a rebuild need not ask it again.
// It is a JSON object from a suspect's id to the cosine of its texts.
const cosinesFile = "/cosines.json"

// sameMeaning is the cosine that confirms a suspect. Below it, two matters on one subject are as close as two wordings of one.
const sameMeaning = 0.88

// suspect is a pair of sentences that are worded too differently for the rule to tell: they conflict if they are close in meaning.
type suspect struct {
	catalog.Dispute
	id    string // a hash of texts
	texts []string
}

func suspectsIn(c *catalog.Catalog) (suspects []suspect) {
	for _, d := range c.Suspects() {
		a, okA := c.Claim(d.A)
		if b, okB := c.Claim(d.B); okA && okB {
			v := conflict.Compare(c.Reading(a), c.Reading(b))
			d.Relation, d.Difference, d.Suspected = v.Relation, v.Difference, true
			texts := []string{a.Text(), b.Text()}
			for _, at := range v.Difference { // the figure that differs would set them apart
				texts[1] = strings.Replace(texts[1], at.B, at.A, 1)
			}
			suspects = append(suspects, suspect{d, dispute.Hash(texts...), texts})
		}
	}
	return suspects
}

// suspects returns the pairs that wait, and the cosines that the embedder has given so far.
func (w *Workspace) suspects() (suspects []suspect, cosines map[string]float32, err error) {
	if suspects, err = catalog.Get(w.ledger, suspectsIn); err != nil || len(suspects) == 0 {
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
			if cosine, known := cosines[s.id]; known {
				if c.Examined(s.Dispute); cosine >= sameMeaning {
					c.AddDisputes(s.Dispute)
				}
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
	if missing, err := m.missingVectors(); err != nil || len(missing) > 0 {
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
			texts = append(texts, s.texts...)
		}
		vectors, err := model.embedChunks(ctx, texts)
		if embedderAtFault(err) {
			m.warn("%v; a later `ibid ingest` looks for reworded conflicts", err)
			break
		} else if err != nil {
			return err
		}
		for i, s := range batch {
			if fresh[s.id] = 0; model.reads(s.texts[0]) {
				fresh[s.id] = retrieve.Cosine(vectors[2*i], vectors[2*i+1])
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
