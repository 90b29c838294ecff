package page

import (
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
)

// The prefixes of the keys that package subject gives to an import and to an imported name.
const (
	importKey = "import:"
	useKey    = "use:"
)

// asImport returns an import as a page records it. Go imports folders, which a final slash marks.
func asImport(s *catalog.Source, imported string) string {
	if s.Language == "go" {
		return imported + "/"
	}
	return imported
}

// isSibling reports whether an import in s leads to one of the files of its own folder.
func isSibling(s *catalog.Source, imported string, files []*catalog.Source) bool {
	var module string
	switch family(s) {
	case "c":
		return slices.ContainsFunc(files, func(other *catalog.Source) bool { return strings.HasSuffix(other.Path, "/"+imported) })
	case "rust":
		root, rest, _ := strings.Cut(imported, "::")
		if root != "crate" && root != "self" && root != "super" {
			return false
		}
		if module, _, _ = strings.Cut(rest, "::"); module == "" || module != strings.ToLower(module) { // an item of the root
			module = "lib"
		}
	case "python": // within a package, "import json" is never its own json.py
		if slices.ContainsFunc(files, func(other *catalog.Source) bool { return stem(other) == "__init__" }) {
			return false
		}
		module = imported
	}
	return module != "" && slices.ContainsFunc(files, func(other *catalog.Source) bool { return other.Language == s.Language && stem(other) == module })
}

// splitName splits "PREFIX:WHERE:Name" after its prefix.
func splitName(key, prefix string) (where, name string) {
	key = strings.TrimPrefix(key, prefix)
	at := strings.LastIndexByte(key, ':')
	return key[:max(at, 0)], key[at+1:]
}

// resolve returns the page of the package that an import in a folder leads to,
// or nil if that is not among the sources. It goes by the folders' names alone.
func resolve(c *catalog.Catalog, from, imported string) *catalog.Page {
	elements, names := catalog.ImportElements(imported), catalog.FolderNames(imported)
	for dropped := range names {
		wanted := elements[:len(elements)-dropped]
		var best *catalog.Page
		most := 0
		for p := range c.Packages(wanted[len(wanted)-1]) {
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

// fitOf says how surely the elements of an import in from name a folder; 0 is not at all.
func fitOf(folder, from, imported string, wanted []string) int {
	if strings.HasPrefix(imported, ".") {
		if !strings.Contains(imported, "/") { // as Python writes it
			from += strings.Repeat("/..", len(imported)-len(strings.TrimLeft(imported, "."))-1)
		}
		return count(path.Join(from, path.Join(wanted...)) == folder)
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
func importsOf(c *catalog.Catalog, p *catalog.Page) (inside []*catalog.Page, outside []string) {
	for _, imported := range p.Imports {
		switch to := resolve(c, p.Package(), imported); {
		case to == nil && !strings.HasPrefix(imported, "."):
			outside = append(outside, strings.TrimSuffix(imported, "/"))
		case to != nil && to != p && !slices.Contains(inside, to):
			inside = append(inside, to)
		}
	}
	slices.SortFunc(inside, byKey)
	return inside, outside
}

func byKey(a, b *catalog.Page) int { return strings.Compare(a.Key, b.Key) }

// mayLeadTo yields the imports of a package that may lead to a folder.
func mayLeadTo(importer *catalog.Page, folder string) []string {
	name := path.Base(folder)
	return slices.DeleteFunc(slices.Clone(importer.Imports), func(imported string) bool {
		return !strings.Contains(imported, name) || !slices.Contains(catalog.FolderNames(imported), name)
	})
}

// importersOf returns the pages of the packages that import one, by key.
func importersOf(c *catalog.Catalog, p *catalog.Page) (importers []*catalog.Page) {
	for other := range c.Importers(path.Base(p.Package())) {
		leads := func(imported string) bool { return resolve(c, other.Package(), imported) == p }
		if other != p && slices.ContainsFunc(mayLeadTo(other, p.Package()), leads) {
			importers = append(importers, other)
		}
	}
	slices.SortFunc(importers, byKey)
	return importers
}

// importedAs returns the keys under which other packages may use the type with a key.
func importedAs(c *catalog.Catalog, key string) (keys []string) {
	folder, name := splitName(key, catalog.PackageKey)
	for importer := range c.Importers(path.Base(folder)) {
		for _, imported := range mayLeadTo(importer, folder) {
			keys = append(keys, useKey+strings.TrimSuffix(imported, "/")+":"+name)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// importedPages returns the keys of the pages that an import, or an imported name, may lead to.
func importedPages(c *catalog.Catalog, key string) (keys []string) {
	imported, suffix := strings.TrimPrefix(key, importKey), ""
	if strings.HasPrefix(key, useKey) {
		imported, suffix = splitName(key, useKey)
		suffix = ":" + suffix
	}
	for _, name := range catalog.FolderNames(imported) {
		for p := range c.Packages(name) {
			if c.Page(p.Key+suffix) != nil {
				keys = append(keys, p.Key+suffix)
			}
		}
	}
	return keys
}

// pageOf returns the page that a subject of a passage leads to, or nil.
func pageOf(c *catalog.Catalog, s *subject.Subject, in *catalog.Passage) *catalog.Page {
	if !strings.HasPrefix(s.Key, useKey) {
		return c.PageOf(s.Key)
	}
	if c.Index.Entry(in.ID).Minor { // no package's page records what tests import
		return nil
	}
	imported, name := splitName(s.Key, useKey)
	if p := resolve(c, path.Dir(in.Source.Path), asImport(in.Source, imported)); p != nil {
		return c.Page(p.Key + ":" + name)
	}
	return nil
}
