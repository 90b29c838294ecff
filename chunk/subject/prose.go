package subject

import "github.com/ibid-wiki/ibid/chunk"

const (
	// longSource is the number of words from which a source has enough text to
	// show which words are names, so that a lone capital no longer counts.
	longSource = 3000
	// bookLength is the number of words from which a source is about many things, not its title.
	bookLength = 20000
)

// name is one key with the evidence for it. Names of one subject are joined by into.
type name struct {
	key   string
	kind  Kind
	forms []form
	core  []int32 // its words in lower case, less ranks, forms of address and corporate suffixes
	first int     // the sentence of its first use
	into  *name

	count           int
	midSentence     int // uses whose capital is not explained by their position
	inProse         int // uses beside a lower-case word, so not in a heading or an address
	asActor         int // uses as the subject of a verb
	asPlace         int // uses after "in" or "at"
	asModifier      int // uses before a noun, as in "Polar seas"
	sentences, last int // how many sentences use it, and the latest
	asSpeaker       int
	withArticle     int
	marks           class // the classes of its words, in any form
	male, female    bool  // by the ranks and forms of address that it takes
	ranked          bool  // its key starts with a rank, as in "Prince Andrew"

	certain bool // a title, link or definition confirms it
	home    bool // the whole source is about it
	defined bool // some sentence says what it is
	dropped bool // it was judged to be no name
	unsure  bool // dropped for want of evidence, with none against it
	subject int  // index into Found.Subjects, plus one
}

// form is one way of writing a name.
type form struct {
	text  string
	count int
}

func (n *name) root() *name {
	for n.into != nil {
		n = n.into
	}
	return n
}

func (n *name) addForm(text string, count int) {
	for i := range n.forms {
		if n.forms[i].text == text {
			n.forms[i].count += count
			return
		}
	}
	if len(n.forms) < 2*maxAliases {
		n.forms = append(n.forms, form{text, count})
	}
}

// use is one place where a sentence names something.
type use struct {
	chunk.Span
	run      // empty in Chinese text
	name     *name
	sentence int
	role     Role
	strength int // of a Definition, from 0 to maxStrength
	quoted   bool
}

// finder holds the work on one prose document.
type finder struct {
	scanner
	doc    *chunk.Document
	path   string
	bounds []run // each sentence's tokens

	length                       int // in words
	isGerman, isContract, hasHan bool

	names     []*name // in order of discovery
	byKey     map[string]*name
	byText    map[string]*name
	phrases   map[int32][]phrase // by their first word
	uses      []use
	home      *name
	isTitled  bool         // the home is shown as the title has it, not as the text does
	definedAt map[int]bool // the tokens at which a term is being defined
}

func findInProse(doc *chunk.Document, path string) Found {
	if len(doc.Sentences) == 0 {
		return Found{}
	}
	f := finder{
		scanner: newScanner(doc.Text), doc: doc, path: path,
		byKey: map[string]*name{}, byText: map[string]*name{}, phrases: map[int32][]phrase{}, definedAt: map[int]bool{},
	}
	f.read()
	f.uses = make([]use, 0, f.capitalRuns()+8)
	f.findTitle()
	f.findTerms()
	f.findUses()
	f.findLinks()
	if f.hasHan {
		f.findChinese()
	}
	f.orderUses()
	f.weighNames()
	f.guessHome()
	f.joinNames()
	f.assignRoles()
	return f.report()
}

// read cuts the sentences into tokens and tells what sort of text they are.
func (f *finder) read() {
	f.bounds = make([]run, len(f.doc.Sentences))
	paragraph := -1
	for i, s := range f.doc.Sentences {
		if s.Paragraph != paragraph {
			paragraph, f.inQuote = s.Paragraph, false
		}
		f.bounds[i].from = len(f.tokens)
		if s.Kind != chunk.Verbatim {
			f.scan(s.Span)
		}
		f.bounds[i].to = len(f.tokens)
	}
	f.length = len(f.tokens) + f.hanSeen*2/3
	f.hasHan = f.hanSeen > 1
	f.isGerman = f.frequency("der", "die", "das", "und", "ist", "nicht", "ein", "eine", "mit", "den", "sich", "wird")*14 > len(f.tokens)+14
	f.isContract = f.readsAsContract()
	f.isNarrative = !f.isContract && f.isLong() &&
		(f.frequency("he", "she", "his", "her", "him", "i", "my")*40 > f.length || f.hasHan && f.quotesSeen*6 > len(f.bounds))
}

// capitalRuns counts the runs of capitalised words, which is about how many uses of names there will be.
func (f *finder) capitalRuns() (n int) {
	for i := range f.tokens {
		if f.wordAt(i).shape >= capital && (f.tokens[i].before != 0 || f.wordAt(i-1).shape < capital) {
			n++
		}
	}
	return n
}

func (f *finder) isLong() bool { return f.length >= longSource }

// frequency returns how often any of the lower-case words occurs, in any case.
func (f *finder) frequency(words ...string) int {
	total := 0
	for _, w := range words {
		if id, ok := f.ids[w]; ok {
			total += int(f.words[id].uses)
		}
	}
	return total
}

// named returns the name that text is a form of, adding it if it is new.
func (f *finder) named(text string) *name {
	key := Key(text)
	n := f.byKey[key]
	if n == nil {
		n = &name{key: key, dropped: key == ""}
		f.byKey[key] = n
		f.names = append(f.names, n)
	}
	return n
}

// confirm returns the name for text, and marks it as needing no further evidence.
func (f *finder) confirm(text string, kind Kind) *name {
	n := f.named(text)
	if !n.certain {
		n.certain, n.kind = true, kind
	}
	n.addForm(display(text), 0)
	return n
}

// addUse records a use and the form that it takes.
func (f *finder) addUse(u use, text string) {
	if u.name.count == 0 || u.sentence < u.name.first {
		u.name.first = u.sentence
	}
	if u.name.count == 0 || u.sentence != u.name.last {
		u.name.sentences, u.name.last = u.name.sentences+1, u.sentence
	}
	u.name.count++
	u.name.addForm(display(text), 1)
	u.role = max(u.role, Named)
	f.uses = append(f.uses, u)
}
