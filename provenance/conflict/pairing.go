package conflict

import (
	"slices"
	"strconv"

	"github.com/ibid-wiki/ibid/internal/text/date"
)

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
