package page

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// isHeader reports whether a file states what others implement.
func isHeader(s *provenance.Source) bool {
	extension := path.Ext(s.Path)
	return family(s) == "c" && strings.HasPrefix(extension, ".h") || extension == ".pyi" || strings.HasSuffix(strings.TrimSuffix(s.Path, extension), ".d")
}

// distinct leaves out the declarations that repeat another, and keeps overloads.
// A header's has precedence, and takes the comment of its definition if it has none.
func distinct(c *retrieve.Corpus, all []declaration) (kept []declaration) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b declaration) int {
		return 2*(count(b.inside)-count(a.inside)) + count(isHeader(b.source)) - count(isHeader(a.source))
	})
	const compared = 64 // overloads of one name
	byName := map[[2]string][]int{}
	for _, d := range all {
		d.compared = &signature{}
		name := [2]string{d.Owner, d.Name}
		earlier := byName[name][:min(len(byName[name]), compared)]
		at := slices.IndexFunc(earlier, func(i int) bool { return repeats(c, d, kept[i]) })
		switch {
		case at >= 0:
			if first := &kept[earlier[at]]; !first.hasDoc() && first.documented == nil && d.hasDoc() {
				first.documented = &d
			}
		case len(earlier) > 0 && family(d.source) == "c" && kept[earlier[0]].inside && !d.inside: // a class declares all its methods
		default:
			byName[name], kept = append(byName[name], len(kept)), append(kept, d)
		}
	}
	return kept
}

// signature is a declaration's head, read once however many overloads it is compared with.
type signature struct {
	head       string
	parameters [][]string // in C and C++
}

func (d declaration) signature(c *retrieve.Corpus) *signature {
	if s := d.compared; s.head == "" {
		if s.head = d.head(c); family(d.source) == "c" {
			s.parameters = parameters(s.head)
		}
	}
	return d.compared
}

// repeats reports whether d declares the same thing as an earlier declaration of its name.
func repeats(c *retrieve.Corpus, d, first declaration) bool {
	isCallable := d.Kind == "func" || d.Kind == "method"
	switch {
	case family(d.source) != family(first.source):
		return false
	case family(d.source) == "c" && d.Kind != "const" && d.Kind != "alias":
		linked := d.source == first.source || d.Owner != "" || isHeader(first.source) && d.Exported
		return linked && sameScope(d, first) && (!isCallable || path.Ext(d.source.Path) == ".c" || defines(c, d, first))
	case d.module != first.module && d.Owner == "":
		return false
	case isHeader(first.source) && !isHeader(d.source), d.Kind == "field", d.Kind == "var", d.source.Language == "go" && isCallable:
		return true
	}
	// Go's constants differ from system to system, often only by their place in a group.
	return d.source.Language != "go" && d.signature(c).head == first.signature(c).head
}

func sameScope(d, first declaration) bool {
	return d.Owner != "" || strings.HasSuffix("."+first.qualified(), "."+d.qualified())
}

// defines reports whether two C++ signatures are of one function.
func defines(c *retrieve.Corpus, d, first declaration) bool {
	a, b := d.signature(c), first.signature(c)
	if d.inside || a.head == b.head {
		return a.head == b.head
	}
	return slices.EqualFunc(a.parameters, b.parameters, func(x, y []string) bool {
		unnamed := func(words []string) []string { return words[:max(1, len(words)-count(isName(words[len(words)-1])))] }
		return slices.Equal(unnamed(x), unnamed(y)) || slices.Equal(x, unnamed(y)) || slices.Equal(unnamed(x), y)
	}) && (d.Owner != "" || !hasBody(c, first))
}

func isName(word string) bool { return !strings.ContainsAny(word, "*&<>[]().") }

func hasBody(c *retrieve.Corpus, d declaration) bool {
	after := c.Sources.Slice(d.source, chunk.Span{Start: d.Signature.End, End: min(d.End, d.Signature.End+40)})
	return strings.HasPrefix(strings.TrimSpace(after), "{")
}

var parameterToken = regexp.MustCompile(`\w+(::)?|\S`)

// parameters returns the words and marks of each parameter in a signature, without qualifiers and default values.
func parameters(signature string) (list [][]string) {
	_, rest, _ := strings.Cut(strings.Replace(signature, "operator()", "", 1), "(")
	var words []string
	depth, inValue := 0, false
	for _, token := range parameterToken.FindAllString(rest, -1) {
		if depth == 0 && (token == "," || token == ")") {
			if len(words) > 0 && !slices.Equal(words, []string{"void"}) {
				list = append(list, words)
			}
			if words, inValue = nil, false; token == ")" {
				break
			}
			continue
		}
		depth = max(0, depth+count(strings.Contains("(<[{", token))-count(strings.Contains(")>]}", token)))
		if inValue = inValue || token == "="; !inValue && token != "const" && !strings.HasSuffix(token, ":") {
			words = append(words, token)
		}
	}
	return list
}
