package conflict

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

const (
	// mostRevised is the most statements whose figures one revision changes. With more it is new data in an old form.
	mostRevised = 100
	// mostAlike is the most statements with one key among which a counterpart is sought.
	mostAlike = 8
)

// Revision is a statement of one document and what another has in its place.
type Revision struct {
	A, B int // index the documents' statements
	Verdict
}

// Related reports whether Revisions could find anything in two documents. It reads only their openings.
func Related(a, b *Document) bool { return pairingOf(a, b) > series }

// Revisions compares all the statements of two documents, if these are about one thing: versions
// of one document, a contract and its amendment, or two that are titled with the same name.
func Revisions(first, second []Statement) (found []Revision) {
	if len(first) == 0 || len(second) == 0 {
		return nil
	}
	a, b := first[0].Document, second[0].Document
	c := comparison{pairing: pairingOf(a, b), apart: writtenApart(a, b)}
	if c.pairing <= series {
		return nil
	}
	placedA, placedB := placeAll(first), placeAll(second)
	ours, theirs := unmatched(placedA, placedB), unmatched(placedB, placedA)
	same := len(first) - len(ours)
	if c.pairing == versions && !enoughAlike(a, b, same, min(len(ours), len(theirs)), max(len(first), len(second)), first[0].Header != "") {
		if c.pairing = sameTitle; !titledWithOneName(a, b) {
			return nil
		}
	}
	left, right := readAll(first, ours), readAll(second, theirs)
	if c.pairing == versions && isFormFilledTwice(left, right) {
		return nil
	}
	// The next report in a series changes most of its figures, and a correction few of its statements.
	changes := len(left) - countOf(left, (*Reading).givesOwnDate)
	c.revised = c.pairing == versions && (markedAsEditions(a, b) || same >= 4*changes && !eachHasOwn(a.read().file.labels, b.read().file.labels))
	// A date that changes alone may be a correction. If another figure changes too, the document is the next period's.
	if c.pairing != amendment && ofOtherPeriods(a, b) && max(countOf(left, (*Reading).hasFigures), countOf(right, (*Reading).hasFigures)) > 1 {
		return nil
	}
	if found = c.pair(left, right); len(found) > mostRevised {
		return nil
	}
	return found
}

func countOf(readings []indexed, wanted func(*Reading) bool) (count int) {
	for _, r := range readings {
		if wanted(r.Reading) {
			count++
		}
	}
	return count
}

func (r *Reading) hasFigures() bool { return len(r.figures) > 0 }

// placed is a statement where it stands, however its lines are wrapped.
type placed struct {
	place        uint32
	text, header string
}

func placeAll(statements []Statement) []placed {
	all := make([]placed, len(statements))
	for i := range statements {
		s := &statements[i]
		all[i] = placed{s.place(), strings.Join(strings.Fields(s.Text), " "), s.Header}
	}
	return all
}

// unmatched returns the indexes of the statements that the others do not have in the same place.
func unmatched(statements, others []placed) (indexes []int) {
	left := make(map[placed]int, len(others))
	for _, other := range others {
		left[other]++
	}
	for i, s := range statements {
		if left[s] > 0 {
			left[s]--
		} else {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// enoughAlike reports whether so many same and changed statements make two documents versions of
// one. It takes fewer if their names say so or they have one title, and more if they are bare tables.
func enoughAlike(a, b *Document, same, changed, longer int, table bool) bool {
	switch titled := a.Title != "" && b.Title != ""; {
	case markedAsEditions(a, b):
		return 2*same >= changed && 8*same >= longer || longer == 1
	case titled:
		return same >= changed && 4*same >= longer || longer == 1
	case table:
		return same >= 3*changed && 2*same >= longer
	}
	return same >= 2*changed && 2*same >= longer
}

// markedAsEditions reports whether two documents' titles or paths differ by a mark such as "draft", and not each by a word of its own.
func markedAsEditions(a, b *Document) bool {
	ours, theirs := a.read().file, b.read().file
	return a.Title != b.Title && (a.title().edition || b.title().edition) || (ours.edition || theirs.edition) && !eachHasOwn(ours.words, theirs.words) && !eachHasOwn(ours.labels, theirs.labels)
}

// indexed is the reading of a document's statement.
type indexed struct {
	*Reading
	index int
}

func readAll(statements []Statement, indexes []int) (readings []indexed) {
	for _, i := range indexes {
		if r := Read(statements[i]); r != nil {
			readings = append(readings, indexed{r, i})
		}
	}
	return readings
}

// isFormFilledTwice reports whether two documents have one wording with other names in it, as a form filled in twice has.
func isFormFilledTwice(left, right []indexed) bool {
	blanks := func(r indexed) []string { return set(identityOf(r.Sentence, r.Names)) }
	filled := map[uint32][]string{}
	for _, r := range left {
		filled[patternOf(r.Sentence)] = blanks(r)
	}
	return slices.ContainsFunc(right, func(r indexed) bool {
		return !isData(r.Sentence) && eachHasOwn(filled[patternOf(r.Sentence)], blanks(r))
	})
}

// comparison is what is known of two documents that are about one thing.
type comparison struct {
	pairing pairing
	apart   bool // they were written at different times
	revised bool // one revises the other, so both tell of one period
}

// pair finds the statements that disagree with exactly one on the other side.
func (c comparison) pair(left, right []indexed) (found []Revision) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	keysOf := func(r indexed) []Key {
		keys := s.wordKeys(r.Sentence)
		if r.Row {
			keys = []Key{Key(hashOf(rowLabel(r.Sentence)...)) ^ keys[0]}
		}
		for i := 0; c.pairing == versions && i < len(keys); i++ {
			keys[i] ^= Key(r.place())
		}
		return keys
	}
	holders := map[Key][]indexed{}
	for _, r := range right {
		for _, key := range keysOf(r) {
			holders[key] = append(holders[key], r)
		}
	}
	countA, countB := map[int]int{}, map[int]int{}
	for _, ours := range left {
		var tried []int
		for _, key := range keysOf(ours) {
			if len(holders[key]) > mostAlike {
				continue
			}
			for _, theirs := range holders[key] {
				if slices.Contains(tried, theirs.index) {
					continue
				}
				tried = append(tried, theirs.index)
				if verdict := c.compare(ours.Reading, theirs.Reading); verdict.Relation != Unrelated {
					found = append(found, Revision{ours.index, theirs.index, verdict})
					countA[ours.index]++
					countB[theirs.index]++
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(r Revision) bool { return countA[r.A] > 1 || countB[r.B] > 1 })
}

// rowLabel returns the terms of a row's first cell, figures included.
func rowLabel(s *sentence.Sentence) (label []string) {
	for _, t := range s.Terms[s.Cells[0].Value.From:s.Cells[0].Value.To] {
		label = append(label, t.Key)
	}
	return label
}

func (c comparison) compare(a, b *Reading) Verdict {
	const halfTheWords = 0.5
	edited := c.pairing == versions && overlap(a.words, b.words) >= halfTheWords && !opposed(a, b, without(a.words, b.words), without(b.words, a.words))
	if a.Row != b.Row || !edited && !sameWording(a, b) || eachHasOwn(a.proper, b.proper) || c.pairing == sameTitle && (a.local || b.local || !isSentence(a.Sentence)) {
		return Verdict{}
	}
	d := differ(a, b)
	relation := d.relation(a, b)
	if c.pairing == versions && slices.Equal(a.words, b.words) && len(a.negations) == len(b.negations) && !d.labels &&
		(len(d.values) > 0 && len(d.dates) == 0 || len(d.dates) > 0 && !c.apart && (c.revised || len(d.values) == 0)) {
		relation = Conflicts // its place shows it to be the same statement, however many figures changed
	}
	if relation != Conflicts || describesItsDocument(a, d) || describesItsDocument(b, d) {
		return Verdict{}
	}
	// A row or a field has no tense, and may be a measurement that held only on its document's date.
	lasting := !a.timeBound() && !b.timeBound() && (c.pairing == amendment || isSentence(a.Sentence))
	if !c.revised && c.apart && !lasting && (!d.sharedDate || a.Row) || c.pairing != versions && (labelledApart(a, b) && c.pairing != amendment || !samePeriod(a, b, d)) {
		return Verdict{}
	}
	return Verdict{Relation: Conflicts, Difference: d.describe(a, b)}
}

// describesItsDocument reports whether what differs is r's document's own date or edition.
func describesItsDocument(r *Reading, d difference) bool {
	if len(d.values) == 0 && len(d.dates) > 0 && (r.givesOwnDate() || partiesOf(r.Sentence) != "") {
		return true
	}
	return !isSentence(r.Sentence) && len(r.words) <= 2 && slices.ContainsFunc(r.Tokens, func(t lex.Token) bool { return editions[t.Lower] })
}

func (r *Reading) givesOwnDate() bool {
	return slices.ContainsFunc(r.figures, func(t *sentence.Term) bool { return isDate(t) && t.Figure.Value == r.Document.Date })
}
