package wiki

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/fault"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/publish"
)

// holderFile says who is writing.
const holderFile = ".ibid/writer"

// writerPatience is how long a second writer waits for the first.
const writerPatience = 10 * time.Minute

// writer is the right to change a workspace, and the record of what was changed with it.
type writer struct {
	*Workspace
	changes publish.Changes
	// merged is what a rebuild found for Site.Merged.
	merged map[string]string
}

// write runs do as the workspace's only writer. job is what others are told that it is doing.
// A rebuild or removal that was interrupted is finished first.
func (w *Workspace) write(ctx context.Context, job string, do func(*writer) error) error {
	return w.lock(ctx, job, func(writer *writer) error {
		if err := writer.resume(ctx); err != nil {
			return err
		}
		return do(writer)
	})
}

// resume remakes an outdated ledger, and finishes a rebuild or a removal that was interrupted.
func (w *writer) resume(ctx context.Context) error {
	var reason string
	switch err := w.view(func(*catalog.Catalog) error { return nil }); {
	case errors.Is(err, ledger.ErrOutdated):
		reason = "another version of ibid, or another pdf_engine, made this workspace's ledger; making it and the pages again, with no call to a chat model"
	case !w.root.Gone(rebuildingFile):
		reason = "finishing a rebuild that was interrupted"
	case err != nil:
		return err
	default:
		return w.resumeRemoval(ctx)
	}
	w.notice("%s", reason)
	report, err := w.rebuild(ctx)
	if err == nil && len(report.Problems) > 0 {
		w.notice("%s; `ibid check` lists %s", report.Problems[0].Message, display.Count(len(report.Problems), "such problem"))
	}
	return err
}

// lock runs do while no other writer can, whatever state the workspace is in.
func (w *Workspace) lock(ctx context.Context, job string, do func(*writer) error) error {
	if err := w.root.MkdirAll(".ibid"); err != nil {
		return err
	}
	lock, err := w.root.Lock(".ibid/writer.lock")
	if err != nil {
		return fmt.Errorf("lock the workspace for writing: %w", err)
	}
	defer lock.Close()
	if taken, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock the workspace for writing: %w", err)
	} else if !taken {
		holder, err := w.root.Read(holderFile)
		if err != nil {
			holder = []byte("another ibid")
		}
		w.notice("waiting for %s, which is writing to this workspace", holder)
		waiting, cancel := context.WithTimeout(ctx, writerPatience)
		defer cancel()
		if _, err := lock.TryLockContext(waiting, 25*time.Millisecond); err != nil {
			return errors.Join(ctx.Err(), fmt.Errorf("%s is still writing to this workspace; try again when it has finished", holder))
		}
	}
	holder := fmt.Sprintf("ibid %s (pid %d, since %s)", job, os.Getpid(), time.Now().Format(time.TimeOnly))
	if file, err := w.root.OpenFile(holderFile, os.O_CREATE|os.O_TRUNC|os.O_WRONLY); err == nil { // a courtesy to whoever waits
		_, _ = file.WriteString(holder)
		_ = file.Close()
	}
	defer func() { _, _ = w.root.RemoveAll(scratchFolder), w.root.RemoveAll(holderFile) }()
	if err := w.root.RemoveAll(scratchFolder); err != nil {
		return err
	}
	err = do(&writer{Workspace: w})
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("%w; nothing is lost, so free some space and run the command again", err)
	}
	return err
}

func (w *Workspace) site() publish.Site {
	return publish.Site{
		Root: w.root, Ledger: w.ledger, Journal: w.journal,
		Progress: func(done, total int) { w.progress("writing", "pages", done, total) },
	}
}

// mergedSite is site, with what a rebuild knows of the pages that git has merged.
func (w *writer) mergedSite() publish.Site {
	site := w.site()
	site.Merged = w.merged
	return site
}

// publish writes the pages that are owed.
func (w *writer) publish(ctx context.Context) error {
	if err := w.applyDecisions(); err != nil {
		return err
	}
	return w.notePages(w.mergedSite().Publish(ctx))
}

// notePages notes what was done to pages, also when that ended in err.
func (w *writer) notePages(changes publish.Changes, err error) error {
	w.changes.Add(changes)
	for _, path := range changes.SetAside {
		w.notice("%s was edited outside its Notes; the edit is kept in the journal, and `ibid lint` shows where", path)
	}
	for _, path := range changes.Orphaned {
		w.notice("%s has ended; its Notes are kept in the journal, `ibid lint` shows where, and they come back if the page does", path)
	}
	return err
}

// written returns the paths of the pages that this writer wrote, sorted.
func (w *writer) written() []string { return sortedSet(w.changes.Written) }

// sortedSet sorts a copy of list without repeats. It is never nil, so that JSON shows [].
func sortedSet(list []string) []string {
	return slices.Compact(append([]string{}, slices.Sorted(slices.Values(list))...))
}

const logHeading = "# Log\n"

// log appends an entry to log.md. details are lines of plain text.
func (w *writer) log(action, title string, details ...string) error {
	if err := fault.At("log"); err != nil {
		return err
	}
	var entry strings.Builder
	fmt.Fprintf(&entry, "\n## [%s] %s | %s\n", time.Now().Format(time.DateOnly), action, md.Escape(title))
	for _, line := range details {
		entry.WriteString("- " + md.Escape(line) + "\n")
	}
	file, err := w.root.OpenFile("log.md", os.O_APPEND|os.O_CREATE|os.O_WRONLY)
	if errors.Is(err, disk.ErrLink) {
		w.notice("log.md was a symbolic link, which ibid does not follow inside a workspace; a new log has taken its place")
		return w.root.Write("log.md", []byte(logHeading+entry.String()))
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(entry.String())
	return errors.Join(err, file.Close())
}

// readOnly reports whether err means that this user cannot write to the workspace.
func readOnly(err error) bool {
	return errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS)
}
