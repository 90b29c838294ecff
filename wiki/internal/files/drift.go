package files

import (
	"context"
	"fmt"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// Drifted returns what a source's file in raw/ says now, and how it came to
// differ from what was ingested. It returns nil if it does not differ.
func (f *Folder) Drifted(ctx context.Context, s *provenance.Source) (now *provenance.Drift, how string) {
	data, err := f.Root.Read(s.Path)
	switch {
	case err != nil && f.Root.Gone(s.Path):
		return &provenance.Drift{}, "has been deleted since it was ingested; restore it, or run `ibid ingest --prune`"
	case err != nil:
		return &provenance.Drift{}, fmt.Sprintf("cannot be checked (%v); make it readable", err)
	case Hash(data) == s.Hash:
		return nil, ""
	}
	return f.ReadDrifted(ctx, s.Copy, data), "has changed since it was ingested; run `ibid ingest`"
}

// ReadDrifted reads what a source's file says now. One that cannot be read bears nothing out.
func (f *Folder) ReadDrifted(ctx context.Context, of journal.Copy, data []byte) *provenance.Drift {
	doc, _, err := f.ReadMasked(ctx, of, data)
	if err != nil {
		return &provenance.Drift{}
	}
	return provenance.DriftOf(doc)
}

// changedAtOrigin reports whether the file that a source was copied from is there, and is no longer the same.
func (f *Folder) changedAtOrigin(ctx context.Context, s *provenance.Source) bool {
	if !Followed(s.Copy) {
		return false
	}
	data := gather.ReadRegular(s.Origin)
	return data != nil && !f.SameAtOrigin(ctx, s.Copy, data)
}

// Freshness checks claims against their files in raw/. warn, which may be nil, also hears of origins that have changed.
func (f *Folder) Freshness(warn func(string)) *provenance.Freshness {
	return &provenance.Freshness{Warn: warn, Look: func(ctx context.Context, s *provenance.Source) (*provenance.Drift, string) {
		if now, how := f.Drifted(ctx, s); now != nil {
			return now, s.Path + " " + how
		} else if f.changedAtOrigin(ctx, s) {
			return nil, s.Origin + " has changed since it was ingested; run `ibid ingest`"
		}
		return nil, ""
	}}
}
