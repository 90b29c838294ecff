package broad

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/syntax"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

// references collects the statements that refer to a name. It resolves no scopes,
// and knows a call, a parameter and a local variable by the marks around them.
type references struct {
	*retrieve.Corpus
	name     string
	declared []excerpt.Declared
	// calls are those among all that call it.
	all, calls []provenance.Claim

	word *regexp.Regexp // the name and the rest of its word; a literal start makes the search quick
	// The file, and the places in the section, that were read last.
	source *provenance.Source
	// functions are the file's, and furthest[i] is the last End among functions[:i+1].
	functions []*chunk.Declaration
	furthest  []int
	own       []chunk.Span // the signatures that declare the name
	section   int
	places    []place
}

// place is where a name is referred to.
type place struct {
	at   int
	call bool
}

// shapes match the text just before or just after a name.
var shapes = sync.OnceValue(func() (s struct{ midWord, call, member, defines, binds, bound, assigned *regexp.Regexp }) {
	s.midWord = regexp.MustCompile(`[\w$]$`)
	s.call = regexp.MustCompile(`^(?:!|\?\.|(?:::)?<[\w\s,.<>\[\]]*>)? ?\(|^\.(?:call|apply)\(`)
	s.member = regexp.MustCompile(`(?:[^.]\.|::|\S->)\s*$`)
	s.defines = regexp.MustCompile(`\b(?:def|fn|func|function) $`)
	s.binds = regexp.MustCompile(`\b(?:let|mut|const|var|val|for) $`)
	s.bound = regexp.MustCompile(`^(?:, *\w+)* *:=`)
	s.assigned = regexp.MustCompile(`^ *=[^=]`)
	return s
})

func newReferences(c *retrieve.Corpus, name string, declared []excerpt.Declared) *references {
	return &references{Corpus: c, name: name, declared: declared, word: regexp.MustCompile(regexp.QuoteMeta(name) + `[\w$]*`)}
}

// read adds the references in a passage of code. It is quickest when passages come in order.
func (r *references) read(p *provenance.Passage) {
	if !strings.Contains(p.Text, r.name) {
		return
	}
	if r.source != p.Source {
		r.open(p.Source)
	}
	if r.section != p.Section {
		r.section, r.places = p.Section, r.placesIn(p.Outline.Sections[p.Section].Span)
	}
	for _, claim := range p.Claims() {
		within := func(found place) bool {
			return claim.Kind != chunk.Comment && claim.Start <= found.at && found.at < claim.End
		}
		if slices.ContainsFunc(r.places, within) {
			r.all = append(r.all, claim)
		}
		if slices.ContainsFunc(r.places, func(found place) bool { return found.call && within(found) }) {
			r.calls = append(r.calls, claim)
		}
	}
}

func (r *references) open(s *provenance.Source) {
	r.source, r.section, r.functions, r.furthest, r.own = s, -1, nil, nil, nil
	code, end := r.Sources.Code(s), 0
	for i := range code.Declarations {
		d := &code.Declarations[i]
		if d.Name == r.name {
			r.own = append(r.own, d.Signature)
		}
		if d.Kind == "func" || d.Kind == "method" {
			end = max(end, d.End)
			r.functions, r.furthest = append(r.functions, d), append(r.furthest, end)
		}
	}
	slices.SortFunc(r.own, func(a, b chunk.Span) int { return a.End - b.End })
}

// placesIn reads a whole section, as a string or a local variable may begin before the passage.
func (r *references) placesIn(section chunk.Span) (places []place) {
	const near = 80 // bytes
	text, shape := r.Sources.Slice(r.source, section), shapes()
	words := slices.DeleteFunc(r.word.FindAllStringIndex(text, -1), func(found []int) bool {
		return found[1]-found[0] != len(r.name) || shape.midWord.MatchString(text[max(0, found[0]-1):found[0]])
	})
	if len(words) == 0 {
		return nil
	}
	kinds := syntax.Literals(r.source.Language, text[:words[len(words)-1][1]])
	// Types and constants also stand in signatures, and variables are also assigned to.
	mayBeLocal := !unicode.IsUpper(rune(r.name[0])) && !r.declaredAs("type")
	hiddenUntil := 0
	for _, found := range words {
		from, to, at := found[0], found[1], section.Start+found[0]
		before, after := text[max(0, from-near):from], text[to:min(len(text), to+near)]
		if kinds[from] == syntax.Comment || kinds[from] == syntax.String && !interpolated(r.source.Language, text[:from], kinds) {
			continue
		}
		function, own := r.around(at)
		call, bare := shape.call.MatchString(after), mayBeLocal && function != nil && !shape.member.MatchString(before)
		switch {
		case own, shape.defines.MatchString(before):
		case bare && at < hiddenUntil && (!call || r.source.Language != "java"): // Java keeps methods apart from variables
		case bare && !call && at < function.Signature.End && !strings.HasSuffix(strings.TrimSpace(before), "="),
			bare && (shape.binds.MatchString(before) || shape.bound.MatchString(after)):
			hiddenUntil = function.End
		case bare && shape.assigned.MatchString(after) && !r.declaredAs("var", "field"):
			if !strings.ContainsAny(lastByte(before), "(,") { // else it is a keyword argument
				hiddenUntil = function.End
			}
		default:
			places = append(places, place{at, call})
		}
	}
	return places
}

func lastByte(text string) string {
	text = strings.TrimSpace(text)
	return text[max(0, len(text)-1):]
}

func (r *references) declaredAs(kinds ...string) bool {
	return slices.ContainsFunc(r.declared, func(d excerpt.Declared) bool { return slices.Contains(kinds, d.Kind) })
}

// around returns the innermost function at an offset, or nil, and whether the name is being declared there.
func (r *references) around(at int) (function *chunk.Declaration, own bool) {
	next := sort.Search(len(r.own), func(i int) bool { return r.own[i].End > at })
	own = next < len(r.own) && r.own[next].Start <= at
	for i := sort.Search(len(r.functions), func(i int) bool { return r.functions[i].Start > at }) - 1; i >= 0 && r.furthest[i] > at; i-- {
		if r.functions[i].End > at {
			return r.functions[i], own
		}
	}
	return nil, own
}

// interpolated reports whether text, which ends inside a string, ends in code set into it: ${…}, #{…}, or {…} in an f-string.
func interpolated(language, text string, kinds []syntax.Kind) bool {
	start := len(text)
	for start > 0 && kinds[start-1] == syntax.String {
		start--
	}
	brace := strings.LastIndexAny(text[start:], "{}")
	if brace < 1 || text[start+brace] == '}' {
		return false
	}
	if language == "python" {
		return strings.ContainsAny(text[max(0, start-2):start], "fF")
	}
	return language != "go" && strings.ContainsRune("$#", rune(text[start+brace-1]))
}
