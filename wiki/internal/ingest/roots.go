package ingest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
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
func KnownFolders(ws *files.Folder) (Folders, error) {
	type key struct{ host, origin string }
	latest := map[key]int{}
	var roots []journal.Root
	for record, err := range journal.Roots.All(ws.Journal) {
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
		if place := placeOf(ws, root); len(root.Exclude)+len(root.Dropped) > 0 {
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
func placeOf(ws *files.Folder, root journal.Root) string {
	if root.Host == "" {
		return root.Origin
	}
	return files.WithoutLinks(cmp.Or(movedTo(ws, root), root.Origin))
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

func rootAt(ws *files.Folder, origin string) journal.Root {
	root := journal.Root{Origin: origin, Host: files.ThisHost()}
	if relative, err := filepath.Rel(ws.Dir, origin); err == nil {
		root.Relative = filepath.ToSlash(relative)
	}
	return root
}

// knownRoot returns how a file or folder is to be read: as last time, with what this run adds.
func (r *Run) knownRoot(origin string) journal.Root {
	root := rootAt(r.Folder, origin)
	var last journal.Root
	for _, known := range r.known.Local {
		if known.Origin == origin || last.Origin != origin && movedTo(r.Folder, known) == origin {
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
	place := placeOf(r.Folder, *root)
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
		return files.Invalid("%q is not excluded there; name the folder that it was given for, and spell it the same (%s)", pattern, cmp.Or(strings.Join(lists.Sorted(known), "; "), "no folder has any"))
	}
	return nil
}

// encodingsAbove returns the encodings that earlier runs gave a folder and those that hold it.
func (r *Run) encodingsAbove(folder string) (encodings []string) {
	for _, root := range r.known.Local {
		if below, err := filepath.Rel(cmp.Or(movedTo(r.Folder, root), root.Origin), folder); err == nil && filepath.IsLocal(below) && root.Encoding != "" {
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
func movedTo(ws *files.Folder, root journal.Root) string {
	if now := ws.Path(root.Relative); root.Relative != "" && files.Gone(root.Origin) && !files.Gone(now) {
		return now
	}
	return ""
}

// recallMoved gives the inputs under a folder the origins that they had before it moved along with the workspace.
func (r *Run) recallMoved(f *found, folder string, inputs []*input) {
	for _, root := range r.known.Local {
		if movedTo(r.Folder, root) == folder {
			f.listed[root.Origin+string(filepath.Separator)] = files.RawPath(filepath.Base(root.Origin)) + "/"
			for _, in := range inputs {
				in.formerOrigins = append(in.formerOrigins, root.Origin+strings.TrimPrefix(in.origin, folder))
			}
		}
	}
}

// inheritPatterns gives a folder that is new to the workspace the excludes of the one that
// it is a moved or cloned copy of. That one may also turn up a few levels below it.
func (r *Run) inheritPatterns(folder string) error {
	if slices.ContainsFunc(r.known.Local, func(root journal.Root) bool { return root.Origin == folder }) {
		return nil
	}
	for _, former := range r.known.excluding {
		patterns := r.known.excluded[placeOf(r.Folder, former)]
		sample, err := catalog.Get(r.Ledger, func(c *catalog.Catalog) map[string]journal.Copy { return sampleOf(c.Sources, former) })
		if err != nil {
			return err
		}
		names := strings.FieldsFunc(former.Origin, func(r rune) bool { return r == '/' || r == '\\' })
		for depth := 0; depth <= min(len(names), 3) && len(patterns) > 0; depth++ {
			now := filepath.Join(folder, filepath.Join(names[len(names)-depth:]...))
			if _, has := r.known.excluded[files.WithoutLinks(now)]; has || !holdsMost(now, sample) {
				continue
			}
			root := rootAt(r.Folder, now)
			root.Exclude, root.Ended = patterns, true
			r.roots, r.known.excluded[files.WithoutLinks(now)] = append(r.roots, root), patterns
			r.Notice("%s has the files of %s, so it leaves out the same: %s", now, former.Origin, strings.Join(patterns, " "))
		}
	}
	return nil
}

// sampleOf returns some of the sources that came from a root, by their slash path below it.
func sampleOf(store *provenance.Sources, root journal.Root) map[string]journal.Copy {
	const enough = 16
	sample := map[string]journal.Copy{}
	for s := range store.Under("") {
		if below, ok := strings.CutPrefix(s.Origin, root.Origin); ok && s.Host == root.Host && strings.IndexAny(below, `/\`) == 0 {
			if sample[strings.ReplaceAll(below[1:], `\`, "/")] = s.Copy; len(sample) == enough {
				break
			}
		}
	}
	return sample
}

// holdsMost reports whether a folder has at least half of a sample's files by name, and
// either several of them or the same content in one.
func holdsMost(folder string, sample map[string]journal.Copy) bool {
	named, same := 0, false
	for below, source := range sample {
		if file := filepath.Join(folder, filepath.FromSlash(below)); filepath.IsLocal(below) && !files.Gone(file) {
			named, same = named+1, same || files.Hash(gather.ReadRegular(file)) == source.Hash
		}
	}
	return 2*named >= len(sample) && (same || named >= 3)
}
