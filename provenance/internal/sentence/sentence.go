// Package sentence reads what a sentence asserts, by rule and without a
// parser: its terms, the clauses they stand in, and how far each negation,
// hedge and condition reaches.
//
// Its word lists are embedded. It does no I/O, and from ibid imports only package figure and internal/text.
package sentence

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
)

// Sentence is the reading of one sentence or table row.
type Sentence struct {
	Text    string
	Tokens  lex.Tokens
	Figures []figure.Figure
	Terms   []Term
	Clauses []Clause
	Markers []Marker
	Row     bool
	Cells   []Cell // of a row
}

// Cell is the terms of one cell of a row, and those of its column's heading.
type Cell struct{ Heading, Value Reach }

// Class is the sort of a term.
type Class uint8

// The classes of term.
const (
	Word     Class = iota // a content word, or one Chinese character
	Name                  // one word of a name, an identifier or a URL
	Quantity              // a figure
	Limit                 // a word such as "maximum"
	Period                // a word such as "monthly"
)

// Term is a part of a sentence that carries a fact.
type Term struct {
	figure.Extent
	Key    string // its stem; a figure's value
	Sense  string // the same for words that mean the same
	Class  Class
	Figure *figure.Figure // of a Quantity
	Bound  Bound          // of a Quantity or a Limit
	Clause int

	Lead   string // the preposition that leads to it
	Opens  bool   // an article or a preposition comes before it, or it opens its clause
	Joined bool   // it follows the term before it with no word between
	Verb   bool
	Han    bool
}

// Same reports whether two terms say the same. Figures are compared by value alone.
func (t *Term) Same(u *Term) bool {
	if (t.Class == Quantity) != (u.Class == Quantity) || (t.Class == Period) != (u.Class == Period) {
		return false
	}
	return t.Key == u.Key || t.Sense == u.Sense && t.Class != Name && u.Class != Name
}

// Clause is a stretch between commas, conjunctions or the cells of a row.
type Clause struct {
	// Subject indexes the terms that it speaks of: its own, or those that it takes over from an earlier clause.
	Subject []int
	// Pronoun is set when its subject is a word such as "it".
	Pronoun bool
	// Attached is set when it opens with "that", "which", "if" or the like.
	Attached bool

	opener opener
	first  int  // the index of its first term
	verbAt int  // the index of the term at or after its first verb, or -1
	finite bool // it has an auxiliary verb
	past   bool
}

// OpensWithVerb reports whether the clause has no subject before its verb.
func (c Clause) OpensWithVerb() bool { return c.verbAt == c.first && !c.Pronoun }

var questionWords = lex.Set(lex.QuestionWords)

// States reports whether a main clause has a subject and then an auxiliary, or a name and then a verb with more to follow.
// "Fields that are quoted", "Hours worked" and "How leave is paid" state nothing.
func (s *Sentence) States() bool {
	if questionWords[s.Tokens.At(0).Lower] || s.Tokens.Is(len(s.Tokens)-1, "?") {
		return false
	}
	return slices.ContainsFunc(s.Clauses, func(c Clause) bool {
		if c.Attached || c.verbAt < 0 || c.OpensWithVerb() {
			return false
		}
		if c.finite || c.verbAt+1 >= len(s.Terms) || !s.Terms[c.verbAt].Verb {
			return c.finite
		}
		return c.Pronoun || s.Terms[c.verbAt].Joined && s.Terms[c.verbAt-1].Class == Name && !s.Everyday(s.NameAt(c.verbAt-1).From)
	})
}

// Bound says how a true value stands to a figure.
type Bound uint8

// The bounds. Those from Before on are of time.
const (
	Exact Bound = iota
	AtMost
	AtLeast
	Above
	Below
	About
	Nearly
	Within
	Before
	After
	From
	Until
	By
)

// String returns the words that go before a figure, with a space after them.
func (b Bound) String() string {
	return [...]string{"", "at most ", "at least ", "more than ", "less than ", "about ", "nearly ", "within ", "before ", "after ", "from ", "until ", "by "}[b]
}

// MarkerKind says how a marker qualifies the terms that it reaches.
type MarkerKind uint8

// The kinds of marker: negations, hedges, conditions, and "only".
const (
	Not MarkerKind = iota
	No
	Without
	May
	Can
	Likely
	Reported
	Planned
	Often
	Seldom
	Should
	Asked
	If
	OnlyIf
	Unless
	When
	Only
)

// Negates reports whether k is a negation.
func (k MarkerKind) Negates() bool { return k <= Without }

// Hedges reports whether k is a hedge.
func (k MarkerKind) Hedges() bool { return May <= k && k <= Asked }

// Conditions reports whether k opens a condition.
func (k MarkerKind) Conditions() bool { return If <= k && k <= When }

// Reach is a half-open range of term indexes.
type Reach struct{ From, To int }

// Has reports whether term i is within reach.
func (r Reach) Has(i int) bool { return r.From <= i && i < r.To }

// Marker is a negation, a hedge or a condition.
type Marker struct {
	Kind   MarkerKind
	Words  figure.Extent
	Clause int
	Reach
	// Host is what a condition is a condition of.
	Host Reach
	// Past marks a "when" that tells of an event and sets no condition.
	Past bool
}

// Spelling returns a run of tokens as it is written, on one line.
func (s *Sentence) Spelling(e figure.Extent) string {
	return lex.Flat(s.Text[s.Tokens[e.From].Start:s.Tokens[e.To-1].End])
}

// NameAt returns the terms of the whole name that term i is part of.
func (s *Sentence) NameAt(i int) Reach {
	r := Reach{i, i + 1}
	for r.From > 0 && s.continuesName(r.From) {
		r.From--
	}
	for r.To < len(s.Terms) && s.continuesName(r.To) {
		r.To++
	}
	return r
}

func (s *Sentence) continuesName(i int) bool {
	t := &s.Terms[i]
	return t.Joined && s.Terms[i-1].Class == Name && (t.Class == Name || t.Class == Quantity && t.Figure.Label)
}

// Quote returns the words from the first to the last of a run of terms.
func (s *Sentence) Quote(r Reach) string {
	from, to := s.Terms[r.From].From, s.Terms[r.To-1].To
	if to <= from { // in a row, a column's heading comes from another line
		return s.Spelling(s.Terms[r.To-1].Extent)
	}
	return s.Spelling(figure.Extent{From: from, To: to})
}

// Longest is the most terms, and the most clauses, that Read reads in full.
const Longest = 1000

// TooLong reports whether Read has only skimmed s.
func (s *Sentence) TooLong() bool { return max(len(s.Terms), len(s.Clauses), len(s.Markers)) > Longest }

// Read reads text. When header is not empty, text is a row of the table that it heads.
func Read(text, header string) *Sentence {
	words := min(len(text)/4+2, Longest)
	s := &Sentence{Tokens: make(lex.Tokens, 0, words), Terms: make([]Term, 0, words/2)}
	if s.Skim(text, header); !s.TooLong() {
		s.findSubjects()
		s.findReaches()
	}
	return s
}
