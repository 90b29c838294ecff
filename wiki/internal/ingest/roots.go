package ingest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// Folders is what the journal says of the folders and repositories that were ingested.
type Folders struct {
	// Local are those that this machine follows, in order of origin.
	Local []journal.Root
	// excluded holds the patterns of each folder, by its path without links, and of each repository, by its address.
	excluded map[string][]string
	// excluding are the folders, of any machine, that have some.
	excluding []journal.Root
}

// KnownFolders reads the latest record that each machine has of each folder. What
// anyone excluded from a folder stays out for all who have it in the same place.
func KnownFolders(w *files.Folder) (Folders, error) {
	type key struct{ host, origin string }
	latest := map[key]int{}
	var roots []journal.Root
	for record, err := range journal.Roots.All(w.Journal) {
		if err != nil {
			return Folders{}, err
		}
		root := record.Event
		if at, ok := latest[key{root.Host, root.Origin}]; ok {
			roots[at] = root
		} else {
			latest[key{root.Host, root.Origin}], roots = len(roots), append(roots, root)
		}
	}
	slices.SortStableFunc(roots, func(a, b journal.Root) int { return a.Time.Compare(b.Time) })
	f := Folders{excluded: map[string][]string{}}
	for _, root := range roots {
		if place := placeOf(w, root); len(root.Exclude)+len(root.Dropped) > 0 {
			f.excluded[place] = withPatterns(f.excluded[place], root.Exclude, root.Dropped)
		}
		if root.Host != "" && len(root.Exclude) > 0 {
			f.excluding = append(f.excluding, root)
		}
		if root.Host == files.ThisHost() && !root.Ended {
			f.Local = append(f.Local, root)
		}
	}
	slices.SortFunc(f.Local, func(a, b journal.Root) int { return strings.Compare(a.Origin, b.Origin) })
	return f, nil
}

// placeOf says where a root is on this machine.
func placeOf(w *files.Folder, root journal.Root) string {
	if root.Host == "" {
		return root.Origin
	}
	return files.WithoutLinks(cmp.Or(movedTo(w, root), root.Origin))
}

// withPatterns puts added at the end of a list, where they outrank the rest, and takes dropped out.
func withPatterns(list, added, dropped []string) []string {
	others := slices.DeleteFunc(slices.Clone(list), func(pattern string) bool { return slices.Contains(added, pattern) })
	return slices.DeleteFunc(append(others, added...), func(pattern string) bool { return slices.Contains(dropped, pattern) })
}

// walkOptions says how a root is listed: less its own patterns, and those of the folders above and below it.
func (f Folders) walkOptions(root journal.Root) gather.Options {
	options := gather.Options{KeepSecrets: root.KeepSecrets}
	for folder, patterns := range f.excluded {
		if filepath.IsAbs(folder) && len(patterns) > 0 {
			options.Scoped = append(options.Scoped, gather.Exclusion{Folder: folder, Patterns: patterns})
		}
	}
	slices.SortFunc(options.Scoped, func(a, b gather.Exclusion) int { return strings.Compare(a.Folder, b.Folder) })
	return options
}

func rootAt(w *files.Folder, origin string) journal.Root {
	root := journal.Root{Origin: origin, Host: files.ThisHost()}
	if relative, err := filepath.Rel(w.Dir, origin); err == nil {
		root.Relative = filepath.ToSlash(relative)
	}
	return root
}

// knownRoot returns how a file or folder is to be read: as last time, with what this run adds.
func (r *Run) knownRoot(origin string) journal.Root {
	root := rootAt(r.Writer.Folder, origin)
	var last journal.Root
	for _, known := range r.known.Local {
		if known.Origin == origin || last.Origin != origin && movedTo(r.Writer.Folder, known) == origin {
			last = known
		}
	}
	root.Encoding, root.KeepSecrets = last.Encoding, r.Options.KeepSecrets || last.KeepSecrets
	if len(r.Options.Paths) > 0 {
		root.Encoding = cmp.Or(r.Options.Encoding, last.Encoding)
	}
	if info, err := os.Stat(origin); err != nil || !info.IsDir() {
		return root
	}
	changed := r.settlePatterns(&root, last.Dropped)
	if changed || last.Origin != origin || last.Relative != root.Relative || root.Encoding != last.Encoding || root.KeepSecrets != last.KeepSecrets {
		r.roots = append(r.roots, root)
	}
	return root
}

// settlePatterns gives a root its patterns after this run's flags, and reports whether those changed any.
func (r *Run) settlePatterns(root *journal.Root, droppedBefore []string) (changed bool) {
	place := placeOf(r.Writer.Folder, *root)
	before := r.known.excluded[place]
	dropped := slices.DeleteFunc(slices.Clone(r.Options.DropExclude), func(pattern string) bool { return !slices.Contains(before, pattern) })
	root.Exclude = withPatterns(before, r.Options.Exclude, dropped)
	root.Dropped = withPatterns(droppedBefore, dropped, root.Exclude)
	r.known.excluded[place], r.dropped = root.Exclude, append(r.dropped, dropped...)
	return !slices.Equal(before, root.Exclude)
}

// checkDropped fails if a pattern to be dropped belongs to none of the folders of this run.
func (r *Run) checkDropped() error {
	for _, pattern := range r.Options.DropExclude {
		if slices.Contains(r.dropped, pattern) {
			continue
		}
		var known []string
		for folder, patterns := range r.known.excluded {
			if len(patterns) > 0 {
				known = append(known, folder+" excludes "+strings.Join(patterns, " "))
			}
		}
		return files.Invalid("%q is not excluded there; name the folder that it was given for, and spell it the same (%s)", pattern, cmp.Or(strings.Join(files.SortedSet(known), "; "), "no folder has any"))
	}
	return nil
}

// encodingsAbove returns the encodings that earlier runs gave a folder and those that hold it.
func (r *Run) encodingsAbove(folder string) (encodings []string) {
	for _, root := range r.known.Local {
		if below, err := filepath.Rel(cmp.Or(movedTo(r.Writer.Folder, root), root.Origin), folder); err == nil && filepath.IsLocal(below) && root.Encoding != "" {
			encodings = append(encodings, root.Encoding)
		}
	}
	return encodings
}

func (r *Run) recordRoots() error {
	if r.Options.DryRun {
		return nil
	}
	batch := r.Root.Batch()
	for _, root := range r.roots {
		journal.Roots.Add(&batch, root.Origin, &root)
	}
	return batch.Commit()
}

// movedTo returns where a folder is now if it has moved along with the workspace, and otherwise "".
func movedTo(w *files.Folder, root journal.Root) string {
	if now := w.Path(root.Relative); root.Relative != "" && files.Gone(root.Origin) && !files.Gone(now) {
		return now
	}
	return ""
}

// recallMoved gives the inputs under a folder the origins that they had before it moved along with the workspace.
func (r *Run) recallMoved(f *found, folder string, inputs []*input) {
	for _, root := range r.known.Local {
		if movedTo(r.Writer.Folder, root) == folder {
			f.listed[root.Origin+string(filepath.Separator)] = files.RawPath(filepath.Base(root.Origin)) + "/"
			for _, in := range inputs {
				in.formerOrigins = append(in.formerOrigins, root.Origin+strings.TrimPrefix(in.origin, folder))
			}
		}
	}
}
