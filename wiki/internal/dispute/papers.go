package dispute

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
)

// What kind of paper two claims stand in decides whether they speak of one thing.

var patterns = sync.OnceValue(func() (p struct{ amends, preamble, transaction, period, meeting, edition *regexp.Regexp }) {
	p.amends = regexp.MustCompile(`(?i)\b(amendment|addendum|variation)\b`)
	p.preamble = regexp.MustCompile(`(?i)^\W*this .*\b(made|dated|entered into)\b.*\bbetween\b`)
	p.transaction = regexp.MustCompile(`(?i)^(?:tax |sales |purchase )?(?:invoice|receipt|order|quote|quotation|credit note|ticket)\W*(?:no\b|number)?\W*(\pL{0,4}-?\d[\w/-]*)`)
	p.period = regexp.MustCompile(`(?i)\b(today|tonight|yesterday|tomorrow|(this|last|next) (week|month|quarter))\b`)
	p.meeting = regexp.MustCompile(`(?i)^\W*((the|this) (meeting|call)|(the |our )?next (meeting|call))( (is|was|will|opened|began|started|closed|ended|adjourned|ran|lasted)\b|:)`)
	p.edition = regexp.MustCompile(`^(old|new|final|draft|copy|current|latest|updated|revised|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?)$`)
	return p
})

// statementOf leaves out a title that is only a file's name: two notes.md are not about one thing.
func statementOf(claim catalog.Claim) provenance.Statement {
	statement := claim.Statement()
	if claim.Source().Untitled {
		statement.Title = ""
	}
	return statement
}

// statementsOf presents two claims to the conflict rule. An amendment is read as part of the contract between the same parties.
func statementsOf(c *catalog.Catalog, a, b catalog.Claim) (first, second provenance.Statement) {
	first, second = statementOf(a), statementOf(b)
	if a.Source().ID != b.Source().ID && (isAmendment(a) || isAmendment(b)) {
		if parties := partiesTo(c, a.Source()); parties != "" && parties == partiesTo(c, b.Source()) {
			first.Contract, second.Contract = parties, parties
		}
	}
	return first, second
}

func isAmendment(claim catalog.Claim) bool {
	return patterns().amends.MatchString(claim.Source().Title)
}

// openingOf returns the claims of a source's first few chunks.
func openingOf(c *catalog.Catalog, s *catalog.Source) (claims []catalog.Claim) {
	const chunks = 3
	for id := s.First; id < min(s.Last, s.First+chunks); id++ {
		if p := c.Passage(id); p != nil {
			claims = append(claims, p.Claims()...)
		}
	}
	return claims
}

// partiesTo returns the names that a source first says it is made between, or "".
func partiesTo(c *catalog.Catalog, source *catalog.Source) string {
	for _, opening := range openingOf(c, source) {
		at := strings.Index(strings.ToLower(opening.Quote()), "between")
		var keys []string
		for s, about := range opening.Subjects() {
			if at >= 0 && s.Kind == subject.Entity && about.Name.Start > opening.Start+at {
				keys = append(keys, s.Key)
			}
		}
		if slices.Sort(keys); len(keys) > 1 {
			return strings.Join(keys, "\n")
		}
	}
	return ""
}

// Apart reports whether two claims stand in papers that may differ without disagreeing, such as two invoices.
func Apart(c *catalog.Catalog, a, b catalog.Claim) bool {
	return relate(c, a, b, provenance.Conflicts) != provenance.Conflicts
}

// relate corrects the rule's relation for what each claim's source is.
func relate(c *catalog.Catalog, a, b catalog.Claim, relation provenance.Relation) provenance.Relation {
	if relation != provenance.Conflicts {
		return relation
	}
	if ofTwoReleases(a, b) || ofTwoEntries(a, b) {
		return provenance.Unrelated
	}
	if a.Source().ID == b.Source().ID {
		return relation
	}
	both := func(is func(catalog.Claim) bool) bool { return is(a) && is(b) }
	has := func(p *regexp.Regexp) func(catalog.Claim) bool {
		return func(claim catalog.Claim) bool { return p.MatchString(claim.Text()) }
	}
	ours, theirs := transactionOf(c, a.Source()), transactionOf(c, b.Source())
	switch otherDay := compareDates(a.Source().Date, b.Source().Date) != 0; {
	case ours != theirs && ours != "" && theirs != "", a.Kind == chunk.Row && b.Kind == chunk.Row && ofOneSeries(a.Source(), b.Source()):
		return provenance.Unrelated
	case both(has(patterns().preamble)), otherDay && (both(isDateline) || both(has(patterns().meeting))):
		return provenance.Unrelated
	case otherDay && both(has(patterns().period)):
		return provenance.Succeeds
	}
	return relation
}

// isDateline reports whether a claim's only figure is its source's own date, with next to nothing else.
func isDateline(claim catalog.Claim) bool {
	const mostWords = 4
	figures := provenance.Figures(claim.Quote())
	if len(figures) != 1 || figures[0].Value != claim.Source().Date {
		return false
	}
	rest := strings.Replace(claim.Quote(), figures[0].Text, "", 1)
	return len(strings.Fields(rest)) <= mostWords && strings.ContainsAny(rest, ":：")
}

// transactionOf returns the number of the invoice, order or the like that a source is, or "".
func transactionOf(c *catalog.Catalog, s *catalog.Source) string {
	texts := []string{s.Title}
	if opening := openingOf(c, s); len(opening) > 0 {
		texts = append(texts, opening[0].Quote())
	}
	for _, text := range texts {
		if match := patterns().transaction.FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	return ""
}

// ofOneSeries reports whether two files are named alike but for whose they are, as "Alder prices.csv" and
// "Birch prices.csv", or alder/prices.csv and birch/prices.csv. Editions of one list differ in a date or a word such as "final".
func ofOneSeries(a, b *catalog.Source) bool {
	words := func(name string) []string {
		all := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), func(r rune) bool { return !unicode.IsLetter(r) })
		return slices.DeleteFunc(all, func(word string) bool { return len(word) == 1 || patterns().edition.MatchString(word) })
	}
	lacks := func(all []string) func(string) bool {
		return func(word string) bool { return !slices.Contains(all, word) }
	}
	ours, theirs, name := words(a.Path), words(b.Path), words(path.Base(a.Path))
	return slices.ContainsFunc(ours, lacks(theirs)) && slices.ContainsFunc(theirs, lacks(ours)) &&
		slices.ContainsFunc(words(path.Base(b.Path)), func(word string) bool { return slices.Contains(name, word) })
}
