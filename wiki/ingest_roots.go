package wiki

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/journal"
)

// knownRoot returns how a folder is to be read: as last time, unless this run says otherwise.
func (r *ingest) knownRoot(origin string) (journal.Root, error) {
	root := journal.Root{Origin: origin, Host: thisHost()}
	if relative, err := filepath.Rel(r.dir, origin); err == nil {
		root.Relative = filepath.ToSlash(relative)
	}
	roots, err := r.known()
	var last journal.Root
	for _, known := range roots {
		if known.Origin == origin || last.Origin != origin && r.movedTo(known) == origin {
			last = known
		}
	}
	if root.Exclude = r.options.Exclude; len(root.Exclude) == 0 {
		root.Exclude = last.Exclude
	}
	if root.Encoding = r.options.Encoding; root.Encoding == "" {
		root.Encoding = last.Encoding
	}
	info, missing := os.Stat(origin)
	if missing == nil && info.IsDir() && (last.Origin != origin || last.Relative != root.Relative || !slices.Equal(root.Exclude, last.Exclude) || root.Encoding != last.Encoding) {
		r.roots = append(r.roots, root)
	}
	return root, err
}

// encodingsAbove returns the encodings that earlier runs gave a folder and those that hold it.
func (r *ingest) encodingsAbove(folder string) (encodings []string, err error) {
	roots, err := r.known()
	for _, root := range roots {
		if below, err := filepath.Rel(cmp.Or(r.movedTo(root), root.Origin), folder); err == nil && filepath.IsLocal(below) && root.Encoding != "" {
			encodings = append(encodings, root.Encoding)
		}
	}
	return encodings, err
}

func (r *ingest) recordRoots() error {
	if r.options.DryRun {
		return nil
	}
	batch := r.root.Batch()
	for _, root := range r.roots {
		journal.Roots.Add(&batch, root.Origin, &root)
	}
	return batch.Commit()
}

// localRoots returns the folders that were ingested on this machine.
func (w *Workspace) localRoots() (roots []journal.Root, err error) {
	for record, err := range journal.Roots.All(w.journal) {
		if err != nil {
			return nil, err
		}
		if root := record.Event; root.Host == thisHost() {
			roots = append(slices.DeleteFunc(roots, func(earlier journal.Root) bool { return earlier.Origin == root.Origin }), root)
		}
	}
	slices.SortFunc(roots, func(a, b journal.Root) int { return strings.Compare(a.Origin, b.Origin) })
	return roots, nil
}

// movedTo returns where a folder is now if it has moved along with the workspace, and otherwise "".
func (w *Workspace) movedTo(root journal.Root) string {
	if now := w.file(root.Relative); root.Relative != "" && gone(root.Origin) && !gone(now) {
		return now
	}
	return ""
}

// recallMoved gives the inputs under a folder the origins that they had before it moved along with the workspace.
func (r *ingest) recallMoved(f *found, folder string, inputs []*input) error {
	roots, err := r.known()
	for _, root := range roots {
		if r.movedTo(root) == folder {
			f.listed[root.Origin+string(filepath.Separator)] = rawPath(filepath.Base(root.Origin)) + "/"
			for _, in := range inputs {
				in.formerOrigins = append(in.formerOrigins, root.Origin+strings.TrimPrefix(in.origin, folder))
			}
		}
	}
	return err
}
