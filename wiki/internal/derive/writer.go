package derive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/publish"
)

// holderFile says who is writing.
const holderFile = ".ibid/writer"

// writerPatience is how long a second writer waits for the first.
const writerPatience = 10 * time.Minute

// Writer is the right to change a workspace, and the record of what was changed with it.
type Writer struct {
	*files.Folder
	Changes publish.Changes
	// Merged is what a rebuild found for Site.Merged.
	Merged map[string]string
}

// Lock runs do while no other writer can, whatever state the workspace is in.
func Lock(ctx context.Context, w *files.Folder, job string, do func(*Writer) error) error {
	if err := w.Root.MkdirAll(".ibid"); err != nil {
		return err
	}
	lock, err := w.Root.Lock(".ibid/writer.lock")
	if err != nil {
		return fmt.Errorf("lock the workspace for writing: %w", err)
	}
	defer lock.Close()
	if taken, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock the workspace for writing: %w", err)
	} else if !taken {
		holder, err := w.Root.Read(holderFile)
		if err != nil {
			holder = []byte("another ibid")
		}
		w.Notice("waiting for %s, which is writing to this workspace", holder)
		waiting, cancel := context.WithTimeout(ctx, writerPatience)
		defer cancel()
		if _, err := lock.TryLockContext(waiting, 25*time.Millisecond); err != nil {
			return errors.Join(ctx.Err(), fmt.Errorf("%s is still writing to this workspace; try again when it has finished", holder))
		}
	}
	holder := fmt.Sprintf("ibid %s (pid %d, since %s)", job, os.Getpid(), time.Now().Format(time.TimeOnly))
	if file, err := w.Root.OpenFile(holderFile, os.O_CREATE|os.O_TRUNC|os.O_WRONLY); err == nil { // a courtesy to whoever waits
		_, _ = file.WriteString(holder)
		_ = file.Close()
	}
	defer func() { _, _ = w.Root.RemoveAll(files.ScratchFolder), w.Root.RemoveAll(holderFile) }()
	if err := w.Root.RemoveAll(files.ScratchFolder); err != nil {
		return err
	}
	err = do(&Writer{Folder: w})
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("%w; nothing is lost, so free some space and run the command again", err)
	}
	return err
}

func Site(w *files.Folder) publish.Site {
	return publish.Site{
		Root: w.Root, Ledger: w.Ledger, Journal: w.Journal,
		Progress: func(done, total int) { w.Progress("writing", "pages", done, total) },
	}
}

// MergedSite is site, with what a rebuild knows of the pages that git has merged.
func (w *Writer) MergedSite() publish.Site {
	site := Site(w.Folder)
	site.Merged = w.Merged
	return site
}

// Publish writes the pages that are owed.
func (w *Writer) Publish(ctx context.Context) error {
	if err := w.ApplyDecisions(); err != nil {
		return err
	}
	return w.NotePages(w.MergedSite().Publish(ctx))
}

// NotePages notes what was done to pages, also when that ended in err.
func (w *Writer) NotePages(changes publish.Changes, err error) error {
	w.Changes.Add(changes)
	for _, path := range changes.SetAside {
		w.Notice("%s was edited outside its Notes; the edit is kept in the journal, and `ibid lint` shows where", path)
	}
	for _, path := range changes.Orphaned {
		w.Notice("%s has ended; its Notes are kept in the journal, `ibid lint` shows where, and they come back if the page does", path)
	}
	return err
}

// Written returns the paths of the pages that this writer wrote, sorted.
func (w *Writer) Written() []string { return files.SortedSet(w.Changes.Written) }

// Removed returns the paths of the pages that this writer removed and did not write again, sorted.
func (w *Writer) Removed() []string {
	paths := []string{}
	for _, path := range files.SortedSet(w.Changes.Removed) {
		if w.Root.Gone(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
