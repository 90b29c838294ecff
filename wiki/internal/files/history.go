package files

import (
	"context"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const HistoryFolder = ".ibid/history"

// HistoryPath is where the history keeps the version of a source that has a hash.
func HistoryPath(hash, source string) string { return HistoryFolder + "/" + hash + Extension(source) }

// TextSuffix ends the name of a text that stands in for its lost file in the history.
const TextSuffix = ".text"

// KeepVersion stages a source's indexed version for the history. If raw/ no
// longer holds it, or holds its secrets, its text stands in.
func (w *Folder) KeepVersion(staged *disk.Batch, s *provenance.Source) error {
	name := HistoryPath(s.Hash, s.Path)
	if _, err := w.Root.Lstat(name); err == nil {
		return nil
	}
	data, err := w.Root.Read(s.Path)
	if err != nil || Hash(data) != s.Hash || s.Exposed {
		text, err := catalog.Get(w.Ledger, func(c *catalog.Catalog) string { return c.Sources.Text(s) })
		if err != nil {
			return err
		}
		if data = []byte(text); Hash(data) != s.Hash {
			name += TextSuffix
		}
	}
	staged.Add(name, data)
	return nil
}

// KeepMasked stages for the history a version of a source that the ledger never held, and returns its hash.
func (w *Folder) KeepMasked(ctx context.Context, staged *disk.Batch, of journal.Copy, data []byte) string {
	m, _ := w.Mask(ctx, of, data) // what cannot be read cannot be masked, and must not be lost
	hash := Hash(m.Data)
	staged.Add(HistoryPath(hash, of.Path), m.Data)
	return hash
}
