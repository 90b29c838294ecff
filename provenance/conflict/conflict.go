// Package conflict decides whether two source statements disagree.
//
// Differing figures in like wording are not enough. There must be evidence that
// the two speak of one thing and of one period, and it comes from one of two places:
//
//   - The statements, if each says in full what it is about (see Compare).
//   - Their documents, if they are versions of one, or a contract and its
//     amendment (see Revisions). Only there do "we", "the Tenant" and a table's rows count.
//
// Keys finds the pairs that are worth comparing. The package does no I/O and calls no model: callers
// bring the statements, and store the keys. It imports only provenance/internal, internal/text and lazy from ibid.
package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/date"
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

// The relations; their values are part of a conflict's id.
const (
	// Unrelated: both may hold, or nothing shows that they are about one thing and one period.
	Unrelated Relation = 0
	// Conflicts: same thing, period and point, and a figure differs or one negates the other.
	Conflicts Relation = 2
	// Succeeds: same thing and point, and both the value and its date differ.
	Succeeds Relation = 3
)

// Verdict is what the rule finds of two statements.
type Verdict struct {
	Relation   Relation
	Difference Difference
	// Reworded says that the wording is too different to show that they make one point,
	// so that the verdict holds only if an embedder finds them all but the same in meaning.
	Reworded bool
}

// distinctive is the number of words and figures from which one wording is not used of two things by chance.
const distinctive = 6

// Compare relates two statements by what they say for themselves.
func Compare(a, b *Reading) Verdict {
	if !a.standsAlone() || !b.standsAlone() {
		return Verdict{}
	}
	a, b = withoutUnmatchedBrackets(a, b)
	reworded := !sameWording(a, b)
	if reworded && !mayReword(a, b) {
		return Verdict{}
	}
	d := differ(a, b)
	relation := d.relation(a, b)
	if relation == Unrelated || reworded && (relation != Conflicts || len(d.values) == 0) ||
		!sameSubject(a, b, relation) || !samePeriod(a, b, d) || !sameSetting(a, b, d) {
		return Verdict{}
	}
	return Verdict{relation, d.describe(a, b), reworded}
}

// Believe relates two statements that a model has reported as disagreeing. It trusts
// the model on what they mean, but checks that they are about one subject and one time.
func Believe(a, b *Reading) Verdict {
	if a == nil || b == nil || eachHasOwn(a.proper, b.proper) && !shareAny(a.proper, b.proper) || a.named && b.named && !subjectsMeet(a, b) {
		return Verdict{}
	}
	documents, d := pairingOf(a.Document, b.Document), differ(a, b)
	if documents == series || documents == separate && (a.local || b.local || a.Row && b.Row) || documents != amendment && labelledApart(a, b) ||
		d.labels || len(d.dates) > 0 && len(d.values) > 0 || !samePeriod(a, b, d) {
		return Verdict{}
	}
	return Verdict{Relation: Conflicts, Difference: d.describe(a, b)}
}

// Differ returns what differs between two statements that are known to be on one point. They need no Document.
func Differ(first, second Statement) Difference {
	a, b := Read(first), Read(second)
	if a == nil || b == nil {
		return nil
	}
	a, b = withoutUnmatchedBrackets(a, b)
	return differ(a, b).describe(a, b)
}

// samePeriod reports whether two statements speak of one time or, if their dates differ too, make a series.
func samePeriod(a, b *Reading, d difference) bool {
	switch {
	case len(d.dates) > 0 && len(d.values) > 0:
		return a.named && b.named && len(d.dates) == 1 && date.Compare(a.Document.Date, b.Document.Date) != 0
	case len(d.dates) > 0:
		if a.Document == b.Document {
			return slices.ContainsFunc(a.words, isOneTimeVerb)
		}
		return a.happensOnce() && b.happensOnce() && !(writtenApart(a.Document, b.Document) && (a.relativeTime || movesWithSource(a, b, d.dates[0])))
	case d.loneDate != nil:
		// "From 1 February" replaces what held until then; "in 2019" says nothing of other years.
		return d.loneDate.Bound == sentence.From
	case d.sharedDate:
		return true
	}
	ours, theirs := a.Tokens[a.verb], b.Tokens[b.verb]
	if a.past != b.past && ours.Lower != theirs.Lower && (auxiliaries[ours.Lower] && auxiliaries[theirs.Lower] || ours.Stem == theirs.Stem) {
		return false // "was" and "is"
	}
	// Neither has a date. A statement in the present tense holds at any time, and one in the past is dated by its source.
	return !a.timeBound() && !b.timeBound() || a.Document != b.Document && !writtenApart(a.Document, b.Document)
}

// movesWithSource reports whether two dates are as many years apart as their sources, so that each is of its own time.
func movesWithSource(a, b *Reading, dates [2]*sentence.Term) bool {
	years := dates[0].Figure.Year - dates[1].Figure.Year
	return years != 0 && years == a.Document.year()-b.Document.year()
}

// sameSetting reports whether what stands around two statements leaves them about one thing.
func sameSetting(a, b *Reading, d difference) bool {
	if labelledApart(a, b) {
		return false
	}
	if a.Document == b.Document {
		return true
	}
	// If only the date of a one-time event differs, that date may be the error, and is no sign of another period.
	redated := len(d.values) == 0 && len(d.dates) > 0 && slices.ContainsFunc(a.words, isOneTimeVerb)
	return pairingOf(a.Document, b.Document) != series && (redated || !ofOtherPeriods(a.Document, b.Document))
}

// labelledApart reports whether two statements stand under different numbers or
// identifiers: those of two releases, invoices, years or functions.
func labelledApart(a, b *Reading) bool { return eachHasOwn(a.labels(), b.labels()) }
