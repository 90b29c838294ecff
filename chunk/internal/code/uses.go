package code

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// maxUses keeps a generated table from listing every name in its package.
const maxUses = 200

// useList holds names in order of first use.
type useList struct{ list []string }

func (u *useList) add(names ...string) {
	for _, name := range names {
		if len(u.list) < maxUses && !slices.Contains(u.list, name) {
			u.list = append(u.list, name)
		}
	}
}

// without returns the list less the declaration's own name.
func (u *useList) without(name, owner string) []string {
	if owner != "" {
		name = owner + "." + name
	}
	return slices.DeleteFunc(u.list, func(used string) bool { return used == name })
}

// keywords holds each language's reserved words and everyday built-in names.
var keywords = map[syntax]lex.WordSet{
	pythonSyntax: lex.Set(`and as assert async await class def del elif else except finally for from if import in is lambda not or raise
		return try while with yield match case True False None NotImplemented self cls super abs all any bool bytes bytearray callable chr classmethod
		dict dir divmod enumerate filter float format frozenset getattr hasattr hash hex id int isinstance issubclass iter len list map max min
		next object open ord pow print property range repr reversed round set setattr delattr slice sorted staticmethod str sum tuple type vars zip
		Exception BaseException ValueError TypeError KeyError IndexError AttributeError RuntimeError NotImplementedError OSError
		ImportError StopIteration AssertionError Any Optional Union List Dict Tuple Callable`),
	scriptSyntax: lex.Set(`async await case catch class const constructor delete do else export extends for function if import in instanceof let new of return
		super switch this throw typeof var void while yield require console parseInt parseFloat isNaN setTimeout clearTimeout NaN Infinity
		Array BigInt Boolean Date Error Function JSON Map Math Number Object Promise Reflect RegExp Set String Symbol TypeError RangeError WeakMap
		Partial Readonly ReadonlyArray Record Pick Omit`),
	javaSyntax: lex.Set(`assert case catch do else for if new return super switch synchronized this throw try while
		Object String StringBuilder Boolean Byte Character Short Integer Long Float Double Void Class Math System Override Deprecated
		SuppressWarnings Exception RuntimeException Throwable IllegalArgumentException IllegalStateException NullPointerException`),
	rustSyntax: lex.Set(`as const crate dyn else fn for if impl in let loop match move mut pub ref return self super unsafe where while drop
		Self Some None Ok Err Option Result Box Vec String Fn FnMut FnOnce Send Sync Sized Copy Clone cfg derive allow
		u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str`),
	cSyntax: lex.Set(`alignof auto bool case catch char class const constexpr decltype defined delete do double else enum explicit extern float for friend goto if
		inline int long mutable new noexcept operator private protected public register restrict __restrict return short signed sizeof static
		static_assert struct switch template this throw typedef typename union unsigned using virtual void volatile while assert NULL size_t ssize_t
		int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t __attribute__`),
}

var (
	beforeLocal = lex.Set(`let const var for as mut def function fn lambda`)
	selfNames   = lex.Set(`self this cls Self`)
)

// uses lists the names from first to end that look like references to types,
// functions or constants. Without resolving scopes it goes by shape: a name is
// capitalised, called, used as a type, or qualified by an import.
func (r *reader) uses(first, signatureEnd, end int, d Declaration) []string {
	var uses useList
	locals := map[string]bool{}
	for i := first; i < end; i++ {
		if !r.is(i, word) {
			continue
		}
		name, before := r.at(i), r.at(i-1)
		if before == "." || before == "::" || before == "->" && r.syntax == cSyntax || before == "@" {
			continue
		}
		if r.isLocal(i, i < signatureEnd) {
			locals[name] = true
			continue
		}
		after := r.at(i + 1)
		qualifies := (after == "." || after == "::" || after == "->" && name == "this") && r.is(i+2, word)
		switch {
		case selfNames[name]:
			if qualifies && d.Owner != "" && r.at(i+3) == "(" {
				uses.add(d.Owner + "." + r.at(i+2))
			}
		case name == d.Name && i < signatureEnd, len(name) < 2, keywords[r.syntax][name], locals[name], strings.HasPrefix(name, "__"):
		case isCapitalised(strings.TrimLeft(name, "_")):
			uses.add(name)
		case qualifies && (after == "::" || r.modules[name] && r.syntax != rustSyntax):
			last := i + 2
			for r.at(last+1) == after && r.is(last+2, word) && !isCapitalised(r.at(last)) && last-i < 8 {
				last += 2
			}
			uses.add(r.joined(i, last+1))
		case after == "(", r.syntax == cSyntax && r.isCType(i):
			uses.add(name)
		}
	}
	return uses.without(d.Name, d.Owner)
}

// isLocal reports whether the name at i is being introduced or assigned.
func (r *reader) isLocal(i int, inSignature bool) bool {
	before, after := r.at(i-1), r.at(i+1)
	if keywords[r.syntax][r.at(i)] || isCapitalised(r.at(i)) && !isConstantName(r.at(i)) {
		return false
	}
	if r.syntax == cSyntax || r.syntax == javaSyntax {
		return after == "="
	}
	return beforeLocal[before] && after != "::" || after == "=" ||
		inSignature && !isCapitalised(r.at(i)) && (before == "(" || before == ",") && (after == "," || after == ")" || after == ":")
}

// isCType recognises "struct name", "name variable" and "name *variable".
func (r *reader) isCType(i int) bool {
	before := r.at(i - 1)
	if cAggregates[before] {
		return true
	}
	opensDeclaration := i == 0 || r.tokens[i].opensLine || keywords[cSyntax][before] && before != "return" && !cTypeWords[before] || before == "const" ||
		(before == "(" || before == ",") && r.text[r.tokens[i].end:min(int(r.tokens[i].end)+3, len(r.text))] != " * "
	return opensDeclaration && (r.is(i+1, word) || r.at(i+1) == "*" && (r.is(i+2, word) || r.at(i+2) == "*"))
}

// inheritUses adds to the type at index what its fields, declared since, use.
func (r *reader) inheritUses(index int) {
	owner := &r.Declarations[index]
	uses := useList{owner.Uses}
	for _, member := range r.Declarations[index+1:] {
		if member.Owner == owner.Name && (member.Kind == kindField || member.Kind == kindConst || member.Kind == kindAlias) {
			uses.add(member.Uses...)
		}
	}
	owner.Uses = uses.without(owner.Name, "")
}
