package conflict

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// OpeningLength is how many statements of a document tell what kind it is.
const OpeningLength = 40

// headLength is how many of those statements are searched for the names and numbers that identify it.
const headLength = 8

// sampled is how many of its first statements, and how many of those with the least hashes, each give a document a key.
const sampled = 2

// Document is the source of some statements. It serves one goroutine, and two statements of one source share one.
type Document struct {
	Path string
	// Title is empty if the source states none, and Date if it has none.
	Title, Date string
	// Opening returns its first OpeningLength statements. It is called when they are first needed.
	Opening func() []Statement

	captions map[string]*caption
	opening  *opening
}

// opening is what a document's first statements and its path tell. Its lists are sets.
type opening struct {
	file        caption
	patterns    []uint32 // a hash of each statement without its names and figures; see patternOf
	identity    []string // the names and reference numbers at its head
	topic       []string // the words of its title, or else of its path, that it uses as names
	firstPerson bool     // it speaks as "we" or of "the Company"
	kind        []string // the words of its first statement
	parties     string   // the two names in "between A and B"
	years       []int    // the years that it speaks of, other than in giving its own date
	periods     []string // the dates at its head, other than its own, that stand in a field or in a sentence about itself
	texts       []uint32 // hashes of the statements, sorted, with any repeats
	first       []uint32 // the hashes of the first few, in order
}

func (d *Document) caption(text string) *caption {
	if d.captions[text] == nil {
		if d.captions == nil {
			d.captions = map[string]*caption{}
		}
		c := readCaption(text, d.Date)
		d.captions[text] = &c
	}
	return d.captions[text]
}

func (d *Document) title() *caption { return d.caption(d.Title) }

func (d *Document) read() *opening {
	if d.opening != nil {
		return d.opening
	}
	o := &opening{file: readPath(d.Path)}
	called := d.title()
	if d.Title == "" {
		called = d.caption(strings.Join(o.file.words, " "))
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for i, statement := range d.Opening() {
		s.sentence.Skim(statement.Text, statement.Header)
		o.patterns, o.texts = append(o.patterns, patternOf(&s.sentence)), append(o.texts, lex.Hash(statement.Text))
		for k := 0; i == 0 && k < len(s.sentence.Terms); k++ {
			o.kind = append(o.kind, s.sentence.Terms[k].Key)
		}
		if statement.Text != d.Title {
			o.topic = append(o.topic, namesAmong(called, &s.sentence, statement.Names)...)
		}
		if i < headLength && !isData(&s.sentence) {
			o.identity = slices.Concat(o.identity, identityOf(&s.sentence, statement.Names), d.namesInHeadings(statement))
		}
		o.firstPerson = o.firstPerson || speaksOfItsAuthor(s.sentence.Tokens)
		if o.parties == "" {
			o.parties = partiesOf(&s.sentence)
		}
		for _, f := range s.sentence.Figures {
			if f.Kind != figure.Date || f.Month > 0 && f.Value == d.Date {
				continue
			}
			if f.Year > 0 {
				o.years = append(o.years, f.Year)
			}
			if i < headLength && (!isSentence(&s.sentence) || s.sentence.Tokens.Is(0, "this")) {
				o.periods = append(o.periods, f.Value)
			}
		}
	}
	o.patterns, o.identity, o.topic = set(o.patterns), set(o.identity), set(o.topic)
	o.years, o.periods = set(o.years), set(o.periods)
	o.first = slices.Clone(o.texts[:min(len(o.texts), sampled)])
	slices.Sort(o.texts)
	d.opening = o
	return o
}

// namesAmong returns the words of a caption that a statement uses as names.
func namesAmong(c *caption, s *sentence.Sentence, names []string) (found []string) {
	for i := range s.Terms {
		t := &s.Terms[i]
		if stem := s.Tokens[t.From].Stem; (t.Class == sentence.Name || t.Han && inAny(names, stem)) && (slices.Contains(c.words, stem) || slices.Contains(c.labels, stem)) {
			found = append(found, stem)
		}
	}
	return found
}

func inAny(names []string, word string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, word) })
}

// patternOf hashes the words of a statement that a form would have printed: all but names and figures.
func patternOf(s *sentence.Sentence) (hash uint32) {
	for i := range s.Terms {
		if t := &s.Terms[i]; isContent(t) && !fillsBlank(s, t) {
			hash = mix(hash ^ lex.Hash(t.Sense))
		}
	}
	return hash
}

// fillsBlank reports whether a term is a name, and not the word that opens a sentence or the first cell of a row.
func fillsBlank(s *sentence.Sentence, t *sentence.Term) bool {
	return t.Class == sentence.Name && (t.From > 0 || s.Tokens.At(t.To).Capital) && !editions[s.Tokens[t.From].Lower] && (!s.Row || t.Clause > 0)
}

// identityOf returns the names and reference numbers in a statement: "Ada Stone", "Flat 4", "Order no. 1002".
func identityOf(s *sentence.Sentence, names []string) (identity []string) {
	ts, whole := s.Tokens, isSentence(s)
	for i := range s.Terms {
		switch t := &s.Terms[i]; {
		case fillsBlank(s, t) && t.Joined && fillsBlank(s, &s.Terms[i-1]):
			identity[len(identity)-1] += " " + t.Key
		case fillsBlank(s, t):
			identity = append(identity, t.Key)
		case t.Han && !whole && slices.ContainsFunc(ts[:t.From], func(u lex.Token) bool { return u.Lower == ":" }):
			identity = append(identity, t.Key)
		case t.Han:
			identity, names = append(identity, names...), nil
		case t.Figure == nil || t.Figure.Unit != "" || t.Figure.Month > 0 || t.From == 0 || strings.ContainsAny(ts[t.From].Lower, ".,"):
		case i > 0 && editions[ts[s.Terms[i-1].From].Lower], ts.Is(t.From-1, "version"):
		case t.Figure.Label && ts.At(t.From-1).Kind == lex.Letters, ts.Is(t.From-1, "#"), !whole && isReferenceNumber(ts, t.From):
			identity = append(identity, "#"+t.Key)
		}
	}
	return identity
}

// isData reports whether s is a row of three or more cells. One of two is a field, and may say whose its document is.
func isData(s *sentence.Sentence) bool { return s.Row && len(s.Cells) != 2 }

// namesInHeadings returns the words above a statement that have a capital and do not open their heading.
func (d *Document) namesInHeadings(s Statement) (names []string) {
	for _, heading := range s.Headings {
		ts := lex.Append(nil, heading)
		for i, t := range ts {
			if heading != d.Title && t.Capital && !editions[t.Lower] && slices.ContainsFunc(ts[:i], func(u lex.Token) bool { return u.Kind == lex.Letters }) {
				names = append(names, t.Stem)
			}
		}
	}
	return names
}

// isReferenceNumber reports whether the number at token i of a field or a heading identifies rather than counts.
func isReferenceNumber(ts lex.Tokens, i int) bool {
	return ts.At(i-1).Capital || slices.ContainsFunc(ts[:i], func(t lex.Token) bool {
		return slices.Contains([]string{"no", "number", "id", "ref", "reference"}, t.Lower)
	})
}

// partiesOf returns the two names in "between A … and B", or "".
func partiesOf(s *sentence.Sentence) string {
	var names []string
	after := slices.IndexFunc(s.Tokens, func(t lex.Token) bool { return t.Lower == "between" })
	for i := 0; after >= 0 && i < len(s.Terms) && len(names) < 2; i++ {
		if t := &s.Terms[i]; t.From > after && t.Class == sentence.Name && (len(names) == 0 || s.Tokens.Is(t.From-1, "and")) {
			name := ""
			for reach := s.NameAt(i); i < reach.To; i++ {
				name += s.Terms[i].Key + " "
			}
			names, i = append(names, name), i-1
		}
	}
	if len(names) < 2 {
		return ""
	}
	return strings.Join(set(names), "and ")
}

// Keys returns the keys that d nearly always shares with a document in which Revisions finds something.
func (d *Document) Keys() (keys []Key) {
	o := d.read()
	if len(o.texts) == 0 {
		return nil
	}
	add := func(parts ...string) { keys = append(keys, newKey(SameDocument, hashOf(parts...))) }
	if title := d.title(); d.Title != "" {
		add(slices.Concat(title.words, title.labels)...)
	} else {
		add(slices.Concat(o.file.words, o.file.labels)...)
	}
	if o.parties != "" {
		add(o.parties)
	}
	if len(o.texts) > 1 {
		add(o.identity...)
		// The first statements survive changes further on, and the least hashes survive additions.
		for _, hash := range slices.Concat(o.first, o.texts[:sampled]) {
			keys = append(keys, newKey(SameDocument, hash))
		}
	}
	return set(keys)
}

// pairing is how two documents stand to each other, as far as their titles and openings tell.
type pairing uint8

const (
	separate  pairing = iota // nothing connects them
	series                   // written to one pattern, each about its own thing
	sameTitle                // both are titled with one name, which their texts use
	amendment                // a contract and its amendment
	versions                 // their openings suggest two versions of one; Revisions checks that against the whole texts
)

func pairingOf(a, b *Document) pairing {
	if a == b {
		return versions
	}
	ours, theirs, first, second := a.read(), b.read(), a.title(), b.title()
	if (a.amends() || b.amends()) && ours.parties != "" && ours.parties == theirs.parties {
		return amendment
	}
	others, titled := eachHasOwn(ours.identity, theirs.identity), eachHasOwn(first.words, second.words)
	switch {
	case eachHasOwn(first.labels, second.labels), alike(a, b) && (others || titled && shareAny(first.words, second.words)):
		return series
	case !others && !titled && (a.Title != "" && b.Title != "" && slices.Equal(first.words, second.words) || markedAsEditions(a, b) || shareAny(ours.texts, theirs.texts)):
		return versions
	case titledWithOneName(a, b):
		return sameTitle
	}
	return separate
}

func titledWithOneName(a, b *Document) bool {
	named := func(d *Document) bool {
		return len(without(d.title().words, d.read().topic)) <= len(d.title().words)/2 && len(d.read().topic) > 0
	}
	return a.Title != "" && a.Title == b.Title && (named(a) || named(b))
}

// alike reports whether two documents open with many of the same wordings.
func alike(a, b *Document) bool {
	const many = 8
	ours, theirs := a.read().patterns, b.read().patterns
	shared := len(ours) - len(without(ours, theirs))
	return shared >= many || shared >= 2 && 2*shared >= min(len(ours), len(theirs))
}

func (d *Document) amends() bool {
	return slices.ContainsFunc(d.title().words, func(stem string) bool { return stem == "amend" || stem == "addendum" || stem == "variat" })
}

// ofOtherPeriods reports whether two documents of one pattern open by speaking of different years, as annual
// reports do, or are headed with different dates, as bills are. Dates at the head do not count if a name has a mark such as "draft".
func ofOtherPeriods(a, b *Document) bool {
	ours, theirs := a.read(), b.read()
	headed := eachHasOwn(ours.periods, theirs.periods) && (!markedAsEditions(a, b) || ours.file.counted || theirs.file.counted)
	return (a.Date == "" || a.Date != b.Date) && (headed || eachHasOwn(ours.years, theirs.years)) && alike(a, b)
}

// writtenApart reports whether two documents' dates, or the periods in their paths, differ.
func writtenApart(a, b *Document) bool {
	return date.Compare(a.Date, b.Date) != 0 || eachHasOwn(a.read().file.labels, b.read().file.labels)
}

// year is that of d's Date, or 0.
func (d *Document) year() int {
	year, _ := strconv.Atoi(d.Date[:min(len(d.Date), 4)])
	return year
}

// speaksOfItself reports whether r's subject is d's own: "it", or "the building" where d opens by saying that something is a building.
func (d *Document) speaksOfItself(r *Reading) bool {
	return r.refersBack || slices.ContainsFunc(r.nouns, func(stem string) bool {
		return slices.Contains(d.read().kind, stem) || slices.Contains(d.title().words, stem)
	})
}

// topicsDiffer reports whether each document is about somebody or something of its own:
// by the names in their titles, or because these are alike but for a word each.
func topicsDiffer(a, b *Document) bool {
	ours, theirs := a.title().words, b.title().words
	return eachHasOwn(a.read().topic, b.read().topic) || eachHasOwn(ours, theirs) && overlap(ours, theirs) >= 0.4
}
