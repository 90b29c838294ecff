package conflict

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// reading is what a comparison needs of a statement. Its word lists are sorted sets of senses.
type reading struct {
	Statement
	*sentence.Sentence
	words, names, subject []string
	negations             []*sentence.Marker
	conditions            int
	hedged                bool
	named                 bool // its subject has a name in it
	han                   bool // it is in Chinese
	refers                bool // its subject is "it", "the film" or the like
	personal              bool // it speaks of "he", "it" or "them"
	roles                 bool // it speaks of a party or a document that only its source defines
}

// longest is the most terms that a statement may have. Longer ones are lists, not assertions.
const longest = 200

// asserts reports whether s states a fact in its source's own voice, unlike a fragment, a question or dialogue.
func asserts(s *sentence.Sentence) bool {
	if len(s.Terms) < 2 || len(s.Terms) > longest || s.TooLong() || len(s.Terms) < 3 && len(s.Figures) == 0 {
		return false
	}
	if !s.Row && exclaims(s.Text) {
		return false
	}
	ts := s.Tokens
	if !s.Row && !slices.ContainsFunc(s.Terms, func(t sentence.Term) bool { return t.Class != sentence.Quantity && !ts[t.From].Capital }) &&
		!slices.ContainsFunc(ts, func(t lex.Token) bool {
			return t.Lower == ":" || t.Lower == "is" || t.Lower == "are" || t.Lower == "has"
		}) {
		return false // a heading or a dateline
	}
	quotes, personal := 0, false
	for i := range ts {
		switch ts[i].Lower {
		case "曰":
			return false
		case `"`, "「", "」":
			// Speech ends in a comma or a stop inside its quotes; a quoted title or term does not open and end the sentence.
			if quotes++; ts[i].Raw != "“" && ts.Is(i-1, ",") && ts.Is(0, `"`) || ts.Is(i-1, ":") && ts.At(i-2).Kind == lex.Han {
				return false
			}
		case "i", "me", "my":
			personal = personal || !ts.At(i-1).Capital
		}
	}
	spoken := ts.Is(0, `"`, "「") && (quotes == 1 || quotes == 2 && ts.Is(len(ts)-1, `"`, "」"))
	return !spoken && (!personal || quotes == 0 && len(s.Figures) > 0)
}

// exclaims reports whether text ends as a question or a cry, or has one in quotation marks.
func exclaims(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "\"'”’」)*_"))
	return strings.ContainsRune("?!？！", last) || strings.Contains(text, "?”") || strings.Contains(text, "!”") ||
		strings.Contains(text, `?"`) || strings.Contains(text, `!"`)
}

// matters reports whether t says what a statement is about. Figures do not, nor do words that only date it.
func matters(t *sentence.Term) bool {
	return t.Class != sentence.Quantity && t.Class != sentence.Limit && t.Sense != "remain"
}

// parties are the words that contracts define anew.
var parties = lex.Set(`party parties recipient discloser disclosor disclosee receiver supplier vendor buyer seller customer client contractor consultant
	employee employer company licensee licensor landlord tenant lessee lessor lender borrower purchaser agreement contract confidential representatives`)

func speaksOfRoles(ts lex.Tokens) bool {
	for i, t := range ts {
		before := ts.At(i - 1)
		switch {
		case t.Kind == lex.Han:
			if ts.Is(i, "甲", "乙", "双") && ts.Is(i+1, "方") || ts.Is(i, "本") && ts.Is(i+1, "合", "协") {
				return true
			}
		case strings.HasPrefix(t.Lower, "here") && ts.Is(i, "hereby", "herein", "hereto", "hereof", "hereunder"):
			return true
		case !parties[t.Lower]:
		case ts.Is(i-1, "this", "receiving", "disclosing", "either", "neither", "each", "other", "both"), t.Lower == "parties" && before.Lower == "the":
			if t.Capital || ts.Is(i, "agreement", "contract") || slices.ContainsFunc(ts, func(u lex.Token) bool { return u.Lower == "shall" || u.Lower == "will" || u.Lower == "may" }) {
				return true
			}
		case t.Capital && (!before.Capital || before.Lower == "the") && (!ts.At(i+1).Capital || t.Lower == "confidential" || t.Upper) && !ts.Is(i+1, "of"):
			return true
		}
	}
	return false
}

// read returns nil for a statement that cannot conflict with any other.
func read(s Statement) *reading {
	r := &reading{Statement: s, Sentence: sentence.Read(s.Text, s.Header)}
	if !asserts(r.Sentence) {
		return nil
	}
	for i := range r.Terms {
		if t := &r.Terms[i]; matters(t) {
			r.words, r.han = append(r.words, t.Sense), r.han || t.Han
			if t.Class == sentence.Name {
				r.names = append(r.names, t.Sense)
			}
		}
	}
	if len(r.words) == 0 {
		return nil
	}
	r.readSubject()
	for _, list := range []*[]string{&r.words, &r.names, &r.subject} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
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
	r.roles = speaksOfRoles(r.Tokens)
	return r
}

// readSubject finds the name that the first clause with a subject speaks of.
func (r *reading) readSubject() {
	for _, c := range r.Clauses {
		for _, i := range c.Subject {
			t := &r.Terms[i]
			if t.Class == sentence.Name || r.Row {
				r.subject = append(r.subject, t.Sense)
				r.named = r.named || t.Class == sentence.Name && !r.Row && !r.Everyday(i)
			}
		}
		if len(c.Subject) > 0 || c.Pronoun {
			r.personal = !r.named && c.Pronoun || r.hasLoneObject()
			r.refers = !r.named && (c.Pronoun || slices.ContainsFunc(c.Subject, r.standsIn) || r.Tokens.Is(0, "its", "his", "her", "their", "there"))
			break
		}
	}
	// Chinese has no capitals, so the names are those that the statement is filed under.
	if r.han {
		flat := strings.Join(r.lowers(), "")
		r.named = r.named || slices.ContainsFunc(r.About, func(key string) bool { return key != "" && strings.Contains(flat, key) })
		for _, t := range r.Terms[:2] {
			r.subject = append(r.subject, t.Sense)
		}
	}
}

// hasLoneObject reports whether r speaks of "him" or "her" as an object.
func (r *reading) hasLoneObject() bool {
	for i := range r.Tokens {
		if r.Tokens.Is(i, "him") || r.Tokens.Is(i, "her") && r.Tokens.Is(i+1, "the", "a", "an", "with", "to", "in") {
			return true
		}
	}
	return false
}

// places are further nouns by which an article refers to its subject.
var places = sentence.Senses("building home house race list episode parish station school season site")

func (r *reading) standsIn(term int) bool {
	return sentence.Generic(r.Terms[term].Sense) || places(r.Terms[term].Sense)
}

func titleWords(title string) (stems []string) {
	for _, t := range lex.Append(nil, title) {
		if t.Kind != lex.Mark {
			stems = append(stems, t.Stem)
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// hasTitleWordOver reports whether r has a capitalised word of its own title that other lacks.
func (r *reading) hasTitleWordOver(other *reading) bool {
	return slices.ContainsFunc(without(r.words, other.words), func(sense string) bool {
		t := r.term(sense)
		return r.Tokens[t.From].Capital && slices.Contains(titleWords(r.Title), t.Key)
	})
}

func (r *reading) lowers() []string {
	words := make([]string, len(r.Tokens))
	for i, t := range r.Tokens {
		words[i] = t.Lower
	}
	return words
}

// particular reports whether r has so many words of its own that it would not be said of two subjects, as
// "The population was 310" is. It needs more when it opens with "it" or "the film", and fewer when it has a name.
func (r *reading) particular() bool {
	size := len(r.words)
	if r.han {
		return size >= 20
	}
	switch {
	case r.refers:
		return size >= 5 && size-len(r.names) >= 3
	case len(r.names) > 0:
		return size >= 3
	}
	return size >= 4
}

// namesWith reports whether the figure t tells r's subject from its like rather than saying something of it:
// "Carton 5", "the fifth son", or the year in the title "2015 Birthday Honours".
func (r *reading) namesWith(t *sentence.Term) bool {
	f := t.Figure
	if r.numbersCaption(f) || r.setsVariable(f) {
		return true
	}
	if f.Label && (f.From <= 1 || len(r.words) < 2*specific-3) || f.Ordinal() && f.Unit == "" &&
		(r.refers || !r.named || len(r.words) < specific || strings.ContainsAny(r.Title, "0123456789")) {
		return true
	}
	return (f.Label || f.Kind != figure.Date || t.Lead == "") && slices.ContainsFunc(lex.Append(nil, r.Title), func(u lex.Token) bool {
		return u.Kind == lex.Digits && u.Lower == f.Value && f.Unit == ""
	})
}

// numbersCaption reports whether r opens as a caption does in any language, with a word and a
// number before a colon or a dash, and f is that number or a dotted one that it refers to: "Tafel 4.18: Satz 4.8".
func (r *reading) numbersCaption(f *figure.Figure) bool {
	first := &r.Figures[0]
	isBare := first.Unit == "" && first.Kind != figure.Date && r.Tokens[first.From].Kind == lex.Digits
	afterWord := r.Tokens[0].Capital && (first.From == 1 || first.From == 2 && r.Tokens.Is(1, "."))
	return !r.Row && isBare && afterWord && r.Tokens.Is(first.To, ":", "-", "–", "—") && first.Range == figure.Alone &&
		(f.From == first.From || f.Kind == figure.Version && strings.Contains(first.Value, "."))
}

// setsVariable reports whether f is the value of a one-letter variable in a formula, "k=0", with too
// few words around it to make a statement.
func (r *reading) setsVariable(f *figure.Figure) bool {
	const fewest = 4 // words of three letters or more
	at := f.From - 1
	for r.Tokens.Is(at, "=", "<", ">", "≤", "≥", "≠") {
		at--
	}
	if name := r.Tokens.At(at); r.Row || at == f.From-1 || name.Kind != lex.Letters || utf8.RuneCountInString(name.Lower) > 1 {
		return false
	}
	return len(slices.DeleteFunc(slices.Clone(r.words), func(sense string) bool { return utf8.RuneCountInString(sense) < 3 })) < fewest
}

// narrates reports whether r is in the past tense.
func (r *reading) narrates() bool {
	for i, t := range r.Tokens {
		if r.Tokens.Is(i, "was", "were", "did", "had", "didn", "wasn", "could") || t.Past && r.Tokens.At(i-1).Capital {
			return true
		}
	}
	return false
}

func (r *reading) term(sense string) *sentence.Term {
	return &r.Terms[slices.IndexFunc(r.Terms, func(t sentence.Term) bool { return t.Sense == sense && matters(&t) })]
}

func (r *reading) figures(dates bool) (terms []*sentence.Term) {
	for i := range r.Terms {
		if f := r.Terms[i].Figure; f != nil && (f.Kind == figure.Date) == dates && !r.isReference(f) && (!f.Weak || f.Unit != "" || f.Value == "1" && !r.Terms[i].Han) {
			terms = append(terms, &r.Terms[i])
		}
	}
	return terms
}

// isReference reports whether f only numbers a footnote or a link: "[9]" or "[^9]".
func (r *reading) isReference(f *figure.Figure) bool {
	return f.To == f.From+1 && r.Tokens.Is(f.To, "]") && (r.Tokens.Is(f.From-1, "[") || r.Tokens.Is(f.From-1, "^") && r.Tokens.Is(f.From-2, "["))
}

// inAside reports whether a figure stands in parentheses.
func (r *reading) inAside(t *sentence.Term) bool {
	for i := t.Figure.From - 1; i >= 0 && !r.Tokens.Is(i, ")"); i-- {
		if r.Tokens.Is(i, "(") {
			return true
		}
	}
	return false
}

// polarity quotes the words that r negates, or that other negates and r does not.
func (r *reading) polarity(other *reading) string {
	if len(r.negations) == 0 {
		return r.Spelling(r.term(other.negatedSense()).Extent)
	}
	words, t := r.negations[0].Words, r.term(r.negatedSense())
	if r.Tokens.Is(words.From, "'") {
		words.From--
	}
	return r.Spelling(figure.Extent{From: min(words.From, t.From), To: max(words.To, t.To)})
}

func (r *reading) negatedSense() string {
	for _, t := range r.Terms[r.negations[0].From:] {
		if matters(&t) {
			return t.Sense
		}
	}
	return r.words[0]
}

// without returns the members of a that are not in the sorted set b.
func without(a, b []string) (rest []string) {
	for _, w := range a {
		if _, found := slices.BinarySearch(b, w); !found {
			rest = append(rest, w)
		}
	}
	return rest
}

// overlap is the Jaccard index of two sorted sets.
func overlap(a, b []string) float64 {
	only := len(without(a, b))
	return float64(len(a)-only) / float64(len(b)+only)
}
