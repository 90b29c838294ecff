package directory

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// Labels find a page by something other than its key or path. The first byte
// of a label says what follows it.
const (
	labelTable ledger.Table = "labels" // label, NUL, hash of the key: key

	calledLabel  = "n" // the start of its title or of an alias, folded
	packageLabel = "p" // the last element of a package's folder
	tailLabel    = "t" // the last two
	importLabel  = "i" // the last element of something that a package imports

	labelLength = 32 // bytes
)

// PackageKey and a folder make the key of a package of code.
const PackageKey = "code:"

// Package returns the folder of a package's page, or "" for any other page.
func (p *Page) Package() string {
	if folder, ok := strings.CutPrefix(p.Key, PackageKey); ok && p.Type == "topic" {
		return folder
	}
	return ""
}

func label(kind, text string) string { return kind + text[:min(len(text), labelLength)] }

func tail(parent, name string) string { return tailLabel + parent + "/" + name }

func (p *Page) labels() []string {
	labels := []string{label(calledLabel, fold.Lower(p.Title))}
	for _, alias := range p.Aliases {
		labels = append(labels, label(calledLabel, fold.Lower(alias)))
	}
	if folder := p.Package(); folder != "" {
		labels = append(labels, label(packageLabel, path.Base(folder)), tail(path.Base(path.Dir(folder)), path.Base(folder)))
	}
	for _, imported := range p.Imports {
		for _, name := range FolderNames(imported) {
			labels = append(labels, label(importLabel, name))
		}
	}
	return labels
}

// ImportElements splits an import, in any language, into the names of folders and files.
func ImportElements(imported string) []string {
	if strings.Contains(imported, "/") {
		return strings.FieldsFunc(imported, func(r rune) bool { return r == '/' })
	}
	return strings.FieldsFunc(imported, func(r rune) bool { return r == '.' || r == ':' })
}

// FolderNames returns what the folder that an import leads to may be called:
// its last element or, as that may be a file or a class unless a slash ends it, the one before.
func FolderNames(imported string) []string {
	elements := ImportElements(imported)
	if strings.HasSuffix(imported, "/") {
		return elements[max(0, len(elements)-1):]
	}
	return elements[max(0, len(elements)-2):]
}

// Called yields the pages with a title or alias that starts with prefix,
// whatever the case and accents. A page may come more than once.
func (st *Pages) Called(prefix string) iter.Seq[*Page] {
	prefix = fold.Lower(prefix)
	return func(yield func(*Page) bool) {
		for p := range st.pagesIn(labelTable, []byte(label(calledLabel, prefix))) {
			matches := len(prefix) <= labelLength
			for _, name := range append([]string{p.Title}, p.Aliases...) {
				matches = matches || strings.HasPrefix(fold.Lower(name), prefix)
			}
			if matches && !yield(p) {
				return
			}
		}
	}
}

// Packages yields the pages of the packages whose folder has this name.
func (st *Pages) Packages(name string) iter.Seq[*Page] {
	return st.pagesIn(labelTable, []byte(label(packageLabel, name)+"\x00"))
}

// PackagesIn yields the pages of the packages whose folder has a name and lies in one named parent.
func (st *Pages) PackagesIn(parent, name string) iter.Seq[*Page] {
	return st.pagesIn(labelTable, []byte(tail(parent, name)+"\x00"))
}

// Importers yields the pages of the packages with an import that may lead to a folder of this name.
func (st *Pages) Importers(name string) iter.Seq[*Page] {
	return st.pagesIn(labelTable, []byte(label(importLabel, name)+"\x00"))
}

// IsCalled reports whether name is the page's title or an alias, whatever the case and accents.
func (p *Page) IsCalled(name string) bool {
	name = fold.Lower(name)
	return fold.Lower(p.Title) == name || slices.ContainsFunc(p.Aliases, func(alias string) bool { return fold.Lower(alias) == name })
}

// Named yields the pages that IsCalled name.
func (st *Pages) Named(name string) iter.Seq[*Page] {
	return func(yield func(*Page) bool) {
		for p := range st.pagesIn(labelTable, []byte(label(calledLabel, fold.Lower(name))+"\x00")) {
			if p.IsCalled(name) && !yield(p) {
				return
			}
		}
	}
}
