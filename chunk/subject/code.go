package subject

import (
	"path"
	"sort"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

// Ranks in code. Each further sentence of a doc comment ranks one below the last.
const (
	rankDoc        = 250
	rankSignature  = 205
	rankMember     = 150 // a field or method, on its type's page
	rankListed     = 120 // a declaration, on its package's page
	rankInComment  = 90
	rankInHead     = 80 // a reference in a signature
	rankInBody     = 30
	unexportedCost = 60
	secondaryShare = 12 // ranks in tests and generated code are divided by this
)

// codeFinder finds the subjects of one source file.
type codeFinder struct {
	collector
	doc     *chunk.Document
	folder  string
	pkg     int
	imports map[string]string // import path by the name it is used under
}

func findInCode(doc *chunk.Document, file string) Found {
	c := codeFinder{collector: collector{byKey: map[string]int{}}, doc: doc, folder: path.Dir(file), imports: map[string]string{}}
	title := doc.Code.Package
	if title == "" || title == "main" || doc.Code.Secondary {
		title = path.Base(c.folder)
	}
	c.pkg = c.subject("code:"+c.folder, title, Package)
	c.Subjects[c.pkg].Notable = true
	c.addImports()
	for _, d := range doc.Code.Declarations {
		c.declare(d)
	}
	for _, d := range doc.Code.Declarations {
		c.describe(d)
	}
	if len(doc.Sentences) > 0 {
		c.add(c.pkg, 0, chunk.Span{}, Implied, 1)
	}
	return c.result()
}

func (c *codeFinder) add(id, sentence int, name chunk.Span, role Role, rank int) {
	if c.doc.Code.Secondary {
		rank /= secondaryShare
	}
	c.Mentions = append(c.Mentions, Mention{Subject: id, Sentence: sentence, Span: name, Role: role, Rank: uint8(max(rank, 1))})
}

func (c *codeFinder) symbol(name string) int {
	return c.subject("code:"+c.folder+":"+name, name, Symbol)
}

// addImports ties each import to the sentence that states it, or else to the first.
func (c *codeFinder) addImports() {
	if len(c.doc.Sentences) == 0 {
		return
	}
	at := 0
	for _, imported := range c.doc.Code.Imports {
		c.imports[importName(imported)] = imported
		id := c.subject("import:"+imported, imported, Package)
		sentence, name := 0, chunk.Span{}
		for i := at; i < min(at+64, len(c.doc.Sentences)); i++ {
			if s := c.doc.Sentences[i]; s.Kind != chunk.Comment {
				if found := findIdentifier(c.doc.Text, s.Span, imported); found.End > 0 {
					sentence, name, at = i, found, i
					break
				}
			}
		}
		c.add(id, sentence, name, roleOfReference(name), rankInBody)
	}
}

func roleOfReference(name chunk.Span) Role {
	if name.End == 0 {
		return Implied
	}
	return Named
}

// importName guesses the name that code uses for an import: its last element, less any version.
func importName(imported string) string {
	parts := strings.FieldsFunc(imported, func(r rune) bool { return r == '/' || r == '.' || r == ':' })
	for i := len(parts) - 1; i >= 0; i-- {
		if p := parts[i]; len(p) < 2 || p[0] != 'v' || strings.Trim(p[1:], "0123456789") != "" {
			return strings.TrimPrefix(p, "go-")
		}
	}
	return imported
}

func (c *codeFinder) declare(d chunk.Declaration) {
	switch {
	case d.Kind == "package":
		c.Subjects[c.pkg].Home = c.Subjects[c.pkg].Home || d.Doc.End > d.Doc.Start && !c.doc.Code.Secondary && c.speaksForFolder(d)
	case d.Kind == "namespace":
	case d.Kind == "type":
		s := &c.Subjects[c.symbol(d.Name)]
		s.Kind = Type
		s.Notable = s.Notable || !c.doc.Code.Secondary && (d.Exported || d.Doc.End > d.Doc.Start)
	case d.Owner != "":
		c.Subjects[c.symbol(d.Owner)].Kind = Type
	default:
		c.symbol(d.Name)
	}
}

// overlapping returns the range of the sentences that overlap span.
func overlapping(sentences []chunk.Sentence, span chunk.Span) (first, last int) {
	if span.End <= span.Start {
		return 0, 0
	}
	first = sort.Search(len(sentences), func(i int) bool { return sentences[i].End > span.Start })
	last = sort.Search(len(sentences), func(i int) bool { return sentences[i].Start >= span.End })
	return first, max(first, last)
}

// describe adds the mentions that one declaration makes.
func (c *codeFinder) describe(d chunk.Declaration) {
	cost := 0
	if !d.Exported {
		cost = unexportedCost
	}
	note := func(sentence, rank, place int) {
		name := findIdentifier(c.doc.Text, c.doc.Sentences[sentence].Span, d.Name)
		switch {
		case d.Kind == "package" && rank == rankSignature:
			c.add(c.pkg, sentence, name, roleOfReference(name), 1)
		case d.Kind == "package" && !c.speaksForFolder(d):
			c.add(c.pkg, sentence, chunk.Span{}, Implied, rankListed-min(8*place, 50))
		case d.Kind == "package":
			c.add(c.pkg, sentence, name, Definition, rank-c.packageDocCost(d))
		case d.Owner != "" && d.Kind != "type":
			c.add(c.symbol(d.Owner), sentence, chunk.Span{}, Implied, rankMember-cost-min(8*place, 50))
		default:
			c.add(c.symbol(d.Name), sentence, name, Definition, rank)
			c.add(c.pkg, sentence, chunk.Span{}, Implied, rankListed-cost-min(8*place, 50))
		}
	}
	first, last := overlapping(c.doc.Sentences, d.Doc)
	for i := first; i < last; i++ {
		note(i, max(rankDoc-(i-first), rankSignature+1), i-first)
		c.addDocLinks(i)
	}
	first, last = overlapping(c.doc.Sentences, d.Signature)
	for i := first; i < last; i++ {
		note(i, rankSignature, 1)
	}
	c.addUses(d)
}

// speaksForFolder tells the doc comment of a package, or of its __init__.py or lib.rs, from that of one module in it.
func (c *codeFinder) speaksForFolder(d chunk.Declaration) bool {
	module := strings.TrimSuffix(c.doc.Title, path.Ext(c.doc.Title))
	if c.doc.Code.Language == "go" {
		return module == "doc" || c.introducesPackage(d)
	}
	return d.Name != module || d.Name == path.Base(c.folder)
}

// introducesPackage tells a Go package's doc comment from a remark on the file that stands in its place.
func (c *codeFinder) introducesPackage(d chunk.Declaration) bool {
	words := strings.Fields(strings.ToLower(c.doc.Text[d.Doc.Start:min(d.Doc.End, d.Doc.Start+80)]))
	for i, word := range words {
		switch word = strings.Trim(word, `/*.,:"`); {
		case word == "package", word == strings.ToLower(d.Name), word == strings.ToLower(path.Base(c.folder)):
			return true
		case strings.Contains(word, "://"), word == "file" && i > 0 && words[i-1] == "this":
			return false
		}
	}
	return d.Name == "main" // a command goes by any name
}

// packageDocCost ranks a comment that merely precedes a file's package clause below one that names the package.
func (c *codeFinder) packageDocCost(d chunk.Declaration) int {
	if findIdentifier(c.doc.Text, chunk.Span{Start: d.Doc.Start, End: min(d.Doc.End, d.Doc.Start+80)}, d.Name).End == 0 {
		return 5
	}
	return 0
}

// reference returns the subject that an identifier such as "Handler" or "io.Reader" stands for.
func (c *codeFinder) reference(use string) int {
	qualifier, name, qualified := strings.Cut(use, ".")
	if imported, ok := c.imports[qualifier]; ok && qualified {
		name, _, _ = strings.Cut(name, ".")
		return c.subject("use:"+imported+":"+name, qualifier+"."+name, Symbol)
	}
	if qualified && qualifier == c.doc.Code.Package {
		qualifier, _, _ = strings.Cut(name, ".")
	}
	return c.symbol(qualifier)
}

// addUses adds the first use, outside comments, of each identifier that d refers to.
func (c *codeFinder) addUses(d chunk.Declaration) {
	if len(d.Uses) == 0 {
		return
	}
	wanted := make(map[string]bool, len(d.Uses))
	for _, use := range d.Uses {
		wanted[use] = use != d.Name && use != d.Owner
	}
	first, last := overlapping(c.doc.Sentences, d.Span)
	for i := first; i < last; i++ {
		s := c.doc.Sentences[i]
		if s.Kind == chunk.Comment {
			continue
		}
		rank := rankInBody
		if s.Kind == chunk.Signature && d.Exported {
			rank = rankInHead
		}
		for at := s.Start; at < s.End; {
			end := chars.IdentifierEnd(c.doc.Text[:s.End], at)
			if end == at {
				at++
				continue
			}
			use := c.doc.Text[at:end]
			if end < s.End && c.doc.Text[end] == '.' {
				if long := c.doc.Text[at:chars.IdentifierEnd(c.doc.Text[:s.End], end+1)]; wanted[long] {
					use = long
				}
			}
			if wanted[use] {
				wanted[use] = false
				c.add(c.reference(use), i, chunk.Span{Start: at, End: at + len(use)}, Named, rank)
			}
			at += len(use)
		}
	}
}

// addDocLinks adds the references that a doc comment writes in brackets, as in "[Server.Close]".
func (c *codeFinder) addDocLinks(sentence int) {
	s := c.doc.Sentences[sentence]
	text := c.doc.Text[:s.End]
	for at := s.Start; at < s.End; at++ {
		if text[at] != '[' || at > 0 && chars.InIdentifier(text[at-1]) {
			continue
		}
		end := chars.IdentifierEnd(text, at+1)
		if end < s.End && text[end] == '.' {
			end = chars.IdentifierEnd(text, end+1)
		}
		if end > at+2 && end < s.End && text[end] == ']' && shapeOf(text[at+1:end]) != number && text[at+1] != '.' {
			c.add(c.reference(text[at+1:end]), sentence, chunk.Span{Start: at + 1, End: end}, Named, rankInComment)
		}
	}
}

// findIdentifier returns the first whole occurrence of name within span, or an empty span.
func findIdentifier(text string, span chunk.Span, name string) chunk.Span {
	for at := span.Start; name != ""; {
		n := strings.Index(text[at:span.End], name)
		if n < 0 {
			break
		}
		start, end := at+n, at+n+len(name)
		if (start == 0 || !chars.InIdentifier(text[start-1])) && (end == len(text) || !chars.InIdentifier(text[end])) {
			return chunk.Span{Start: start, End: end}
		}
		at = end
	}
	return chunk.Span{}
}
