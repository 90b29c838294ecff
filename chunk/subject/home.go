package subject

import (
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// maxTitle is the length in bytes past which a title is a sentence, not a name.
const maxTitle = 160

// withoutParenthesis turns "Heat (1995 film)" into "Heat".
func withoutParenthesis(title string) string {
	if i := strings.LastIndexAny(title, "(（"); i > 0 && chars.HasSuffix(title, ")", "）") {
		title = title[:i]
	}
	title = strings.TrimSpace(title)
	if inner, ok := strings.CutPrefix(title, "《"); ok {
		title, _, _ = strings.Cut(inner, "》")
	}
	return title
}

// findTitle makes the title the source's home, if it names something.
func (f *finder) findTitle() {
	file := path.Base(f.path)
	file = strings.TrimSuffix(file, path.Ext(file))
	title := withoutParenthesis(f.doc.Title)
	if hasCJK(title) {
		title = withoutChinesePaperwork(title)
	}
	isNote := len(f.doc.Aliases) > 0 || len(f.doc.Links) > 0
	words := f.wordsOf(title)
	all, inLower := f.occurrences(words)
	if len(title) > maxTitle || Key(title) == "" || !isNote && !f.namesSomething(title, words, all > 0, f.doc.Title == file) {
		return
	}
	kind := Entity
	if inLower > 0 && !hasCJK(title) && f.baseOf(words[0]).asCapital < int32(inLower) &&
		!slices.ContainsFunc(words[1:], func(id int32) bool { return f.words[id].shape >= capital }) {
		kind = Concept
	}
	f.home = f.confirm(title, kind)
	f.home.home = true
	f.isTitled = f.doc.Title != file || all == 0
	if !hasCJK(title) {
		f.addPhrase(words, f.home, kind == Concept)
		f.noteTitleWords(words)
	}
	for _, alias := range f.doc.Aliases {
		f.addHomeAlias(alias)
	}
	if isNote && Key(file) != f.home.key && Key(file) != "" {
		f.confirm(file, kind).home = true
	}
}

func (f *finder) noteTitleWords(words []int32) {
	for _, id := range words {
		w := &f.words[id]
		f.home.marks |= w.class
		if len(f.home.core) > 0 || w.class&(honorific|rank) == 0 && f.words[w.base].text != "the" {
			f.home.core = append(f.home.core, w.base)
		}
	}
}

func (f *finder) addHomeAlias(alias string) {
	if n := f.confirm(alias, f.home.kind); n != f.home && !n.dropped {
		n.into = f.home
		if !hasCJK(alias) {
			f.addPhrase(f.wordsOf(alias), n, f.home.kind == Concept)
		}
	}
}

// namesSomething tells a title such as "Kessock plant" from "Meeting notes",
// "Alder Packaging supply agreement" and a file name that is only an identifier.
func (f *finder) namesSomething(title string, words []int32, inText, isFileName bool) bool {
	if hasCJK(title) {
		return !isFileName || strings.Contains(fold.Marks(f.text[:min(len(f.text), 1<<16)]), fold.Marks(title))
	}
	if len(words) == 0 {
		return false
	}
	var marks class
	generic := true
	for _, id := range words {
		w := &f.words[id]
		marks |= w.class
		generic = generic && (w.class&(function|common|label|paperwork|legal|calendar) != 0 || w.shape == number)
	}
	first := &f.words[words[0]]
	switch {
	case marks&paperwork != 0:
		return inText && !generic && !f.isContract && !f.hasLowerPaperwork(words)
	case f.isContract:
		return inText && !generic && marks&legal == 0
	case inText:
		return !generic || first.class&label == 0 && (!isFileName || first.shape >= capital)
	case isFileName:
		return !generic && first.shape == capital && !strings.ContainsAny(title, "_%.0123456789")
	}
	return !generic || len(words) > 1 && first.class&label == 0 && first.shape >= capital
}

func (f *finder) hasLowerPaperwork(words []int32) bool {
	return slices.ContainsFunc(words, func(id int32) bool { return f.words[id].class&paperwork != 0 && f.words[id].shape == lower })
}

// findOpeningName reads the name that a short source opens with, as in
// `Leonard "Len" Worley (born 1937) is`. It is the home of a source without a
// title, and another form of a title that it resembles. It returns the token after the name.
func (f *finder) findOpeningName(b run) int {
	r, ok := f.openingName(b)
	if !ok || f.isLong() || f.isContract || f.isGerman {
		return b.from
	}
	if _, end := f.phraseAt(r.from, b.to); end >= r.to {
		return b.from
	}
	text := f.slice(r.from, r.to)
	if f.home == nil && r.to < b.to && f.lowerAt(r.to) == "or" && !f.hasDefiningCopula(min(r.to+2, b.to), b) {
		return b.from
	}
	if strings.Count(text, `"`)%2 == 1 || f.home != nil && !f.resemblesHome(r, b) {
		return b.from
	}
	n := f.confirm(text, Entity)
	if f.home == nil {
		f.home, n.home = n, true
		f.addEverydayNames(n, r, b)
	} else if n.root() != f.home {
		n.into = f.home
	}
	f.addPhrase(f.wordsOf(text), n, false)
	f.addRun(r, 0, n)
	return r.to
}

// addEverydayNames gives `Leonard Francis "Len" Worley (born 1937)` the forms
// "Leonard Worley" and "Len Worley", by which other sources will know him.
func (f *finder) addEverydayNames(n *name, r, b run) {
	for r.len() > 2 && f.is(r.from, honorific) {
		r.from++
	}
	if r.len() < 3 || r.len() > 5 || r.to+1 >= b.to || f.tokens[r.to].before != '(' {
		return
	}
	if f.hasClass(r, head|corporate|rank|abbreviation|preposition) || r.has(func(i int) bool { return f.wordAt(i).shape != capital }) {
		return
	}
	bracket := run{r.to, f.afterName(use{Span: f.span(r.from, r.to), run: r})}
	isPerson := bracket.has(func(i int) bool { return f.lowerAt(i) == "born" || f.is(i, calendar) })
	for i := r.from; isPerson && i < r.to-1; i++ {
		if (i == r.from || f.tokens[i].before == '"') && len(f.wordAt(i).text) > 1 {
			n.addForm(f.wordAt(i).text+" "+f.wordAt(r.to-1).text, 0)
		}
	}
}

// openingName returns the words before the first bracket or "is", if they are written as a title is.
func (f *finder) openingName(b run) (run, bool) {
	r := run{b.from, b.from}
	if b.len() > 1 && f.lowerAt(r.from) == "the" {
		r = run{b.from + 1, b.from + 1}
	}
	hasName := false
	for ; r.to < b.to && r.len() <= maxRun; r.to++ {
		w := f.wordAt(r.to)
		if r.len() > 0 && f.endsOpeningName(r.to, b) {
			isClause := f.is(r.from, preposition|pronoun) && (r.len() == 1 || f.tokens[r.to].before == ',' || f.is(r.from+1, calendar) || f.wordAt(r.from+1).shape < capital)
			return r, hasName && !isClause && f.wordAt(r.to-1).shape != lower
		}
		isJoint := w.class&(preposition|particle|determiner) != 0 || f.home == nil && (w.text == "and" || w.text == "vs")
		if w.shape == lower && (r.len() == 0 || !isJoint) || r.len() > 0 && f.tokens[r.to].before == ',' && f.is(r.from, preposition|common) {
			break
		}
		hasName = hasName || w.shape >= capital && w.class&(function|calendar) == 0 && (r.len() > 0 || w.class&common == 0 || r.from > b.from)
	}
	return r, false
}

// endsOpeningName reports whether token i comes after a bracket, or starts "is" or an aside.
func (f *finder) endsOpeningName(i int, b run) bool {
	w := f.wordAt(i)
	switch {
	case strings.Contains(f.text[f.tokens[i-1].end:f.tokens[i].start], "("):
		return true
	case f.tokens[i].before == ',' && f.home != nil:
		return true
	case w.shape != lower || i+1 == b.to:
		return false
	case w.class&copula != 0:
		return f.home != nil || f.is(i+1, determiner) || f.lowerAt(i+1) == "one" || f.wordAt(i+1).shape != lower
	}
	return w.text == "or" || f.tokens[i].before == ',' && (f.is(i, naming) || f.is(i+1, naming))
}

// resemblesHome reports whether r is the title with words added or left out.
func (f *finder) resemblesHome(r, b run) bool {
	title := f.home.forms[0].text
	before, _, _ := strings.Cut(title, ",")
	words := f.wordsOf(before)
	shared, isPlain := 0, true
	for _, id := range words {
		isPlain = isPlain && (f.words[id].shape >= capital || f.words[id].class&particle != 0)
		if r.has(func(i int) bool { return f.wordAt(i).base == f.words[id].base }) {
			shared++
		}
	}
	if len(words) == 0 || shared == 0 {
		return false
	}
	hasDates := r.to < b.to && f.tokens[r.to].before == '('
	return shared == len(words) && (len(words) > 1 || r.len() == 1 || hasDates) || isPlain && hasDates && r.len() > 1
}

// guessHome finds the home of a source whose title is not itself a name: a
// name within the title or else, in a short source, the first that it mentions.
func (f *finder) guessHome() {
	if f.home != nil {
		return
	}
	title := " " + strings.ReplaceAll(strings.ToLower(Key(f.doc.Title)), "-", " ") + " "
	for _, n := range f.names {
		if !n.dropped && n.kind == Entity && n.count > 0 && (f.home == nil || len(n.key) > len(f.home.key)) &&
			len(title) <= maxTitle && strings.Contains(title, " "+strings.ReplaceAll(strings.ToLower(n.key), "-", " ")+" ") {
			f.home = n
		}
	}
	if f.home == nil && !f.isLong() && !f.isContract {
		for _, u := range f.uses {
			if u.sentence > 0 {
				break
			}
			if !u.name.dropped && u.name.kind != Local && (u.len() == 0 && u.role >= Topic || u.len() > 0 && f.isTopic(u)) {
				f.home = u.name
				break
			}
		}
	}
	if f.home != nil {
		f.home = f.home.root()
		f.home.home = true
	}
}
