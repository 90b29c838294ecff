package derive

import (
	"context"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/writing"
)

func WrittenStore(w *files.Folder) writing.Store {
	return writing.Store{Ledger: w.Ledger, Journal: w.Journal}
}

// RestoreWritten files what the journal holds of a model's work on the chunks
// added since it last ran. It calls no model.
func (w *Writer) RestoreWritten(ctx context.Context) error {
	if used, err := WrittenStore(w.Folder).Used(); !used {
		return err
	}
	return WrittenStore(w.Folder).Restore(ctx)
}

// ForgetWritten deletes from the journal what models wrote from these sources.
// It is called while they are still in the ledger.
func (w *Writer) ForgetWritten(sources []*provenance.Source) error {
	store := WrittenStore(w.Folder)
	if used, err := store.Used(); !used {
		return err
	}
	if err := store.Restore(context.Background()); err != nil { // an interrupted ingest may have left windows uncut
		return err
	}
	return store.Forget(sources)
}
