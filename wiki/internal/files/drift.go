package files

import (
	"context"
	"fmt"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Drifted returns what a source's file in raw/ says now, and how it came to
// differ from what was ingested. It returns nil if it does not differ.
func (w *Folder) Drifted(ctx context.Context, s *provenance.Source) (now *provenance.Drift, how string) {
	data, err := w.Root.Read(s.Path)
	switch {
	case err != nil && w.Root.Gone(s.Path):
		return &provenance.Drift{}, "has been deleted since it was ingested; restore it, or run `ibid ingest --prune`"
	case err != nil:
		return &provenance.Drift{}, fmt.Sprintf("cannot be checked (%v); make it readable", err)
	case Hash(data) == s.Hash:
		return nil, ""
	}
	return w.ReadDrifted(ctx, s.Copy, data), "has changed since it was ingested; run `ibid ingest`"
}

func (w *Folder) ReadDrifted(ctx context.Context, of journal.Copy, data []byte) *provenance.Drift {
	doc, _, err := w.ReadMasked(ctx, of, data)
	if err != nil {
		return &provenance.Drift{}
	}
	return provenance.DriftOf(doc)
}

// changedAtOrigin reports whether the file that a source was copied from is there, and is no longer the same.
func (w *Folder) changedAtOrigin(ctx context.Context, s *provenance.Source) bool {
	if !Followed(s) {
		return false
	}
	data := ReadRegular(s.Origin)
	return data != nil && !w.SameAtOrigin(ctx, s.Copy, data)
}

// Freshness checks claims against their files in raw/. warn, which may be nil, also hears of origins that have changed.
func (w *Folder) Freshness(warn func(string)) *provenance.Freshness {
	return &provenance.Freshness{Warn: warn, Look: func(ctx context.Context, s *provenance.Source) (*provenance.Drift, string) {
		if now, how := w.Drifted(ctx, s); now != nil {
			return now, s.Path + " " + how
		} else if w.changedAtOrigin(ctx, s) {
			return nil, s.Origin + " has changed since it was ingested; run `ibid ingest`"
		}
		return nil, ""
	}}
}
