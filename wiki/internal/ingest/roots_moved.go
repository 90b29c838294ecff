package ingest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// inheritPatterns gives a folder that is new to the workspace the excludes of the one that
// it is a moved or cloned copy of. That one may also turn up a few levels below it.
func (r *Run) inheritPatterns(folder string) error {
	if slices.ContainsFunc(r.known.Local, func(root journal.Root) bool { return root.Origin == folder }) {
		return nil
	}
	for _, former := range r.known.excluding {
		patterns := r.known.excluded[placeOf(r.Writer.Folder, former)]
		sample, err := catalog.Get(r.Ledger, func(c *catalog.Catalog) map[string]journal.Copy { return sampleOf(c, former) })
		if err != nil {
			return err
		}
		names := strings.FieldsFunc(former.Origin, func(r rune) bool { return r == '/' || r == '\\' })
		for depth := 0; depth <= min(len(names), 3) && len(patterns) > 0; depth++ {
			now := filepath.Join(folder, filepath.Join(names[len(names)-depth:]...))
			if _, has := r.known.excluded[files.WithoutLinks(now)]; has || !holdsMost(now, sample) {
				continue
			}
			root := rootAt(r.Writer.Folder, now)
			root.Exclude, root.Ended = patterns, true
			r.roots, r.known.excluded[files.WithoutLinks(now)] = append(r.roots, root), patterns
			r.Notice("%s has the files of %s, so it leaves out the same: %s", now, former.Origin, strings.Join(patterns, " "))
		}
	}
	return nil
}

// sampleOf returns some of the sources that came from a root, by their slash path below it.
func sampleOf(c *catalog.Catalog, root journal.Root) map[string]journal.Copy {
	const enough = 16
	sample := map[string]journal.Copy{}
	for s := range c.Sources.Under("") {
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
			named, same = named+1, same || files.Hash(files.ReadRegular(file)) == source.Hash
		}
	}
	return 2*named >= len(sample) && (same || named >= 3)
}
