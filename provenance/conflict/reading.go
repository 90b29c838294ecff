package conflict

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Reading is what a comparison needs of a statement. Its word lists are sorted
// sets of senses. It serves one goroutine.
type Reading struct {
	Statement
	*sentence.Sentence
	words        []string // its content words
	proper       []string // those that are surely names
	subject      []string // the names in its subject
	nouns        []string // the stems of a subject that has "the" and no name
	figures      []*sentence.Term
	negations    []*sentence.Marker
	conditions   int
	hedged       bool
	han          bool // it is in Chinese
	verb         int  // the token of its first verb that follows a subject, or 0
	past         bool
	relativeTime bool // it dates things from the day it was written: "today", "next week"
	numbered     bool // it opens with the number of a clause or a step
	named        bool // its subject has a name in it
	refersBack   bool // its subject is "it", "this option" or the like
	local        bool // it speaks of "us", or of a party or term that only its source defines

	bare *Reading // cached by withoutBrackets
}

// Read returns nil for a statement that cannot conflict with any other.
func Read(s Statement) *Reading {
	if s.Header == "" && !mayAssert(s.Text) {
		return nil
	}
	r := &Reading{Statement: s, Sentence: sentence.Read(s.Text, s.Header)}
	if !asserts(r.Sentence) {
		return nil
	}
	for i := range r.Terms {
		switch t := &r.Terms[i]; {
		case isContent(t):
			r.words, r.han = append(r.words, t.Sense), r.han || t.Han
			if r.isProper(t) {
				r.proper = append(r.proper, t.Sense)
			}
		case isCheckable(r.Tokens, t):
			r.figures = append(r.figures, t)
		}
	}
	if len(r.words) == 0 {
		return nil
	}
	r.readSubject()
	r.readMarkers()
	r.words, r.proper, r.subject = set(r.words), set(r.proper), set(r.subject)
	r.verb, r.past = firstVerb(r.Sentence)
	r.relativeTime, r.local = hasRelativeTime(r.Tokens), s.Defined || isLocal(r.Tokens)
	r.numbered = r.Tokens.Is(0, "(") || r.Tokens.Is(1, ")", ".") || len(r.Figures) > 0 && r.Figures[0].Label && r.Figures[0].From == 0
	return r
}

// SameWords reports whether two statements have one SameWords key. Either may be nil.
func (r *Reading) SameWords(other *Reading) bool {
	return r != nil && other != nil && slices.Equal(r.words, other.words)
}

// standsAlone reports whether r can be understood outside its source: it is a whole sentence, and none of it is local.
func (r *Reading) standsAlone() bool { return r != nil && !r.local && isSentence(r.Sentence) }

// general reports whether r states a rule for a kind of thing ("Backups are kept for 30 days") or describes
// its subject in full ("The maximum upload size is 10 MB"), unlike "The motor draws 400 W".
func (r *Reading) general() bool {
	const fullDescription = 3 // words
	before := slices.IndexFunc(r.Terms, func(t sentence.Term) bool { return t.From >= r.verb })
	return r.verb > 0 && !r.past && len(r.Terms) >= 4 && (!r.Tokens.Is(0, "the", "a", "an") || before >= fullDescription)
}

// permits reports whether r says what can or may be, rather than what is or must be.
func (r *Reading) permits() bool {
	return slices.ContainsFunc(r.Markers, func(m sentence.Marker) bool { return m.Kind == sentence.Can || m.Kind == sentence.May })
}

// timeBound reports whether r is tied to the time at which it was written.
func (r *Reading) timeBound() bool { return r.past || r.relativeTime }

// isProper reports whether a term is surely a name. Any word has a capital at the start of a sentence.
func (r *Reading) isProper(t *sentence.Term) bool {
	if t.Class != sentence.Name && !t.Han {
		return false
	}
	word := r.Tokens[t.From]
	return !t.Han && (t.From > 0 || word.Upper || word.Code || r.Tokens.At(t.To).Capital) || inAny(r.Names, word.Lower)
}

// readSubject finds what the first clause with a subject speaks of.
func (r *Reading) readSubject() {
	if r.han {
		r.named = len(r.proper) > 0
		r.subject, r.refersBack = slices.Clone(r.proper), lex.OpensWithPronoun(r.Tokens[0].Raw)
		return
	}
	for _, c := range r.Clauses {
		if len(c.Subject) == 0 && !c.Pronoun {
			continue
		}
		for _, i := range c.Subject {
			if t := &r.Terms[i]; r.isProper(t) {
				r.subject, r.named = append(r.subject, t.Sense), true
			}
		}
		if r.refersBack = c.Pronoun && !r.named; len(c.Subject) > 0 {
			first := &r.Terms[c.Subject[0]]
			r.refersBack = r.refersBack || r.Tokens.Is(first.From-1, "this", "these", "such", "its", "his", "her", "their")
			for _, i := range c.Subject {
				if t := &r.Terms[i]; !r.named && r.Tokens.Is(first.From-1, "the") && t.Lead == first.Lead {
					r.nouns, r.refersBack = append(r.nouns, t.Key), r.refersBack || sentence.Generic(t.Sense) && len(c.Subject) == 1
				}
			}
		}
		return
	}
}

func (r *Reading) readMarkers() {
	for i := range r.Markers {
		switch m := &r.Markers[i]; {
		case m.Kind.Negates():
			r.negations = append(r.negations, m)
		case m.Kind.Conditions():
			r.conditions++
		case m.Kind.Hedges() && m.Kind != sentence.Can && !r.Tokens.Is(m.Words.From, "may"):
			r.hedged = true
		case m.Kind == sentence.May && r.Tokens.Is(m.Words.To, "be", "have", "not"):
			r.hedged = r.hedged || r.Tokens.Is(m.Words.To, "be", "have") || r.Tokens.Is(m.Words.To+1, "be", "have")
		}
	}
}

// isContent reports whether t helps to say what a statement is about. Figures do not, nor do words that only bound or date it.
func isContent(t *sentence.Term) bool {
	return t.Class != sentence.Quantity && t.Class != sentence.Limit && t.Sense != "remain"
}

// isCheckable reports whether t is a figure that can be wrong, unlike "a year ago" or the number of a footnote.
func isCheckable(ts lex.Tokens, t *sentence.Term) bool {
	f := t.Figure
	if f == nil || f.To == f.From+1 && ts.Is(f.To, "]") && (ts.Is(f.From-1, "[") || ts.Is(f.From-1, "^") && ts.Is(f.From-2, "[")) {
		return false
	}
	return !f.Weak || f.Unit != "" || f.Value == "1" && !t.Han
}

func (r *Reading) term(sense string) *sentence.Term {
	return &r.Terms[slices.IndexFunc(r.Terms, func(t sentence.Term) bool { return t.Sense == sense && isContent(&t) })]
}

// isName reports whether the figure t tells a thing from its like rather than saying something
// of it: "Carton 5", "issue 96", "the fifth son", or the year in the title "2015 Birthday Honours".
func (r *Reading) isName(t *sentence.Term) bool {
	f := t.Figure
	brief := len(r.words) < distinctive+3
	switch {
	case r.Row:
		return false
	case f.Kind == figure.Version && f.From < r.verb && r.Tokens.At(f.From-1).Capital:
		return true
	case f.Label && (f.From <= 1 || brief && (f.From < r.verb || !strings.Contains(f.Value, "."))), r.Tokens.Is(f.From-1, "#"):
		return true
	case f.Kind == figure.Number && f.Unit == "" && !f.Label && f.From < r.verb && (f.To == r.verb || r.Tokens.Is(f.To, ",")):
		return true // it counts nothing
	case f.Ordinal() && f.Unit == "":
		return !r.named || len(r.words) < distinctive
	}
	return f.Unit == "" && (f.Label || f.Kind != figure.Date || t.Lead == "") && r.Document != nil && slices.Contains(r.Document.title().labels, f.Value)
}

// These test the sense of a verb: whether it happens to a subject once, or time and again.
var (
	isOneTimeVerb   = sentence.Senses("born die founded build open sign release complete launch")
	isRecurringVerb = sentence.Senses(`win lose visit play meet elect serve compete appear tour return participate attend host award nominate
	receive travel perform rise fall census revise update amend renew renovate`)
)

// happensOnce reports whether r tells of a single event, so that another date for it is a disagreement.
func (r *Reading) happensOnce() bool {
	if len(r.words) > distinctive || len(r.words)-len(r.proper) >= 4 && !r.han || slices.ContainsFunc(r.words, isOneTimeVerb) {
		return true
	}
	measures := slices.ContainsFunc(r.figures, func(t *sentence.Term) bool {
		return t.Figure.Kind != figure.Date && !t.Figure.Label && !t.Figure.Ordinal() && !t.Figure.Weak
	})
	return !measures && !slices.ContainsFunc(r.Terms, func(t sentence.Term) bool { return t.Verb && isRecurringVerb(t.Sense) })
}

// withoutUnmatchedBrackets drops the brackets that only one of two statements has, as whoever restates a
// long sentence tends to. In a short one they may tell two things apart: "The fee (for members) is £5".
func withoutUnmatchedBrackets(a, b *Reading) (_, _ *Reading) {
	ours, theirs := a.withoutBrackets(), b.withoutBrackets()
	if (ours == a) == (theirs == b) || len(ours.words) < distinctive && (len(ours.words) != len(a.words) || len(theirs.words) != len(b.words)) && !(a.named && b.named && len(ours.words) > 3) ||
		overlap(ours.words, theirs.words) < overlap(a.words, b.words) {
		return a, b
	}
	return ours, theirs
}

// withoutBrackets returns r itself if it has no brackets.
func (r *Reading) withoutBrackets() *Reading {
	if r.bare == nil {
		s := r.Statement
		if s.Text = dropBrackets(s.Text); s.Text != r.Statement.Text && !r.Row {
			r.bare = Read(s)
		}
		if r.bare == nil {
			r.bare = r
		}
	}
	return r.bare
}

func dropBrackets(text string) string {
	for _, pair := range [][2]string{{" (", ")"}, {"（", "）"}} {
		var kept strings.Builder
		for {
			before, rest, _ := strings.Cut(text, pair[0])
			_, after, closed := strings.Cut(rest, pair[1])
			if !closed {
				break
			}
			kept.WriteString(before)
			text = after
		}
		if kept.Len() > 0 {
			text = kept.String() + text
		}
	}
	return text
}

// lastRune passes over closing quotes, emphasis and the marks of footnotes.
func lastRune(text string) rune {
	for strings.HasSuffix(text, "]") && strings.Contains(text, "[") {
		text = text[:strings.LastIndexByte(text, '[')]
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "\"'”’」)*_"))
	return last
}
