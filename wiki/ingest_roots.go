package wiki

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// folders is what the journal says of the folders and repositories that were ingested.
type folders struct {
	// local are those that this machine follows, in order of origin.
	local []journal.Root
	// excluded holds the patterns of each folder, by its path without links, and of each repository, by its address.
	excluded map[string][]string
	// excluding are the folders, of any machine, that have some.
	excluding []journal.Root
}

// folders reads the latest record that each machine has of each folder. What
// anyone excluded from a folder stays out for all who have it in the same place.
func (w *Workspace) folders() (folders, error) {
	type key struct{ host, origin string }
	latest := map[key]int{}
	var roots []journal.Root
	for record, err := range journal.Roots.All(w.journal) {
		if err != nil {
			return folders{}, err
		}
		root := record.Event
		if at, ok := latest[key{root.Host, root.Origin}]; ok {
			roots[at] = root
		} else {
			latest[key{root.Host, root.Origin}], roots = len(roots), append(roots, root)
		}
	}
	slices.SortStableFunc(roots, func(a, b journal.Root) int { return a.Time.Compare(b.Time) })
	f := folders{excluded: map[string][]string{}}
	for _, root := range roots {
		if place := w.placeOf(root); len(root.Exclude)+len(root.Dropped) > 0 {
			f.excluded[place] = withPatterns(f.excluded[place], root.Exclude, root.Dropped)
		}
		if root.Host != "" && len(root.Exclude) > 0 {
			f.excluding = append(f.excluding, root)
		}
		if root.Host == thisHost() && !root.Ended {
			f.local = append(f.local, root)
		}
	}
	slices.SortFunc(f.local, func(a, b journal.Root) int { return strings.Compare(a.Origin, b.Origin) })
	return f, nil
}

// placeOf says where a root is on this machine.
func (w *Workspace) placeOf(root journal.Root) string {
	if root.Host == "" {
		return root.Origin
	}
	return withoutLinks(cmp.Or(w.movedTo(root), root.Origin))
}

// withPatterns puts added at the end of a list, where they outrank the rest, and takes dropped out.
func withPatterns(list, added, dropped []string) []string {
	others := slices.DeleteFunc(slices.Clone(list), func(pattern string) bool { return slices.Contains(added, pattern) })
	return slices.DeleteFunc(append(others, added...), func(pattern string) bool { return slices.Contains(dropped, pattern) })
}

// walkOptions says how a root is listed: less its own patterns, and those of the folders above and below it.
func (f folders) walkOptions(root journal.Root) gather.Options {
	options := gather.Options{KeepSecrets: root.KeepSecrets}
	for folder, patterns := range f.excluded {
		if filepath.IsAbs(folder) && len(patterns) > 0 {
			options.Scoped = append(options.Scoped, gather.Exclusion{Folder: folder, Patterns: patterns})
		}
	}
	slices.SortFunc(options.Scoped, func(a, b gather.Exclusion) int { return strings.Compare(a.Folder, b.Folder) })
	return options
}

func (w *Workspace) rootAt(origin string) journal.Root {
	root := journal.Root{Origin: origin, Host: thisHost()}
	if relative, err := filepath.Rel(w.dir, origin); err == nil {
		root.Relative = filepath.ToSlash(relative)
	}
	return root
}

// knownRoot returns how a file or folder is to be read: as last time, with what this run adds.
func (r *ingest) knownRoot(origin string) journal.Root {
	root := r.rootAt(origin)
	var last journal.Root
	for _, known := range r.known.local {
		if known.Origin == origin || last.Origin != origin && r.movedTo(known) == origin {
			last = known
		}
	}
	root.Encoding, root.KeepSecrets = last.Encoding, r.options.KeepSecrets || last.KeepSecrets
	if len(r.options.Paths) > 0 {
		root.Encoding = cmp.Or(r.options.Encoding, last.Encoding)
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
func (r *ingest) settlePatterns(root *journal.Root, droppedBefore []string) (changed bool) {
	place := r.placeOf(*root)
	before := r.known.excluded[place]
	dropped := slices.DeleteFunc(slices.Clone(r.options.DropExclude), func(pattern string) bool { return !slices.Contains(before, pattern) })
	root.Exclude = withPatterns(before, r.options.Exclude, dropped)
	root.Dropped = withPatterns(droppedBefore, dropped, root.Exclude)
	r.known.excluded[place], r.dropped = root.Exclude, append(r.dropped, dropped...)
	return !slices.Equal(before, root.Exclude)
}

// checkDropped fails if a pattern to be dropped belongs to none of the folders of this run.
func (r *ingest) checkDropped() error {
	for _, pattern := range r.options.DropExclude {
		if slices.Contains(r.dropped, pattern) {
			continue
		}
		var known []string
		for folder, patterns := range r.known.excluded {
			if len(patterns) > 0 {
				known = append(known, folder+" excludes "+strings.Join(patterns, " "))
			}
		}
		return invalid("%q is not excluded there; name the folder that it was given for, and spell it the same (%s)", pattern, cmp.Or(strings.Join(sortedSet(known), "; "), "no folder has any"))
	}
	return nil
}

// encodingsAbove returns the encodings that earlier runs gave a folder and those that hold it.
func (r *ingest) encodingsAbove(folder string) (encodings []string) {
	for _, root := range r.known.local {
		if below, err := filepath.Rel(cmp.Or(r.movedTo(root), root.Origin), folder); err == nil && filepath.IsLocal(below) && root.Encoding != "" {
			encodings = append(encodings, root.Encoding)
		}
	}
	return encodings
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

// movedTo returns where a folder is now if it has moved along with the workspace, and otherwise "".
func (w *Workspace) movedTo(root journal.Root) string {
	if now := w.file(root.Relative); root.Relative != "" && gone(root.Origin) && !gone(now) {
		return now
	}
	return ""
}

// recallMoved gives the inputs under a folder the origins that they had before it moved along with the workspace.
func (r *ingest) recallMoved(f *found, folder string, inputs []*input) {
	for _, root := range r.known.local {
		if r.movedTo(root) == folder {
			f.listed[root.Origin+string(filepath.Separator)] = rawPath(filepath.Base(root.Origin)) + "/"
			for _, in := range inputs {
				in.formerOrigins = append(in.formerOrigins, root.Origin+strings.TrimPrefix(in.origin, folder))
			}
		}
	}
}
