// Package subject finds, by rule, what one source is about: its names, defined
// terms and code symbols, the sentences that mention each, and how well each
// sentence would serve on the subject's page. The result depends on the one
// document alone, so sources give the same pages in any order.
//
// Its word lists are embedded. It does no I/O, and from ibid imports only package chunk and internal/text.
package subject

import "github.com/ibid-wiki/ibid/chunk"

// Kind says what sort of thing a subject is.
type Kind uint8

// The kinds of subject. Their values are stored in workspaces.
const (
	Entity  Kind = iota // a person, place, organisation or work
	Concept             // a defined or titled common-noun term
	Local               // a contract's defined term or role; it belongs to its source
	Type                // a type in code
	Symbol              // a function, constant or variable, or a reference to a name in code
	Package             // a folder of code, or an import
)

// Subject is one thing that a source speaks of.
type Subject struct {
	// Key is its identity across sources. In prose it is Key(name), and for a
	// Local "term:PATH:" before that. In code it is "code:FOLDER" for a package,
	// "code:FOLDER:Name" for a name in it, "import:IMPORTPATH" for an import and
	// "use:IMPORTPATH:Name" for an imported name.
	Key     string
	Title   string   // the best form to show
	Aliases []string // other forms, from the text or the frontmatter
	Kind    Kind
	Home    bool // the source as a whole is about it
	Notable bool // this source alone justifies a page
	// Unsure marks a word that has its capital only where any word would. It is a
	// mention of the subject that other sources know by that name, and else nothing.
	Unsure bool
	Count  int // sentences that mention it
}

// Role says how a sentence bears on a subject; a higher role is a closer one.
type Role uint8

// The roles. Their values are stored in workspaces.
const (
	Implied    Role = iota // about it without naming it
	Named                  // names it
	Topic                  // has it as its grammatical subject
	Definition             // says what it is
)

// Mention ties a sentence to a subject.
type Mention struct {
	Subject    int // index into Found.Subjects
	Sentence   int // index into Document.Sentences
	chunk.Span     // the name in the text; empty when the sentence does not hold it
	Role       Role
	// Rank, from 1 to 255, says how good a passage that starts at this sentence
	// is for the subject's page. Ranks compare across sources. Definitions in
	// the body of a source rank 200 and up, everything else below.
	Rank uint8
}

// Found is what a source is about.
type Found struct {
	Subjects []Subject // each key once
	Mentions []Mention // in sentence order; one for each subject and sentence
}

// Find returns the subjects of doc, which is kept at path ("raw/http/server.go").
func Find(doc *chunk.Document, path string) Found {
	if doc.Code != nil {
		return findInCode(doc, path)
	}
	return findInProse(doc, path)
}
