package sentence

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
)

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
		bound, r.implied = cmp.Or(r.implied, r.sharedLimit(f)), Exact
	}
	r.next.Figure, r.next.Bound = f, bound
	r.add(Quantity, f.Value, f.Extent)
	return f.To + n
}

// sharedLimit returns the bound that the second figure of "the limit is £180 in London and £100 elsewhere" takes from the first.
func (r *reader) sharedLimit(f *figure.Figure) Bound {
	c := &r.Clauses[r.clause]
	if c.first != len(r.Terms) || r.clause == 0 || c.opener != afterAnd && c.opener != afterComma || c.finite || r.Row {
		return Exact
	}
	before := r.Terms[r.Clauses[r.clause-1].first:]
	for _, t := range before {
		if t.Figure != nil && t.Figure.Like(f) && t.Figure.Unit == f.Unit &&
			slices.ContainsFunc(r.Terms, func(u Term) bool { return u.Class == Limit && u.Bound == t.Bound }) {
			return t.Bound
		}
	}
	return Exact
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

// figuresFrom returns the figures that start at a token or after it.
func (r *reader) figuresFrom(token int) []figure.Figure {
	i, _ := slices.BinarySearchFunc(r.Figures, token, func(f figure.Figure, token int) int { return f.From - token })
	return r.Figures[i:]
}

func (r *reader) inRange(token int) bool {
	next := r.figuresFrom(token)
	return len(next) > 0 && next[0].From <= token+1 && next[0].Range == figure.High
}

// pairsFigures reports whether the figure at token starts a second pair, as in "£12 for adults and £5 for children".
func (r *reader) pairsFigures(token int) bool {
	next, terms := r.figuresFrom(token), r.Terms[max(r.Clauses[r.clause].first, len(r.Terms)-6):]
	return len(next) > 0 && next[0].From == token && len(terms) > 1 &&
		slices.ContainsFunc(terms[:len(terms)-1], func(t Term) bool { return t.Figure != nil && t.Figure.Like(&next[0]) })
}

// readRate reads the "a day" of "300 orders a day".
func (r *reader) readRate(ts lex.Tokens, i int) int {
	last := len(r.Terms) - 1
	if last < 1 || !r.next.Joined || !r.Terms[last].Joined || r.Terms[last-1].Class != Quantity || !ts.Is(i, "a", "an") {
		return 0
	}
	unit, kind, n := figure.UnitAt(ts, i+1)
	if n == 0 || kind != figure.Duration || ts.Is(i+1+n, "later", "earlier", "ago", "after", "before") {
		return 0
	}
	r.add(Period, unit, figure.Extent{From: i, To: i + 1 + n})
	return 1 + n
}
