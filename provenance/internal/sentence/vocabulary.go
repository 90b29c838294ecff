package sentence

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var (
	//go:embed vocabulary.txt
	vocabularyFile string
	//go:embed senses.txt
	sensesFile string
	// commonFile lists everyday words, which are not names when they open a sentence or a title.
	//go:embed common.txt
	commonFile string
)

type role uint8

const (
	plainWord role = iota
	filler
	article
	pronoun
	auxiliary
	pastAuxiliary
	preposition
	and
	or
	relative
	that
	joint
	marker
	limit
	period
)

var roles = map[string]role{
	"word": plainWord, "filler": filler, "article": article, "pronoun": pronoun, "auxiliary": auxiliary,
	"preposition": preposition, "and": and, "or": or, "relative": relative, "that": that, "joint": joint, "limit": limit, "period": period,
}

// sharedRoles gives roles to the lexicon's lists. The vocabulary file has the other words of each role.
var sharedRoles = map[role]lex.WordSet{
	article:       lex.Set(lex.Articles, lex.Possessives),
	pronoun:       lex.Set(lex.Subjects, lex.Objects),
	auxiliary:     lex.Set(lex.PresentAuxiliaries, lex.PresentNegated),
	pastAuxiliary: lex.Set(lex.PastAuxiliaries, lex.PastNegated),
	preposition:   lex.Set(lex.Prepositions),
}

var markerKinds = map[string]MarkerKind{
	"not": Not, "no": No, "without": Without, "may": May, "can": Can, "likely": Likely, "reported": Reported, "planned": Planned,
	"often": Often, "seldom": Seldom, "should": Should, "if": If, "onlyif": OnlyIf, "unless": Unless, "when": When, "only": Only,
}

var boundNames = map[string]Bound{
	"atmost": AtMost, "atleast": AtLeast, "above": Above, "below": Below, "about": About, "nearly": Nearly,
	"within": Within, "before": Before, "after": After, "from": From, "until": Until, "by": By,
}

type entry struct {
	role   role
	marker MarkerKind
	bound  Bound
	sense  string // the term that the phrase stands for, if any
}

type lexicon struct {
	phrases           lex.Phrases[entry]
	leading, trailing lex.Phrases[Bound]
	senses            map[string]string // by stem
	verbs             map[string]bool   // by sense
	contrasts         map[string][]int  // by sense, the sets that it is in
	common            map[string]bool   // by stem
}

// lines yields the two sides of each "head: list" line.
func lines(file string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(file) {
			head, list, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if ok && line[0] != '#' && !yield(head, list) {
				return
			}
		}
	}
}

var known = sync.OnceValue(func() *lexicon {
	l := &lexicon{senses: map[string]string{}, verbs: map[string]bool{}, contrasts: map[string][]int{}, common: map[string]bool{}}
	for head, list := range lines(vocabularyFile) {
		name, argument, _ := strings.Cut(head, " ")
		switch kind, marks := markerKinds[name]; {
		case name == "bound":
			l.leading.Add(list, boundNames[argument])
		case name == "trailing":
			l.trailing.Add(list, boundNames[argument])
		case marks:
			l.phrases.Add(list, entry{role: marker, marker: kind, sense: argument})
		default:
			l.phrases.Add(list, entry{role: roles[name], bound: boundNames[argument], sense: argument})
		}
	}
	for role, words := range sharedRoles {
		for word := range words {
			l.phrases.Add(word, entry{role: role})
		}
	}
	set := 0
	for head, list := range lines(sensesFile) {
		set++
		l.addSenses(head, list, set)
	}
	for _, t := range lex.Append(nil, commonFile) {
		l.common[t.Stem] = true
	}
	return l
})

func (l *lexicon) addSenses(head, list string, set int) {
	first := ""
	for phrase := range strings.SplitSeq(list, ", ") {
		tokens := lex.Append(nil, phrase)
		key := keyOf(tokens)
		if len(tokens) > 1 {
			l.phrases.Add(phrase, entry{role: plainWord})
		}
		l.common[key] = true
		if first == "" {
			first = key
		}
		if head == "differ" {
			l.contrasts[l.sense(key)] = append(l.contrasts[l.sense(key)], set)
		} else {
			l.senses[key] = first
			l.verbs[first] = head == "verb"
		}
	}
}

func keyOf(tokens lex.Tokens) string {
	key := tokens[0].Stem
	for _, t := range tokens[1:] {
		key += t.Stem
	}
	return key
}

func (l *lexicon) sense(key string) string {
	if sense, ok := l.senses[key]; ok {
		return sense
	}
	return key
}

// Senses returns a test for whether a sense is that of one of the space-separated words.
func Senses(words string) func(sense string) bool {
	set := sync.OnceValue(func() map[string]bool {
		senses := map[string]bool{}
		for _, t := range lex.Append(nil, words) {
			senses[known().sense(t.Stem)] = true
		}
		return senses
	})
	return func(sense string) bool { return set()[sense] }
}

// Generic reports whether a sense is that of a noun by which a source refers back to its subject.
var Generic = Senses("company film album song book novel band group team city town village country plant series show game work product drug 公 该")

var commonEndings = strings.Fields("ing ed ly tion tions sion sions ment ments ness ity ities ance ence ship ism ive ous able ible ical ers ors ies ful less")

// everyday reports whether a word is likely to be in a dictionary.
func (l *lexicon) everyday(t lex.Token) bool {
	return l.common[t.Stem] || t.Past || slices.ContainsFunc(commonEndings, func(ending string) bool {
		return len(t.Lower) > len(ending)+3 && strings.HasSuffix(t.Lower, ending)
	})
}

// Opposite reports whether two words exclude each other: "rose" and "fell", "safe" and "unsafe".
func Opposite(a, b *Term) bool {
	if a.Sense == b.Sense || a.Class == Quantity || b.Class == Quantity {
		return false
	}
	if a.Class == Limit && b.Class == Limit {
		return true
	}
	contrasts := known().contrasts
	for _, set := range contrasts[a.Sense] {
		if slices.Contains(contrasts[b.Sense], set) {
			return true
		}
	}
	if len(a.Key) < len(b.Key) {
		a, b = b, a
	}
	prefix, ok := strings.CutSuffix(strings.TrimSuffix(a.Key, "e"), strings.TrimSuffix(b.Key, "e"))
	return ok && len(b.Key) > 2 && negativePrefixes[prefix]
}

var negativePrefixes = lex.Set("un in im il ir non dis anti")
