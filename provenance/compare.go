package provenance

import "github.com/ibid-wiki/ibid/provenance/internal/conflict"

// Statement is a source sentence or table row, with what is needed to compare it with another.
type Statement struct {
	Text   string
	Header string // of a table row
	// About holds the folded keys of the names that it is about, or its source's
	// subject when it names nobody. It may be empty.
	About  []string
	Source string // anything that tells one source from another
	Title  string // its source's
	// Contract, if two statements have the same, says that their sources are a contract and its amendments.
	// Their roles, such as "the Supplier", then stand for the same parties.
	Contract string
}

// Relation is how two statements stand to each other.
type Relation uint8

// The relations between two statements.
const (
	// Unrelated: they are about different subjects or matters, or both may hold.
	Unrelated = Relation(conflict.Unrelated)
	// Agrees: they say the same, perhaps in other spellings.
	Agrees = Relation(conflict.Agrees)
	// Conflicts: same subject and matter, and one figure differs or one negates the other.
	Conflicts = Relation(conflict.Conflicts)
	// Succeeds: same subject and matter, and both the values and their dates differ.
	Succeeds = Relation(conflict.Succeeds)
)

// Compare relates two statements, in either order, and says what differs: "net 30 against net 45".
func Compare(a, b Statement) (Relation, string) {
	relation, what := conflict.Compare(conflict.Statement(a), conflict.Statement(b), conflict.Unknown)
	return Relation(relation), what
}

// CompareReworded is Compare for two statements that an embedder has found close in
// meaning. They need share only their subject and a word of what is said of it.
func CompareReworded(a, b Statement) (Relation, string) {
	relation, what := conflict.Compare(conflict.Statement(a), conflict.Statement(b), conflict.Close)
	return Relation(relation), what
}

// CompareParaphrased is Compare for two statements that an embedder has found all
// but the same in meaning. They need share only their subject.
func CompareParaphrased(a, b Statement) (Relation, string) {
	relation, what := conflict.Compare(conflict.Statement(a), conflict.Statement(b), conflict.Alike)
	return Relation(relation), what
}

// MatterKeys returns hashes of what s speaks of, less its figures and negations: one for
// a plain sentence, up to five for one with figures, none for a fragment or dialogue. Statements
// that conflict nearly always share a key, and others seldom do. Only Text and Header are read.
func MatterKeys(s Statement) []uint32 { return conflict.Keys(s.Text, s.Header) }

// Similarity returns how alike two texts are in their words and word order, from 0 to 1.
// A ten-word sentence with one word changed scores about 0.87. It reads the first 16 KB of each.
func Similarity(a, b string) float64 { return conflict.Similarity(a, b) }
