package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// The versions of the parts that derive the ledger from raw/ and the journal.
// Raise one whenever its part gives another result for the same input: each
// workspace then makes its ledger and pages again when it is next opened.
// TestVersionsFollowTheirParts fails when that is forgotten.
const (
	readersVersion  = 1 // a file's text, title and date
	secretsVersion  = 1 // what is masked or skipped
	chunkerVersion  = 1 // sections, sentences and chunks
	analyserVersion = 1 // keyword terms and subjects
	pagesVersion    = 3 // conflicts and pages
)

// makers is what the ledger records of the program that made it.
func (w *Workspace) makers() string {
	return fmt.Sprintf("readers %d with %s, secrets %d, chunker %d, analyser %d, pages %d",
		readersVersion, cmp.Or(w.settings.PDFEngine, "pdfium"), secretsVersion, chunkerVersion, analyserVersion, pagesVersion)
}

// upgradingFile exists until an upgrade has written its pages.
const upgradingFile = ".ibid/upgrading"

// upgrade makes an outdated ledger again. If it cannot, the workspace still
// opens, so that Check can say what is wrong.
func (w *Workspace) upgrade(ctx context.Context) error {
	if w.root.Gone(upgradingFile) && !errors.Is(w.view(func(*catalog.Catalog) error { return nil }), ledger.ErrOutdated) {
		return nil
	}
	err := w.lock(ctx, "upgrade", func(writer *writer) error {
		return inTurn(ctx,
			func(context.Context) error { return w.root.Write(upgradingFile, nil) },
			writer.resume,
			func(context.Context) error { return w.root.Remove(".ibid", upgradingFile) },
		)
	})
	if err == nil {
		err = (&modelWork{Workspace: w, job: "upgrade"}).judgeAgain(ctx, w.gate(), judgedAtUpgrade)
	}
	if readOnly(err) {
		return fmt.Errorf("%s was made by another version of ibid, and cannot be brought up to date (%w); run `ibid rebuild` as someone who may write to it, or on a copy", w.dir, err)
	} else if err != nil && ctx.Err() == nil {
		w.notice("%v", err)
	}
	return ctx.Err()
}
