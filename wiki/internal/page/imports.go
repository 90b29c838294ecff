package page

import (
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// The prefixes of the keys that package subject gives to an import and to an imported name.
const (
	importKey = "import:"
	useKey    = "use:"
)

// asImport returns an import as a page records it. Go imports folders, which a final slash marks.
func asImport(s *provenance.Source, imported string) string {
	if s.Language == "go" {
		return imported + "/"
	}
	return imported
}

// isSibling reports whether an import in s leads to one of the files of its own folder.
func isSibling(s *provenance.Source, imported string, files []*provenance.Source) bool {
	var module string
	switch family(s) {
	case "c":
		return slices.ContainsFunc(files, func(other *provenance.Source) bool { return strings.HasSuffix(other.Path, "/"+imported) })
	case "rust":
		root, rest, _ := strings.Cut(imported, "::")
		if root != "crate" && root != "self" && root != "super" {
			return false
		}
		if module, _, _ = strings.Cut(rest, "::"); module == "" || module != strings.ToLower(module) { // an item of the root
			module = "lib"
		}
	case "python": // within a package, "import json" is never its own json.py
		if slices.ContainsFunc(files, func(other *provenance.Source) bool { return stem(other) == "__init__" }) {
			return false
		}
		module = imported
	}
	return module != "" && slices.ContainsFunc(files, func(other *provenance.Source) bool { return other.Language == s.Language && stem(other) == module })
}

// splitName splits "PREFIX:WHERE:Name" after its prefix.
func splitName(key, prefix string) (where, name string) {
	key = strings.TrimPrefix(key, prefix)
	at := strings.LastIndexByte(key, ':')
	return key[:max(at, 0)], key[at+1:]
}

// resolve returns the page of the package that an import in a folder leads to,
// or nil if that is not among the sources. It goes by the folders' names alone.
func resolve(dir *directory.Pages, from, imported string) *directory.Page {
	elements, names := directory.ImportElements(imported), directory.FolderNames(imported)
	for dropped := range names {
		wanted := elements[:len(elements)-dropped]
		var best *directory.Page
		most := 0
		for _, p := range packagesFor(dir, from, imported, wanted) {
			if fit := fitOf(p.Package(), from, imported, wanted); fit > most {
				best, most = p, fit
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// packagesFor returns the packages that may fit an import best, nearest first. It looks
// them up by their paths, as a large tree has thousands of folders called "util" or "models".
func packagesFor(dir *directory.Pages, from, imported string, wanted []string) (pages []*directory.Page) {
	last := len(wanted) - 1
	if len(excerpt.FirstOf(dir.Packages(wanted[last]), 1)) == 0 {
		return nil
	}
	add := func(folder string) {
		if p := dir.Get(directory.PackageKey + folder); p != nil && p.Package() != "" {
			pages = append(pages, p)
		}
	}
	if strings.HasPrefix(imported, ".") {
		add(relativeFolder(from, imported, wanted))
		return pages
	}
	for root := from; root != "."; root = path.Dir(root) {
		for i := range wanted {
			add(root + "/" + strings.Join(wanted[i:], "/"))
		}
	}
	if last > 0 { // out of reach, only a folder that ends in the whole import fits
		for p := range dir.PackagesIn(wanted[last-1], wanted[last]) {
			if strings.HasSuffix(p.Package(), "/"+strings.Join(wanted, "/")) {
				return append(pages, p)
			}
		}
	}
	return pages
}

// relativeFolder returns the folder that the elements of a relative import in from lead to.
func relativeFolder(from, imported string, wanted []string) string {
	if !strings.Contains(imported, "/") { // as Python writes it
		from += strings.Repeat("/..", len(imported)-len(strings.TrimLeft(imported, "."))-1)
	}
	return path.Join(from, path.Join(wanted...))
}

// fitOf says how surely the elements of an import in from name a folder; 0 is not at all.
func fitOf(folder, from, imported string, wanted []string) int {
	if strings.HasPrefix(imported, ".") {
		return count(relativeFolder(from, imported, wanted) == folder)
	}
	above, matched := strings.Split(folder, "/"), 0
	for len(above) > 1 && matched < len(wanted) && above[len(above)-1] == wanted[len(wanted)-1-matched] {
		above, matched = above[:len(above)-1], matched+1
	}
	root := strings.Join(above, "/")
	inReach, isGo := strings.HasPrefix(from+"/", root+"/"), strings.HasSuffix(imported, "/")
	var fits bool
	switch {
	case matched == 0:
	case len(above) == 1: // the import names the very folder that was ingested
		fits = true
	case matched == len(wanted) && isGo: // a bare "errors" is the standard library's, whatever folders a module has
		fits = inReach && len(above) == 2 && (matched > 1 || above[1] == "src")
	case matched == len(wanted):
		fits = inReach || matched > 1
	default: // what is left over must be a module's name, or stand for its root
		fits = inReach && (isGo && strings.Contains(wanted[0], ".") && (len(above) == 2 || matched > 1) ||
			matched == len(wanted)-1 && slices.Contains([]string{"crate", "super", "@", "~"}, wanted[0]))
	}
	return count(fits) * (2*matched + count(inReach))
}

// importsOf divides a package's imports into the packages that have pages, by key, and the rest.
func importsOf(dir *directory.Pages, p *directory.Page) (inside []*directory.Page, outside []string) {
	for _, imported := range p.Imports {
		switch to := resolve(dir, p.Package(), imported); {
		case to == nil && !strings.HasPrefix(imported, "."):
			outside = append(outside, strings.TrimSuffix(imported, "/"))
		case to != nil && to != p && !slices.Contains(inside, to):
			inside = append(inside, to)
		}
	}
	slices.SortFunc(inside, excerpt.ByKey)
	return inside, outside
}

// mayLeadTo yields the imports of a package that may lead to a folder.
func mayLeadTo(importer *directory.Page, folder string) []string {
	name := path.Base(folder)
	return slices.DeleteFunc(slices.Clone(importer.Imports), func(imported string) bool {
		return !strings.Contains(imported, name) || !slices.Contains(directory.FolderNames(imported), name)
	})
}

// inbound is what leads to one package: the packages that import it, by key, and their imports.
type inbound struct {
	importers []*directory.Page
	imports   []string
}

// inboundTo resolves the imports of all the folders of one name at once, and returns those that lead to one.
func inboundTo(dir *directory.Pages, folder string) inbound {
	type foldersCalled string
	name := path.Base(folder)
	return directory.Derived(dir, foldersCalled(name), func() map[string]inbound {
		all := map[string]inbound{}
		for _, importer := range slices.SortedFunc(dir.Importers(name), excerpt.ByKey) {
			for _, imported := range mayLeadTo(importer, name) {
				if to := resolve(dir, importer.Package(), imported); to != nil {
					in := all[to.Package()]
					all[to.Package()] = inbound{append(in.importers, importer), append(in.imports, imported)}
				}
			}
		}
		for folder, in := range all {
			all[folder] = inbound{slices.Compact(in.importers), lists.Sorted(in.imports)}
		}
		return all
	})[folder]
}

// importersOf returns the pages of the other packages that import one, by key.
func importersOf(dir *directory.Pages, p *directory.Page) []*directory.Page {
	return slices.DeleteFunc(slices.Clone(inboundTo(dir, p.Package()).importers), func(other *directory.Page) bool { return other == p })
}

func useKeyOf(imported, name string) string {
	return useKey + strings.TrimSuffix(imported, "/") + ":" + name
}

// importedUses returns the mentions of the type with a key in the packages that import its own.
func importedUses(c *retrieve.Corpus, key string) (mentions []provenance.Mention) {
	folder, name := splitName(key, directory.PackageKey)
	in := inboundTo(c.Pages, folder)
	for _, imported := range in.imports {
		mentions = append(mentions, c.Names.MentionsOf(useKeyOf(imported, name))...)
	}
	return slices.DeleteFunc(mentions, func(m provenance.Mention) bool {
		from := c.Sources.Get(m.Source).Path
		_, imports := slices.BinarySearchFunc(in.importers, from[:strings.LastIndexByte(from, '/')], func(p *directory.Page, from string) int { return strings.Compare(p.Package(), from) })
		return !imports
	})
}

// importedAs returns the keys under which other packages may use the type with a key, wherever their imports lead for now.
func importedAs(dir *directory.Pages, key string) []string {
	type importsOfName string
	folder, name := splitName(key, directory.PackageKey)
	imports := directory.Derived(dir, importsOfName(path.Base(folder)), func() (imports []string) {
		for importer := range dir.Importers(path.Base(folder)) {
			imports = append(imports, mayLeadTo(importer, folder)...)
		}
		return lists.Sorted(imports)
	})
	return lists.Map(imports, func(imported string) string { return useKeyOf(imported, name) })
}

// importedPages returns the keys of the pages that some imports and imported names may lead to.
func importedPages(dir *directory.Pages, imports []string) (keys []string) {
	folders := map[string]map[string]bool{} // the names of the folders in which each name is sought; "" is the package itself
	for _, key := range imports {
		imported, name := strings.TrimPrefix(key, importKey), ""
		if strings.HasPrefix(key, useKey) {
			imported, name = splitName(key, useKey)
		}
		if folders[name] == nil {
			folders[name] = map[string]bool{}
		}
		for _, folder := range directory.FolderNames(imported) {
			folders[name][folder] = true
		}
	}
	for folder := range folders[""] {
		for p := range dir.Packages(folder) {
			keys = append(keys, p.Key)
		}
	}
	delete(folders, "")
	for name, sought := range folders {
		for p := range dir.Named(name) {
			if folder, called := splitName(p.Key, directory.PackageKey); called == name && sought[path.Base(folder)] {
				keys = append(keys, p.Key)
			}
		}
	}
	return keys
}

// pageOf returns the page that a subject of a passage leads to, or nil.
func pageOf(c *retrieve.Corpus, s *subject.Subject, in *provenance.Passage) *directory.Page {
	if !strings.HasPrefix(s.Key, useKey) {
		return c.Pages.Of(s.Key)
	}
	if c.Claims.Chunk(in.ID).Minor { // no package's page records what tests import
		return nil
	}
	imported, name := splitName(s.Key, useKey)
	if p := resolve(c.Pages, path.Dir(in.Source.Path), asImport(in.Source, imported)); p != nil {
		return c.Pages.Get(p.Key + ":" + name)
	}
	return nil
}
