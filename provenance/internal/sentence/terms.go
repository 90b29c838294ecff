package sentence

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
)

// opener is what stands between a clause and the one before it.
type opener uint8

const (
	afterStop opener = iota // the start, a full stop or a semicolon
	afterComma
	afterAnd
	afterJoint
	afterRelative
	afterThat
	afterCondition
	afterBracket
)

// reader turns tokens into terms, clauses and markers in one pass.
type reader struct {
	*Sentence
	*lexicon
	clause   int
	outer    []int // the clauses that open brackets interrupt
	empty    bool  // the clause has no word yet
	next     Term  // what the words so far tell of the next term
	implied  Bound // from a Limit that waits for its figure
	shouting bool  // capitals say nothing about names
}

// Skim replaces s, whose memory it reuses, with the terms and markers of text.
// Unlike Read it leaves out subjects and the reach of markers.
func (s *Sentence) Skim(text, header string) {
	*s = Sentence{Text: text, Tokens: s.Tokens[:0], Figures: s.Figures[:0], Terms: s.Terms[:0], Clauses: s.Clauses[:0], Markers: s.Markers[:0]}
	r := reader{Sentence: s, lexicon: known()}
	if header != "" {
		r.readRow(text, header)
		return
	}
	s.Tokens = lex.Append(s.Tokens, text)
	s.Figures = figure.Append(s.Figures, s.Tokens)
	r.open(afterStop)
	r.read(figure.Extent{To: len(s.Tokens)})
}

func (r *reader) open(by opener) {
	attached := by == afterRelative || by == afterThat || by == afterCondition
	if r.empty && by != afterBracket {
		// ", and" opens one clause, not two. A condition keeps the comma that sets it off.
		c := &r.Clauses[r.clause]
		if c.opener != afterStop && by != afterComma && by != afterCondition {
			c.opener = by
		}
		c.Attached = c.Attached || attached
		return
	}
	r.Clauses = append(r.Clauses, Clause{opener: by, first: len(r.Terms), verbAt: -1, Attached: attached})
	r.clause, r.empty, r.implied = len(r.Clauses)-1, true, Exact
	r.next = Term{Opens: true, Listed: by == afterAnd}
}

func (r *reader) read(span figure.Extent) {
	ts := r.Tokens[:span.To]
	r.shouting = shouts(ts[span.From:])
	skipped, _ := slices.BinarySearchFunc(r.Figures, span.From, func(f figure.Figure, token int) int { return f.From - token })
	figures := r.Figures[skipped:]
	for i := span.From; i < span.To; {
		for len(figures) > 0 && figures[0].From < i {
			figures = figures[1:]
		}
		words := ts
		if len(figures) > 0 && figures[0].From < span.To {
			f := &figures[0]
			if f.From == i {
				i = r.readFigure(ts, f)
				continue
			}
			if f.Kind == figure.Version && f.From == i+1 && ts.Is(i, "v", "version") {
				i++
				continue
			}
			words = ts[:f.From]
			if n := r.readBound(words, i, f); n > 0 {
				i += n
				continue
			}
		}
		i += r.readWord(words, i)
	}
}

func shouts(ts lex.Tokens) bool {
	upper := 0
	for _, t := range ts {
		if t.Kind == lex.Letters && !t.Capital {
			return false
		} else if t.Upper {
			upper++
		}
	}
	return upper > 3
}

// readBound reads the "at most" before f, which starts where ts ends.
func (r *reader) readBound(ts lex.Tokens, i int, f *figure.Figure) int {
	bound, n := r.leading.Match(ts, i)
	rest := len(ts) - i - n
	if n == 0 || rest > 1 || rest == 1 && (!ts.Is(i+n, "the", "about", "approximately", "为", "有") || f.Ordinal() && f.Unit == "") {
		return 0
	}
	switch timely := bound >= Before; {
	case bound == By && n > 1 && f.Kind == figure.Duration:
		bound = Within
	case f.Label, ts.Is(i, "约") && ts.Is(i-1, "合", "条", "签", "纽", "契", "公"):
		return 0
	case timely && f.Kind != figure.Date && f.Kind != figure.Version && (f.Kind != figure.Duration || bound >= From):
		return 0
	case f.Kind == figure.Date && (bound == Above || bound == Below || bound == Within):
		return 0
	}
	if c := &r.Clauses[r.clause]; c.verbAt < 0 && ts[i].Stem == "exceed" {
		c.verbAt = len(r.Terms)
	}
	if r.next.Bound == Exact {
		r.next.Bound = r.absorbNegation(bound)
	}
	r.next.Lead, r.next.Opens, r.next.Joined = ts[i+n-1].Lower, true, false
	return n
}

// absorbNegation turns the "not" just before "more than" into "at most", and so on.
func (r *reader) absorbNegation(bound Bound) Bound {
	pending := func(kinds ...MarkerKind) bool {
		last := len(r.Markers) - 1
		if last < 0 || r.Markers[last].From != len(r.Terms) || !slices.Contains(kinds, r.Markers[last].Kind) {
			return false
		}
		r.Markers = r.Markers[:last]
		return true
	}
	if bound != Above && bound != Below || !pending(Not) {
		return bound
	}
	pending(May, Can)
	if bound == Above {
		return AtMost
	}
	return AtLeast
}

func (r *reader) readFigure(ts lex.Tokens, f *figure.Figure) (end int) {
	bound, n := r.trailing.Match(ts, f.To)
	if n == 0 || bound >= Before && f.Kind != figure.Date && f.Kind != figure.Duration || ts.At(f.To+n).Kind == lex.Digits {
		bound, n = r.next.Bound, 0
	}
	if ts.Is(f.Numeral.To, "多", "余") {
		bound = Above
	}
	if bound == Exact && f.Kind != figure.Date && !f.Label && !f.Weak {
		bound, r.implied = r.implied, Exact
	}
	r.next.Figure, r.next.Bound = f, bound
	r.add(Quantity, f.Value, f.Extent)
	return f.To + n
}

func (r *reader) add(class Class, key string, words figure.Extent) *Term {
	t := r.next
	t.Class, t.Key, t.Sense, t.Extent, t.Clause = class, key, key, words, r.clause
	r.Terms = append(r.Terms, t)
	r.next, r.empty = Term{Joined: true}, false
	return &r.Terms[len(r.Terms)-1]
}

// readWord reads the word, phrase or mark at ts[i] and returns its length.
func (r *reader) readWord(ts lex.Tokens, i int) int {
	e, n := r.phrases.Match(ts, i)
	if n == 0 && ts[i].Kind == lex.Mark {
		r.readMark(i)
		return 1
	}
	if n == 0 || r.inName(i, e) {
		e, n = entry{}, 1
	}
	if r.next.Joined && ts[i].Capital && ts.Is(i, "limited", "incorporated") && r.Terms[len(r.Terms)-1].Class == Name {
		e, n = entry{role: filler}, 1
	}
	words := figure.Extent{From: i, To: i + n}
	switch e.role {
	case plainWord:
		r.addWord(words)
	case limit:
		r.addLimit(e, words)
	case period:
		r.add(Period, e.sense, words)
	case marker:
		r.addMarker(e, words)
	default:
		r.readFunctionWord(e.role, words)
	}
	return n
}

// inName reports whether a capital makes part of a name of what is otherwise a function word: "Plan A", "Theresa May".
func (r *reader) inName(i int, e entry) bool {
	t, before := r.Tokens[i], r.Tokens.At(i-1)
	switch {
	case !t.Capital || r.shouting:
		return false
	case t.Upper:
		return t.Lower == "us" || t.Lower == "who" || t.Lower == "it"
	case before.Kind != lex.Letters:
		return false
	case len(t.Raw) == 1:
		return before.Capital && r.next.Joined
	}
	return e.role == marker && e.marker.Hedges() || e.role == marker && r.Tokens.At(i+1).Capital || t.Lower == "will"
}

func (r *reader) addWord(words figure.Extent) {
	token := r.Tokens[words.From]
	class, key := Word, keyOf(r.Tokens[words.From:words.To])
	if token.Code || token.Kind == lex.Address ||
		token.Capital && !r.shouting && (token.Upper || !r.opensSentence(words.From) || r.Tokens.At(words.To).Capital || !r.everyday(token)) {
		class = Name
	}
	opens := r.next.Opens && !r.empty
	t := r.add(class, key, words)
	t.Sense, t.Han = r.sense(key), token.Kind == lex.Han
	if class == Name || opens {
		return
	}
	c := &r.Clauses[r.clause]
	afterSubject := len(r.Terms)-1 > c.first || c.Pronoun || c.opener != afterStop
	t.Verb = token.Past || afterSubject && (r.verbs[t.Sense] || c.Pronoun && c.verbAt < 0 || r.takesObject(words.From))
	if t.Verb && c.verbAt < 0 {
		c.verbAt, c.past = len(r.Terms)-1, token.Past
	}
}

// takesObject spots a verb in the present tense: "ships the", "covers 1,250".
func (r *reader) takesObject(i int) bool {
	next := r.Tokens.At(i + 1)
	return strings.HasSuffix(r.Tokens[i].Lower, "s") && (next.Kind == lex.Digits || next.Capital || r.Tokens.Is(i+1, "the", "a", "an", "its", "no", "$"))
}

func (r *reader) opensSentence(i int) bool {
	before := r.Tokens.At(i - 1)
	return before.Kind == lex.Mark && !r.Tokens.Is(i-1, ",", "-", "&", "/") && (before.Lower != "." || len(r.Tokens.At(i-2).Lower) > 3)
}

// Everyday reports whether term i would be an ordinary word without its capital.
func (s *Sentence) Everyday(i int) bool {
	t := s.Tokens[s.Terms[i].From]
	return !t.Code && t.Kind == lex.Letters && known().everyday(t)
}

func (r *reader) addLimit(e entry, words figure.Extent) {
	t := r.add(Limit, keyOf(r.Tokens[words.From:words.To]), words)
	t.Sense, t.Bound = e.sense, e.bound
	r.implied = e.bound
	// In "a 30-day limit" and "$5 is the cap" the figure comes first.
	if last := len(r.Terms) - 2; last >= r.Clauses[r.clause].first && r.Tokens.At(words.To).Kind == lex.Mark && !r.Tokens.Is(words.To, "$", "€", "£", ":") {
		if t := &r.Terms[last]; t.Class == Quantity && t.Bound == Exact && t.Figure.Kind != figure.Date {
			t.Bound = e.bound
		}
	}
}

func (r *reader) addMarker(e entry, words figure.Extent) {
	if r.Tokens.Is(words.From, "no") && (r.Tokens.Is(words.To, ".", ",") || r.Tokens.At(words.To).Kind == lex.Digits) && !r.Row {
		return // "No. 5", or a reply
	}
	if e.marker.Conditions() {
		r.open(afterCondition)
	}
	c := &r.Clauses[r.clause]
	if e.marker == Not || e.marker == May || e.marker == Can || e.marker == Should {
		c.finite = c.finite || r.Tokens[words.From].Kind == lex.Letters && e.marker != Not
		if c.verbAt < 0 && !r.empty {
			c.verbAt = len(r.Terms)
		}
	}
	r.Markers = append(r.Markers, Marker{Kind: e.marker, Words: words, Clause: r.clause, Reach: Reach{len(r.Terms), len(r.Terms)}})
	r.next.Joined, r.next.Opens = false, e.marker == No || e.marker == Without
	if e.sense != "" {
		r.add(Word, e.sense, words).Verb = true
	}
}

func (r *reader) readFunctionWord(role role, words figure.Extent) {
	c := &r.Clauses[r.clause]
	r.next.Joined = false
	switch role {
	case article:
		r.next.Opens = true
	case preposition:
		r.next.Lead, r.next.Opens = r.Tokens[words.To-1].Lower, true
	case pronoun:
		c.Pronoun = c.Pronoun || c.verbAt < 0 && r.next.Lead == ""
		r.next, r.empty = Term{}, false
	case auxiliary, pastAuxiliary:
		if c.verbAt < 0 || !c.finite && len(r.Terms) == c.verbAt+1 {
			c.verbAt = len(r.Terms) // in "late payments are", "payments" was no verb
			if last := len(r.Terms) - 1; last >= c.first {
				r.Terms[last].Verb = false
			}
		}
		c.finite, c.past = true, c.past || role == pastAuxiliary
		r.next, r.empty = Term{}, false
	case and:
		if r.empty || c.verbAt >= 0 && !r.inRange(words.To) {
			r.open(afterAnd)
		}
		r.next.Listed = true
	case or:
		r.next.Listed = true
	case relative:
		r.open(afterRelative)
	case that:
		if r.next.Lead == "" {
			r.open(afterThat)
		}
	case joint:
		r.open(afterJoint)
	}
}

func (r *reader) inRange(token int) bool {
	i, _ := slices.BinarySearchFunc(r.Figures, token, func(f figure.Figure, token int) int { return f.From - token })
	return i < len(r.Figures) && r.Figures[i].From <= token+1 && r.Figures[i].Range == figure.High
}

func (r *reader) readMark(i int) {
	switch ts := r.Tokens; ts[i].Lower {
	case ",", "—", "|":
		r.open(afterComma)
	case ":":
		r.next.Joined = false
	case "-":
		if ts[i].Spaced && !r.inRange(i+1) {
			r.open(afterComma)
		}
	case ".":
		if before := ts.At(i - 1); before.Kind == lex.Han || len(before.Lower) > 3 && before.Lower != "corp" && ts.At(i+1).Spaced && ts.At(i+1).Capital {
			r.open(afterStop)
		}
	case "?":
		if next := ts.At(i + 1); !r.empty && (next.Spaced || next.Kind == lex.Mark || next.Kind == lex.Han) {
			r.Markers = append(r.Markers, Marker{Kind: Asked, Words: figure.Extent{From: i, To: i + 1}, Clause: r.clause, Reach: Reach{r.Clauses[r.clause].first, len(r.Terms)}})
		}
		r.open(afterStop)
	case ";", "!":
		r.open(afterStop)
	case "(":
		r.outer = append(r.outer, r.clause)
		r.open(afterBracket)
	case ")":
		if last := len(r.outer) - 1; last >= 0 {
			r.clause, r.outer, r.empty, r.next = r.outer[last], r.outer[:last], false, Term{}
		}
	}
}
