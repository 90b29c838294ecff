package provenance

import "github.com/ibid-wiki/ibid/provenance/internal/conflict"

type (
	// Statement is a source's sentence or table row, with its headings and its Document.
	Statement = conflict.Statement
	// Document is what the conflict rule needs of a source.
	Document = conflict.Document
	// Reading is a Statement made ready for comparing.
	Reading = conflict.Reading
	// Comparison is how two statements stand to each other, and what differs.
	Comparison = conflict.Verdict
	// Revision is a Comparison on a statement of one document and its counterpart in another.
	Revision = conflict.Revision
	// Relation is how two statements stand to each other.
	Relation = conflict.Relation
	// MatterKey is a hash under which statements, or documents, meet those that they may disagree with.
	MatterKey = conflict.Key
	// KeyKind says what the holders of a MatterKey have in common.
	KeyKind = conflict.KeyKind
)

// The relations between two statements.
const (
	// Unrelated: both may hold, or nothing shows that they are about one thing and one period.
	Unrelated = conflict.Unrelated
	// Conflicts: same thing, period and matter, and a figure differs or one negates the other.
	Conflicts = conflict.Conflicts
	// Succeeds: same thing and matter, and both the value and its date differ.
	Succeeds = conflict.Succeeds
)

// The kinds of MatterKey.
const (
	SameWords    = conflict.SameWords
	SomeWords    = conflict.SomeWords
	SameName     = conflict.SameName
	SameDocument = conflict.SameDocument
)

// OpeningLength is how many statements a Document's Opening returns at most.
const OpeningLength = conflict.OpeningLength

// ReadStatement returns nil for a statement that cannot conflict with any other. The functions here accept that.
func ReadStatement(s Statement) *Reading { return conflict.Read(s) }

// Compare relates two statements, in either order, by what they say for themselves.
func Compare(a, b *Reading) Comparison { return conflict.Compare(a, b) }

// Related reports whether Revisions could find anything in two documents. It reads only their openings.
func Related(a, b *Document) bool { return conflict.Related(a, b) }

// Revisions compares all the statements of two documents, if these are versions of
// one document, a contract and its amendment, or titled with the same name.
func Revisions(a, b []Statement) []Revision { return conflict.Revisions(a, b) }

// Believe relates two statements that a model has found to disagree. It takes the
// model's word for what they mean, but not for whom and when they are about.
func Believe(a, b *Reading) Comparison { return conflict.Believe(a, b) }

// Difference says what differs between two statements that are known to be of one
// matter, as "net 30 against net 45", or "" if nothing does. They need no Document.
func Difference(a, b Statement) string {
	return conflict.Difference(conflict.Read(a), conflict.Read(b))
}

// MatterKeys returns the keys of a sentence, none if it does not stand alone, and a hash of its
// figures and negations. Two that Compare relates nearly always share a key and differ in that hash.
func MatterKeys(text string) (keys []MatterKey, value uint32) { return conflict.Keys(text) }

// Similarity returns how alike two texts are in their words and word order, from 0 to 1.
// A ten-word sentence with one word changed scores about 0.87. It reads the first 16 KB of each.
func Similarity(a, b string) float64 { return conflict.Similarity(a, b) }
