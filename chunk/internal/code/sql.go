package code

import (
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// sqlObjects gives the kind of declaration for what CREATE can make.
var sqlObjects = map[string]string{
	"table": kindType, "view": kindType, "type": kindType, "domain": kindType,
	"function": kindFunc, "procedure": kindFunc, "trigger": kindFunc,
	"index": kindVar, "sequence": kindVar,
}

var sqlBlockEnds = lex.Set(`if loop while repeat`)

func (r *reader) readSQL() {
	for i := 0; i < len(r.tokens); {
		end := r.statementEnd(i)
		span := r.span(i, end)
		r.Statements = append(r.Statements, span)
		if kind, name, nameEnd := r.created(i, end); name != "" {
			d := Declaration{Kind: kind, Name: name, Exported: true, Signature: r.span(i, nameEnd), Uses: r.tablesUsed(nameEnd, end)}
			d.Span, d.Doc = r.documented(span)
			r.Declarations = append(r.Declarations, d)
			r.addSection(d.Span, name)
		}
		i = end
	}
}

func (r *reader) lower(i int) string {
	if !r.is(i, word) {
		return ""
	}
	return strings.ToLower(r.at(i))
}

// statementEnd finds the closing semicolon, past those in a routine's BEGIN ... END.
func (r *reader) statementEnd(first int) int {
	isDefinition, depth := r.lower(first) == "create", 0
	for i := first; i < len(r.tokens); i = r.skip(i) {
		if r.at(i) == ";" && depth <= 0 {
			return i + 1
		}
		switch text := r.lower(i); {
		case text == "go" && r.tokens[i].opensLine && (i+1 == len(r.tokens) || r.tokens[i+1].opensLine):
			return i + 1
		case text == "create" && i > first && r.text[r.tokens[i].start-1] == '\n' && depth <= 0:
			return i
		case !isDefinition:
		case text == "begin" && !strings.HasPrefix(r.lower(i+1), "tran"), text == "case" && r.lower(i-1) != "end":
			depth++
		case text == "end" && !sqlBlockEnds[r.lower(i+1)]:
			depth--
		}
	}
	return len(r.tokens)
}

// created returns what a CREATE statement defines, and the end of its name.
func (r *reader) created(first, end int) (kind, name string, nameEnd int) {
	for i := first + 1; r.lower(first) == "create" && i < min(end, first+6); i++ {
		if kind = sqlObjects[r.lower(i)]; kind != "" {
			if r.lower(i+1) == "if" {
				i += 3
			}
			name, nameEnd = r.sqlName(i+1, end)
			return kind, name, nameEnd
		}
	}
	return "", "", 0
}

// sqlName reads a name such as shop."orders" and returns its last part.
func (r *reader) sqlName(i, end int) (name string, next int) {
	for ; i < end; i = next + 1 {
		if next = r.skip(i); r.at(i) == "`" {
			next = i + 3
		}
		if next > end || r.at(i) == "(" {
			return "", i
		}
		if name = strings.Trim(r.joined(i, next), "\"`[]"); r.at(next) != "." {
			break
		}
	}
	if len(name) > 128 || strings.Contains(name, "\n") {
		return "", next
	}
	return name, next
}

func (r *reader) tablesUsed(i, end int) []string {
	var uses useList
	for ; i < end; i++ {
		if text := r.lower(i); text == "references" || text == "from" || text == "join" {
			name, next := r.sqlName(i+1, end)
			if name != "" {
				uses.add(name)
			}
			i = max(i, next-1)
		}
	}
	return uses.list
}
