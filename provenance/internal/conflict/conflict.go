// Package conflict decides whether two source statements disagree.
//
// Differing figures in like wording are not enough. There must be evidence that
// the two speak of one thing and of one period, and it comes from one of two places:
//
//   - The statements, if each says in full what it is about (see Compare).
//   - Their documents, if they are versions of one, or a contract and its
//     amendment (see Revisions). Only there do "we", "the Tenant", "it" and a table's rows count.
package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Statement is a source's sentence or table row, and where it stands.
type Statement struct {
	Text   string
	Header string // of a table row
	// Names are the folded names that its source is known to use in it.
	Names []string
	// Defined says that it uses a term which its source defines, such as "the Premises".
	Defined  bool
	Headings []string
	// Index counts the statements before it in its passage.
	Index    int
	Document *Document
}

// Relation is how two statements stand to each other.
type Relation uint8

// The relations; see provenance.Relation.
const (
	Unrelated Relation = iota
	Conflicts
	Succeeds
)

// Verdict is what the rule finds of two statements.
type Verdict struct {
	Relation Relation
	// Detail says what differs: "net 30 against net 45".
	Detail string
	// Cosine is 0 if the wording shows them to be of one matter. Otherwise the verdict
	// holds only if their vectors, given the same figure, are at least this close.
	Cosine float32
}

// The cosines that bear out a rewording, by whether a word of what is said is left.
const sharingAWord, sharingNone = 0.68, 0.88

// distinctive is the number of words and figures from which one wording is not used of two things by chance.
const distinctive = 6

// Compare relates two statements by what they say for themselves.
func Compare(a, b *Reading) Verdict {
	if !a.standsAlone() || !b.standsAlone() {
		return Verdict{}
	}
	a, b = withoutLoneAsides(a, b)
	var cosine float32
	if !sameMatter(a, b) {
		if cosine = rewording(a, b); cosine == 0 {
			return Verdict{}
		}
	}
	d := differ(a, b)
	relation := d.relation(a, b)
	if relation == Unrelated || cosine > 0 && (relation != Conflicts || len(d.values) == 0) ||
		!sameSubject(a, b) || !samePeriod(a, b, d) || !sameSetting(a, b) {
		return Verdict{}
	}
	return Verdict{relation, d.describe(a, b), cosine}
}

// Believe relates two statements that a reader has found to disagree. It takes the
// reader's word for what they mean, but not for whom and when they are about.
func Believe(a, b *Reading) Verdict {
	if a == nil || b == nil || len(without(a.proper, b.words)) > 0 && len(without(b.proper, a.words)) > 0 && !shareAny(a.proper, b.proper) {
		return Verdict{}
	}
	kin := kinship(a.Document, b.Document)
	if kin == series || a.Document != b.Document && kin == strangers && (a.local || b.local) || labelledApart(a, b) {
		return Verdict{}
	}
	d := differ(a, b)
	switch {
	case len(d.dates) > 0 && len(d.values) > 0, d.labels, !samePeriod(a, b, d):
		return Verdict{}
	case a.named && b.named && !subjectsMeet(a, b):
		return Verdict{}
	}
	return Verdict{Relation: Conflicts, Detail: d.describe(a, b)}
}

// Difference says what differs between two statements that are known to be of one matter, or "" if nothing does.
func Difference(a, b *Reading) string {
	if a == nil || b == nil {
		return ""
	}
	a, b = withoutLoneAsides(a, b)
	return differ(a, b).describe(a, b)
}

// sameSubject reports whether two statements that stand alone are shown to speak of one thing.
func sameSubject(a, b *Reading) bool {
	if len(without(a.proper, b.words)) > 0 && len(without(b.proper, a.words)) > 0 || a.named && b.named && !subjectsMeet(a, b) {
		return false
	}
	ours, theirs := a.Document, b.Document
	if ours == theirs {
		// A source that repeats a wording with another figure mostly means to, as in two cases of a rule or two steps.
		return a.named && b.named && a.conditions == 0 && !a.numbered && !b.numbered && a.verb > 0 && slices.Equal(a.words, b.words) && !parallel(a, b)
	}
	apart, namesOwner := ownersDiffer(ours, theirs), false
	twoOwners := len(ours.read().owner) > 0 && len(theirs.read().owner) > 0 && !slices.Equal(ours.read().owner, theirs.read().owner)
	for _, d := range []*Document{ours, theirs} {
		inA, inB := d.ownerIn(a), d.ownerIn(b)
		if twoOwners && !slices.Equal(inA, inB) {
			return false
		}
		namesOwner = namesOwner || len(inA) > 0 && len(inA) == len(d.read().owner) && len(inB) == len(inA)
	}
	if apart && !namesOwner && ours.speaksOfItself(a) && theirs.speaksOfItself(b) {
		return false
	}
	hasName := shareAny(a.proper, b.words) || shareAny(b.proper, a.words)
	shared := len(a.words) - len(without(a.words, b.words)) + min(len(a.figures), len(b.figures)) - 1
	if a.han {
		shared /= 3 // its words are characters
	}
	switch {
	case hasName && shared >= distinctive:
		return true // one has plainly taken it from the other
	case a.leans || b.leans:
		return false
	case namesOwner, a.named && b.named && (a.past || !apart), hasName && shared >= 4 && a.past:
		return true
	}
	// What is said in the present tense of nobody in particular is said for whomever its source is about.
	return !apart && (hasName && shared >= 3 || a.general() && b.general() || shared >= 2*distinctive)
}

// subjectsMeet reports whether the name in one's subject is in the other.
func subjectsMeet(a, b *Reading) bool {
	return len(without(a.subject, b.words)) == 0 || len(without(b.subject, a.words)) == 0
}

// parallel reports whether two statements have the same place in sections that stand side by side.
func parallel(a, b *Reading) bool {
	n := len(a.Headings)
	return n > 0 && n == len(b.Headings) && a.Headings[n-1] != b.Headings[n-1] && slices.Equal(a.Headings[:n-1], b.Headings[:n-1]) && a.Index == b.Index
}

// samePeriod reports whether two statements speak of one time or, if their dates differ too, make a series.
func samePeriod(a, b *Reading, d difference) bool {
	switch {
	case len(d.dates) > 0 && len(d.values) > 0:
		return a.named && b.named && len(d.dates) == 1 && datesDiffer(a.Document.Date, b.Document.Date)
	case len(d.dates) > 0:
		if a.Document == b.Document {
			return slices.ContainsFunc(a.words, once)
		}
		return a.happensOnce() && b.happensOnce() && !(writtenApart(a.Document, b.Document) && (a.fleeting || movesWithSource(a, b, d.dates[0])))
	case d.loneDate != nil:
		// "From 1 February" replaces what held until then; "in 2019" says nothing of other years.
		return d.loneDate.Bound == sentence.From
	case d.sharedDate:
		return true
	}
	// With no date of its own, what has happened belongs to the time of its telling, and what holds goes on holding.
	if a.past != b.past && a.Tokens[a.verb].Lower != b.Tokens[b.verb].Lower && (auxiliaries[a.Tokens[a.verb].Lower] || a.Tokens[a.verb].Stem == b.Tokens[b.verb].Stem) {
		return false
	}
	return !((a.bound() || b.bound()) && (a.Document == b.Document || writtenApart(a.Document, b.Document)))
}

// movesWithSource reports whether two dates are as many years apart as their sources, so that each is of its own time.
func movesWithSource(a, b *Reading, dates [2]*sentence.Term) bool {
	years := dates[0].Figure.Year - dates[1].Figure.Year
	return years != 0 && years == a.Document.year()-b.Document.year()
}

// sameSetting reports whether what stands around two statements leaves them about one thing.
func sameSetting(a, b *Reading) bool {
	if labelledApart(a, b) {
		return false
	}
	if a.Document == b.Document {
		return true
	}
	return kinship(a.Document, b.Document) != series && (!ofOtherYears(a.Document, b.Document) || a.Document.opensYear(a) && b.Document.opensYear(b))
}

// labelledApart reports whether two statements stand under different numbers or
// identifiers: those of two releases, invoices, years or functions.
func labelledApart(a, b *Reading) bool { return eachHasOwn(a.labels(), b.labels()) }
