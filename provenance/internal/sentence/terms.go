package sentence

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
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
	r.next = Term{Opens: true}
}

func (r *reader) read(span figure.Extent) {
	ts := r.Tokens[:span.To]
	r.shouting = shouts(ts[span.From:])
	figures := r.figuresFrom(span.From)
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

func (r *reader) add(class Class, key string, words figure.Extent) *Term {
	t := r.next
	t.Class, t.Key, t.Sense, t.Extent, t.Clause = class, key, key, words, r.clause
	r.Terms = append(r.Terms, t)
	r.next, r.empty = Term{Joined: true}, false
	return &r.Terms[len(r.Terms)-1]
}

// readWord reads the word, phrase or mark at ts[i] and returns its length.
func (r *reader) readWord(ts lex.Tokens, i int) int {
	if n := r.readRate(ts, i); n > 0 {
		return n
	}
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
	if kind, conditional := impliedCondition(ts, i); conditional && !r.Row {
		e, n = entry{role: marker, marker: kind}, 1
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

// impliedCondition reads a condition that has no word of its own: "Should the
// tenant default, …", "Had the dam failed, …", "Where it is late, …", 除…外, and the "but" of "all parts but one".
func impliedCondition(ts lex.Tokens, i int) (MarkerKind, bool) {
	if i == 0 && ts.Is(0, "should", "had", "were") {
		return If, !ts.Is(len(ts)-1, "?") && !ts.At(1).Past && slices.ContainsFunc(ts, func(t lex.Token) bool { return t.Lower == "," })
	}
	later := func(words ...string) bool {
		return slices.ContainsFunc(ts[i:min(len(ts), i+12)], func(t lex.Token) bool { return slices.Contains(words, t.Lower) })
	}
	switch {
	case ts.Is(i, "where"):
		return If, i == 0 && later(",") || ts.Is(i-1, "cases") || !ts.Is(i-1, ",") && later("exceeds", "under", "over") && later("is", "are", "exceeds")
	case ts.Is(i, "provided", "providing") && !ts.Is(i+1, "that"):
		return If, opensClause(ts, i+1)
	case ts.Is(i, "除"):
		return Unless, ts.At(i-1).Kind == lex.Mark && !ts.Is(i+1, "了", "此", "非") && later("外")
	}
	every := func(k int) bool {
		return ts.Is(k, "all", "every", "everyone", "everybody", "everything", "any", "anyone", "anything")
	}
	return Unless, ts.Is(i, "but") && !ts.Is(i-1, ",") && (every(i-1) && !ts.At(i+1).Past || every(i-2) && !ts.At(i+1).Past && !ts.Is(i+1, "not", "it", "is", "has", "does"))
}

// opensClause reports whether a subject and a verb in the present start at token i: "their manager agrees", but not "a home for birds".
func opensClause(ts lex.Tokens, i int) bool {
	const longestSubject = 4
	for k := i; k < i+longestSubject && ts.At(k).Kind == lex.Letters; k++ {
		e, _ := known().phrases.Match(ts, k)
		if e.role != plainWord && e.role != article && e.role != pronoun && (e.role != marker || e.marker != No) {
			return false
		}
		next := ts.At(k + 1)
		verb := known().verbs[known().sense(next.Stem)] || ts.Is(k+1, "agree", "agrees", "approve", "approves", "consent", "consents")
		singular := strings.HasSuffix(next.Lower, "s") != (strings.HasSuffix(ts[k].Lower, "s") || ts.Is(k, "they", "you", "we"))
		if e.role != article && (ts.Is(k+1, "is", "are", "has", "have", "does", "do", "can") || verb && singular && !next.Past) {
			return true
		}
	}
	return false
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

func (r *reader) addMarker(e entry, words figure.Extent) {
	if r.Tokens.Is(words.From, "no") && (r.Tokens.Is(words.To, ".", ",") || r.Tokens.At(words.To).Kind == lex.Digits) && !r.Row {
		return // "No. 5", or a reply
	}
	if r.Tokens.Is(words.From, "'") && r.Tokens.At(words.From-1).Kind != lex.Letters {
		return // a quoted letter t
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
		if r.empty || (c.verbAt >= 0 || r.pairsFigures(words.To)) && !r.inRange(words.To) {
			r.open(afterAnd)
		}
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
