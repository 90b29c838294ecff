package page

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
)

// namedType is one type, which may be declared more than once: for several
// systems, or in a header and again in full. It embeds the best documented.
type namedType struct {
	declaration
	parts, members []declaration
}

// isNotable reports whether a type has a place on a page.
func (d declaration) isNotable() bool { return d.Exported || d.hasDoc() }

// qualified is a declaration's name after those of the namespaces and types around it.
func (d declaration) qualified() string { return dotted(d.scope, d.Name) }

func dotted(scope, name string) string { return strings.TrimPrefix(scope+"."+name, ".") }

// family names the languages that share declarations.
func family(s *provenance.Source) string {
	switch s.Language {
	case "cpp":
		return "c"
	case "typescript":
		return "javascript"
	}
	return s.Language
}

// stem is what a file's name shares with that of its header or its typings.
func stem(s *provenance.Source) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(s.Path), path.Ext(s.Path)), ".d")
}

// identity is equal for the declarations of one name in one scope.
type identity struct{ family, module, name string }

func (d declaration) identity() identity { return identity{family(d.source), d.module, d.qualified()} }

// typesIn returns the different types among some declarations of a folder, in their order.
func typesIn(c *retrieve.Corpus, all []declaration) (types []*namedType) {
	declared := ofKind(all, "type")
	full := map[string][]identity{} // in C, by qualified name
	for _, d := range declared {
		if name := d.qualified(); family(d.source) == "c" && !isOpaque(c, d) && !slices.Contains(full[name], d.identity()) {
			full[name] = append(full[name], d.identity())
		}
	}
	known := map[identity]*namedType{}
	for _, d := range declared {
		id := d.identity()
		if others := full[id.name]; id.family == "c" && len(others) == 1 {
			id = others[0]
		}
		t := known[id]
		if t == nil {
			t = &namedType{declaration: d}
			known[id], types = t, append(types, t)
		}
		if t.parts = append(t.parts, d); cmp.Or(count(d.hasDoc())-count(t.hasDoc()), count(d.Exported)-count(t.Exported), count(isHeader(d.source))-count(isHeader(t.source))) > 0 {
			t.declaration = d
		}
	}
	return types
}

// isOpaque recognises "typedef struct List List", which stands for a struct that is defined elsewhere.
func isOpaque(c *retrieve.Corpus, d declaration) bool {
	words := strings.Fields(c.Sources.Slice(d.source, d.Signature))
	return len(words) == 4 && words[0] == "typedef" && words[2] == words[3]
}

// labels names types so that those of one name differ: by their scope, or else by their file.
func labels(types []*namedType) []string {
	names, qualified := map[string]int{}, map[string]int{}
	for _, t := range types {
		names[t.Name]++
		qualified[t.qualified()]++
	}
	labels := make([]string, len(types))
	for i, t := range types {
		if labels[i] = t.Name; names[t.Name] == 1 {
			continue
		}
		if labels[i] = t.qualified(); family(t.source) == "c" || t.source.Language == "rust" {
			labels[i] = strings.ReplaceAll(labels[i], ".", "::")
		}
		if qualified[t.qualified()] > 1 {
			labels[i] += " in " + path.Base(t.source.Path)
		}
	}
	return labels
}

// giveMembers gives each field, constant and method to the one among namesakes that it belongs to.
func giveMembers(namesakes []*namedType, members []declaration) {
	called, declaring := map[string][]*namedType{}, map[*provenance.Source]bool{}
	for _, t := range namesakes {
		for _, part := range t.parts {
			if same := called[part.qualified()]; len(same) == 0 || same[len(same)-1] != t {
				called[part.qualified()] = append(same, t)
			}
			declaring[part.source] = true
		}
	}
	type place struct {
		source *provenance.Source
		scope  string
	}
	owners := map[place]*namedType{}
	for _, d := range members {
		if d.Kind == "type" {
			continue
		}
		// A file may have thousands of a name, such as Builder. Those in the member's own scope are asked first.
		likely := called[d.scope]
		if !d.inside {
			likely = typesWith(called[dotted(d.scope, d.Owner)], func(part declaration) bool { return part.source == d.source || !declaring[d.source] })
		}
		t := ownerOf(d, likely)
		if at := (place{d.source, d.scope}); t == nil && !d.inside {
			if _, asked := owners[at]; !asked {
				owners[at] = ownerOf(d, namesakes)
			}
			t = owners[at]
		}
		if t != nil {
			t.members = append(t.members, d)
		}
	}
}

// ownerOf returns a member's type, or nil if the files do not tell which it is.
func ownerOf(member declaration, namesakes []*namedType) *namedType {
	owner := dotted(member.scope, member.Owner)
	needs := func(d declaration) bool {
		switch {
		case member.inside:
			return d.source == member.source && d.qualified() == member.scope
		case family(d.source) != family(member.source):
			return false
		case family(d.source) == "c": // "using namespace" may supply the start
			return strings.HasSuffix("."+d.qualified(), "."+owner)
		}
		return d.source.Language != "go" || d.module == member.module
	}
	left := typesWith(namesakes, needs)
	for _, hint := range []func(declaration) bool{
		func(d declaration) bool { return d.source == member.source },
		func(d declaration) bool { return d.qualified() == owner },
		func(d declaration) bool { return importsFile(member.imports, d.source, d.Name) },
		func(d declaration) bool { return importsFile(member.imports, d.source, "") },
		func(d declaration) bool { return d.module == member.module },
	} {
		if fewer := typesWith(left, hint); len(fewer) > 0 {
			left = fewer
		}
	}
	if len(left) != 1 {
		return nil
	}
	return left[0]
}

func typesWith(types []*namedType, test func(declaration) bool) []*namedType {
	return slices.DeleteFunc(slices.Clone(types), func(t *namedType) bool { return !slices.ContainsFunc(t.parts, test) })
}

// importsFile reports whether one of the imports names a file and, unless it is empty, that name in it.
func importsFile(imports []string, s *provenance.Source, name string) bool {
	return slices.ContainsFunc(imports, func(imported string) bool {
		elements := directory.ImportElements(imported)
		return (slices.Contains(elements, stem(s)) || path.Base(imported) == path.Base(s.Path)) && (name == "" || slices.Contains(elements, name))
	})
}
