package code

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// A script may export a name, or give it methods, far from where it declares
// it. Such statements are noted as they come and resolved at the end of the file.

// exportList reads "export { a, b as c }", "export default a", "export default { a }" and "export = a".
func (r *reader) exportList(it item, in scope) bool {
	if r.at(it.head) != "export" {
		return false
	}
	i := it.head + 1
	if next := r.at(i); next == "default" || next == "=" {
		return r.exportValue(i+1, r.beforeSemicolon(it), in)
	} else if next == "type" {
		i++
	}
	return r.opens(i, "{") && r.exportValue(i, r.skip(i), in)
}

// exportValue exports the value from i to end if it is a name or an object literal.
func (r *reader) exportValue(i, end int, in scope) bool {
	if i+1 == end && r.is(i, word) {
		r.exports[r.at(i)] = true
		return true
	}
	if !r.opens(i, "{") || r.skip(i) != end {
		return false
	}
	for i, end = i+1, end-1; i < end; {
		it := item{first: i, head: i, end: r.find(i, end, ",")}
		if it.keyword = r.skipModifiers(i, it.end); r.at(i) == "type" && r.is(i+1, word) && r.at(i+1) != "as" {
			it.keyword++
		}
		if it.keyword < it.end && r.is(it.keyword, word) {
			r.exportProperty(it, in)
		}
		i = it.end + 1
	}
	return true
}

// exportProperty reads one entry of an exported object or list.
func (r *reader) exportProperty(it item, in scope) {
	k := it.keyword
	switch name, next := r.at(k), r.at(k+1); {
	case k+1 == it.end || next == "as":
		r.exports[name] = true
	case next == "(":
		if body := r.find(k, it.end, "{"); body < it.end {
			it.body = body
			r.function(it, in, "", name, true)
		}
	case next == ":" && k+2 < it.end:
		it.assign = k + 1
		r.exportAs(it, in, name)
	}
}

// exportAs exports the value that an item assigns: a name of this file, or else something new.
func (r *reader) exportAs(it item, in scope, name string) {
	value := it.assign + 1
	switch {
	case value+1 == r.beforeSemicolon(it) && r.is(value, word) && !scriptLiterals[r.at(value)]:
		r.exports[r.at(value)] = true
	case r.assignedDefinition(it, in, "", name, true):
	case r.at(value) != "void" && name != "__esModule": // a compiler's placeholders
		r.value(it, in, kindVar, name, true)
	}
}

var scriptLiterals = lex.Set(`true false null undefined`)

// targets returns the left sides of "a.b = c.d = value" after the first, and moves it.assign to the last "=".
func (r *reader) targets(it *item) (targets []string) {
	for it.assign > 0 {
		end := r.pathEnd(it.assign + 1)
		if end == it.assign+1 || end >= it.end || r.at(end) != "=" || r.at(end+1) == "=" {
			break
		}
		targets, it.assign = append(targets, r.joined(it.assign+1, end)), end
	}
	return targets
}

// isExport reports whether the left side of an assignment is the module's exports or one of them.
func isExport(target string) bool {
	return strings.HasPrefix(strings.TrimPrefix(target, "module.")+".", "exports.")
}

// scriptAssignment reads assignments to "module.exports", "exports.name", "object.name" and "Type.prototype.name".
func (r *reader) scriptAssignment(it item, in scope) bool {
	if it.assign <= it.head || r.pathEnd(it.head) != it.assign || it.assign+1 >= it.end {
		return false
	}
	targets := []string{r.joined(it.head, it.assign)}
	targets = append(targets, r.targets(&it)...)
	at := slices.IndexFunc(targets, isExport)
	path := strings.Split(strings.TrimPrefix(targets[max(at, 0)], "module."), ".")
	name := path[len(path)-1]
	switch {
	case len(path) > 2 && path[len(path)-2] == "prototype":
		return r.assignedDefinition(it, in, path[len(path)-3], name, name[0] != '_')
	case at < 0 && len(path) == 2:
		return r.assignedDefinition(it, in, path[0], name, name[0] != '_')
	case at < 0:
		return r.assignedDefinition(it, in, "", name, false)
	case len(path) > 1:
		r.exportAs(it, in, name)
		return true
	}
	name = r.moduleName()
	if i := r.skipModifiers(it.assign+1, it.end); (r.at(i) == "class" || r.at(i) == "function") && r.is(i+1, word) && r.at(i+1) != "extends" {
		name = r.at(i + 1)
	}
	if r.at(it.assign+1) == "new" && r.is(it.assign+2, word) { // its methods are the module's
		r.exports[r.at(it.assign+2)] = true
	}
	return r.exportValue(it.assign+1, r.beforeSemicolon(it), in) || r.assignedDefinition(it, in, "", name, true)
}

// resolveExports marks what is exported, and makes a type of each object or function that was given methods.
func (r *reader) resolveExports() {
	owners := map[string]bool{}
	for _, d := range r.Declarations {
		owners[d.Owner] = owners[d.Owner] || d.Kind == kindMethod
	}
	for i := range r.Declarations {
		d := &r.Declarations[i]
		switch doc := r.text[d.Doc.Start:d.Doc.End]; {
		case d.Owner != "":
			d.Exported = d.Exported && !strings.Contains(doc, "@private") && !strings.Contains(doc, "@api private")
		case d.Kind != kindNamespace:
			if d.Exported = d.Exported || r.exports[d.Name]; owners[d.Name] {
				d.Kind = kindType
			}
		}
	}
}
