package code

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var (
	cAggregates = lex.Set(`struct class union enum`)
	cAccess     = lex.Set(`public protected private signals slots`)
	cOpeners    = lex.Set(`namespace class struct enum template typedef extern using public protected private`)
	cTypeWords  = lex.Set(`void bool char short int long float double signed unsigned const volatile auto struct enum union`)
	cAttributes = lex.Set(`__attribute__ __attribute __declspec __asm__ __asm asm alignas _Alignas decltype typeof __typeof__ noexcept throw
		requires sizeof explicit static_assert _Static_assert if while for switch return`)
)

// cLoneEnd returns the end of an item that needs no semicolon: a directive, an
// access label, or a macro on a line of its own. Otherwise it returns first.
func (r *reader) cLoneEnd(first, end int) int {
	text, next := r.at(first), first+1
	switch {
	case r.is(first, directive):
		return next
	case cAccess[text] && r.at(next) == ":" && next < end:
		return next + 1
	}
	// A name in capitals may also be the return type of what follows, so a run
	// of them stands alone only if something else clearly starts after it.
	lone := first
	for i, run := first, 0; run < 4 && r.is(i, word) && isConstantName(r.at(i)); i, run = next, run+1 {
		if next = i + 1; r.opens(next, "(") {
			next = r.skip(next)
		}
		if run == 0 {
			lone = min(next, end)
		}
		if next >= end {
			return lone
		}
		if !r.tokens[next].opensLine || r.at(next) == "{" {
			break
		}
		gap := r.text[r.tokens[next-1].end:r.tokens[next].start]
		if strings.Count(gap, "\n") > 1 || r.is(next, directive) || cOpeners[r.at(next)] || r.at(next) == text {
			return lone
		}
	}
	return first
}

// aggregate returns the position of the struct, class, union or enum that the
// item defines, or -1. A function that returns a struct defines none.
func (r *reader) aggregate(it item) int {
	k := it.keyword
	for k < it.body && !cAggregates[r.at(k)] && (r.at(k) == "typedef" || r.at(k) == "const" || isConstantName(r.at(k))) {
		k++
	}
	if k >= it.body || !cAggregates[r.at(k)] {
		return -1
	}
	if paren := r.parameters(k, min(it.body, r.find(k, it.body, ":"))); paren > 0 && !isConstantName(r.at(paren-1)) {
		return -1
	}
	return k
}

// hasDeclarators reports whether the item goes on after its body, as in "struct { ... } name;".
func (r *reader) hasDeclarators(it item) bool {
	next := r.skip(it.body)
	return r.aggregate(it) >= 0 && !cOpeners[r.at(next)] && !r.is(next, directive)
}

// parameters returns the position of a function's parameter list, or 0. It
// passes over attributes and over macros such as API(int) that precede a name.
func (r *reader) parameters(i, end int) int {
	macro := 0
	for first := i; i < end; {
		if r.at(i) == "operator" {
			if paren := r.find(min(r.skip(i+1), end), end, "("); paren < end {
				return paren
			}
			break
		}
		if r.at(i) == "<" {
			i = r.skipAngles(i, end)
			continue
		}
		if name := r.at(i - 1); i > first && r.opens(i, "(") && !cAttributes[name] {
			next := r.skip(i)
			switch {
			case r.isPointerName(i):
				return 0
			case !r.is(i-1, word) && name != ">", cTypeWords[name]:
			case next < end && (r.is(next, word) || r.at(next) == "*") && (isConstantName(name) || i-1 == first && strings.Contains(name, "_")):
				macro = i
			default:
				return i
			}
		}
		if r.at(i) == ":" && macro > 0 { // a constructor's initialisers
			break
		}
		i = r.skip(i)
	}
	return macro
}

// isPointerName recognises the "(*name)" of a pointer to a function.
func (r *reader) isPointerName(paren int) bool {
	next := r.skip(paren)
	return r.opens(paren, "(") && r.at(next) == "(" && r.is(next-2, word) && (r.at(next-3) == "*" || next-3 == paren && cTypeWords[r.at(paren-1)])
}

// variableName returns the name that a variable, field or typedef declares.
func (r *reader) variableName(i, end int) string {
	for j := i; j < end; j = r.skip(j) {
		if r.isPointerName(j) {
			return r.at(r.skip(j) - 2)
		}
	}
	return r.declaredName(i, end)
}

func (r *reader) cItem(it item, in *scope) {
	k, stop := it.keyword, r.stop(it)
	keyword := r.at(k)
	exported := in.public || in.owner == "" && !r.hasModifier(it, "static")
	switch {
	case r.is(k, directive):
		r.cDirective(it, *in)
	case cAccess[keyword] && r.at(k+1) == ":":
		in.public, r.Language = keyword != "private", "cpp"
	case it.body > 0 && k == it.body: // extern "C"
		r.inside(it.body, in.inner(in.owner, in.public))
	case it.body > 0 && (keyword == "namespace" || r.at(k+1) == "namespace"):
		if r.Language = "cpp"; !r.hasModifier(it, "inline") {
			r.namespace(it, r.dotted(r.find(k, it.body, "namespace")+1, it.body))
		}
		r.inside(it.body, in.inner("", false))
	case r.aggregate(it) >= 0:
		r.cAggregate(it, *in, exported)
	case keyword == "typedef" || keyword == "using" && it.assign > 0:
		name := r.variableName(k, stop)
		if paren := r.parameters(k, stop); paren > 0 {
			name = r.at(paren - 1)
		}
		if name != "" && in.owner != "" {
			r.value(it, *in, kindAlias, name, exported)
		} else if it.body = 0; name != "" {
			r.declareType(it, *in, name, exported, nil)
		}
	case keyword == "using", keyword == "friend" && it.body == 0, keyword == "namespace", keyword == "template", cAggregates[keyword] && stop-k <= 2:
	case r.parameters(k, stop) > 0:
		r.cFunction(it, *in, exported)
	default:
		kind := in.within(kindField, kindVar)
		if it.assign > 0 && (keyword == "const" || r.hasModifier(it, "constexpr")) {
			kind = kindConst
		}
		if name := r.variableName(k, stop); name != "" {
			r.value(it, *in, kind, name, exported)
		}
	}
}

func (r *reader) cFunction(it item, in scope, exported bool) {
	paren := r.parameters(it.keyword, r.stop(it))
	start := min(r.find(it.keyword, paren, "operator"), r.beforeAngles(paren-1, it.keyword))
	if start > it.keyword && isConstantName(r.at(start)) && r.is(start-1, word) && r.skip(paren+1) == r.skip(paren)-1 && r.at(paren+1) == "(" {
		start-- // "name ARGS((int a))", for compilers without prototypes
	}
	name := r.at(start)
	if name == "operator" {
		name = strings.Join(strings.Fields(r.text[r.tokens[start].start:r.tokens[paren].start]), " ")
	}
	untyped := start == it.keyword && r.at(start) != "operator" || isConstantName(name) && r.at(start-1) != "*" && !cTypeWords[r.at(start-1)]
	if !r.is(start, word) || it.body == 0 && name != in.owner && untyped {
		return // a macro is being called
	}
	if r.at(start-1) == "~" {
		name, start = "~"+name, start-1
	}
	owner := in.owner
	if r.at(start-1) == "::" {
		if i := r.beforeAngles(start-2, it.keyword); r.is(i, word) {
			owner = r.at(i)
			r.namespace(it, r.qualifier(i, it.keyword))
		}
	}
	r.function(it, in, owner, name, exported)
}

// qualifier returns "a.b" for the name at i in "a::b::name".
func (r *reader) qualifier(i, first int) string {
	start := i
	for start-2 >= first && r.at(start-1) == "::" && r.tokens[start-2].end == r.tokens[start-1].start {
		before := r.beforeAngles(start-2, first)
		if !r.is(before, word) {
			break
		}
		start = before
	}
	return r.dotted(start, i)
}

// beforeAngles steps back from the ">" at i to the name before its "<".
func (r *reader) beforeAngles(i, first int) int {
	for j, depth := i, 0; r.at(i) == ">" && j > first; j-- {
		switch r.at(j) {
		case ">":
			depth++
		case "<":
			if depth--; depth == 0 {
				return j - 1
			}
		}
	}
	return i
}

func (r *reader) cAggregate(it item, in scope, exported bool) {
	k := r.aggregate(it)
	keyword, name, qualifier := r.at(k), "", ""
	for i := k + 1; i < it.body && r.at(i) != ":" && r.at(i) != "<"; i = r.skip(i) {
		if text := r.at(i); r.is(i, word) && !cAggregates[text] && text != "final" && r.at(i+1) != "(" {
			name, qualifier = text, r.qualifier(i, k+1)
		}
	}
	isTypedef, declarator := r.at(it.keyword) == "typedef", ""
	for i := r.skip(it.body); i < it.end && declarator == ""; i = r.skip(i) {
		if r.is(i, word) && !cAttributes[r.at(i)] {
			declarator = r.at(i)
		}
	}
	if isTypedef && declarator != "" {
		name = declarator
	}
	members := func() {
		if keyword == "enum" {
			r.list(it.body, in.inner(name, exported), kindConst)
		} else {
			r.inside(it.body, in.inner(name, keyword != "class"))
		}
	}
	switch first := len(r.Declarations); {
	case name != "":
		r.namespace(it, qualifier)
		r.declareType(it, in, name, exported, members)
	case keyword == "enum":
		name = in.owner
		members()
		var names []string
		for _, d := range r.Declarations[first:] {
			names = append(names, d.Name)
		}
		if whole, _ := r.documented(r.span(it.first, it.end)); names != nil && in.owner == "" {
			r.addValues(whole, names...)
		}
	case declarator != "":
		r.value(it, in, in.within(kindField, kindVar), declarator, exported)
	case in.owner != "": // an anonymous union's members belong to the type around it
		r.inside(it.body, in.inner(in.owner, in.public))
	}
}

func (r *reader) cDirective(it item, in scope) {
	line := r.at(it.first)
	name, at := directiveName(line)
	rest := strings.TrimLeft(line[at:], " \t")
	switch name {
	case "include", "include_next", "import":
		r.importing(it.first, it.end, strings.Trim(rest, `<>"`))
	case "define":
		macro := rest[:chars.IdentifierEnd(rest, 0)]
		if macro == "" || macro == rest || r.isIncludeGuard(it.first, macro) {
			return
		}
		if rest[len(macro)] != '(' {
			r.value(it, scope{}, kindConst, macro, true)
			return
		}
		d := r.declare(it, Declaration{Kind: kindFunc, Name: macro, Exported: true}, it.end)
		r.Declarations[len(r.Declarations)-1].Signature = r.valueSignature(d.Signature)
		if in.owner == "" {
			r.addValues(d.Span, macro)
		}
	}
}

func (r *reader) isIncludeGuard(define int, macro string) bool {
	return define <= 2 && strings.Contains(r.at(define-1), "ndef") && strings.HasSuffix(r.at(define-1), macro) &&
		strings.HasSuffix(strings.TrimRight(macro, "_P"), "H")
}
