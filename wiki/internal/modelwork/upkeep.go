package modelwork

import (
	"context"
	"errors"
	"fmt"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/models"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

// Rebuild makes the ledger and the pages again, and then embeds and judges what lacks a vector or a verdict.
func Rebuild(ctx context.Context, w *models.Set) (report *upkeep.RebuildReport, err error) {
	err = derive.Lock(ctx, w.Folder, "rebuild", func(writer *derive.Writer) error {
		report, err = upkeep.Rebuild(ctx, writer)
		return err
	})
	if err == nil {
		work := &work{Set: w, job: "rebuild"}
		err = files.InTurn(ctx, work.embedMissing, work.examineSuspects, work.judgeOwed)
		report.Pages = files.SortedSet(append(report.Pages, work.changes.Written...))
	}
	return report, err
}

// upgradingFile exists until an upgrade has written its pages.
const upgradingFile = ".ibid/upgrading"

// Upgrade makes an outdated ledger again. If it cannot, the workspace still
// opens, so that Check can say what is wrong.
func Upgrade(ctx context.Context, w *models.Set) error {
	if w.Root.Gone(upgradingFile) && !errors.Is(w.View(func(*catalog.Catalog) error { return nil }), ledger.ErrOutdated) {
		return nil
	}
	err := derive.Lock(ctx, w.Folder, "upgrade", func(writer *derive.Writer) error {
		return files.InTurn(ctx,
			func(context.Context) error { return w.Root.Write(upgradingFile, nil) },
			func(ctx context.Context) error { return upkeep.Resume(ctx, writer) },
			func(context.Context) error { return w.Root.Remove(".ibid", upgradingFile) },
		)
	})
	if err == nil {
		err = (&work{Set: w, job: "upgrade"}).judgeAgain(ctx, w.Gate(), judgedAtUpgrade)
	}
	if files.ReadOnly(err) {
		return fmt.Errorf("%s was made by another version of ibid, and cannot be brought up to date (%w); run `ibid rebuild` as someone who may write to it, or on a copy", w.Dir, err)
	} else if err != nil && ctx.Err() == nil {
		w.Notice("%v", err)
	}
	return ctx.Err()
}
