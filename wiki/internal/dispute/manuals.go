package dispute

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Software's manuals say the same of release after release and of entry after entry, with another figure each time.

var manual = sync.OnceValue(func() (p struct{ changelog, history, version, release, identifier, itself, number *regexp.Regexp }) {
	p.changelog = regexp.MustCompile(`(?i)change[ _-]?log|release[ _-]?notes|what['’]?s[ _-]?new|(version|release) history|更新日志|更新日誌`)
	p.history = regexp.MustCompile(`(?i)\b(history|changes|news|releases?)\b`)
	p.version = regexp.MustCompile(`\d+(\.\d+)+`)
	p.release = regexp.MustCompile(`(?i)^\[?(v|version |release )?\d+\.\d+\.\d+\S*\]?($| [-–—(])`)
	p.identifier = regexp.MustCompile(`^([\w<>.:]*[\pL>]_[\pL<][\w<>.:]*|(new )?[\w.:]*[\pL]\w*\(([^s].*|s.+)?\))$`)
	p.itself = regexp.MustCompile(`^\W*This (policy|feature|function|method|class|module|command|option|flag|property|variable|setting|parameter|field|endpoint)\b`)
	p.number = regexp.MustCompile(`^v?\d+$`)
	return p
})

// ofTwoReleases reports whether two claims stand under different versions in a changelog.
func ofTwoReleases(a, b catalog.Claim) bool {
	ours, theirs := releaseOf(a.Passage), releaseOf(b.Passage)
	return ours != theirs && ours != "" && theirs != ""
}

// releaseOf returns the version whose changes a passage lists, or "". A number in a
// heading is not enough: it may be a clause's, or the edition of a policy.
func releaseOf(p *catalog.Passage) string {
	context := p.Source.Path + " " + p.Context()
	isChangelog, isHistory := manual().changelog.MatchString(context), manual().history.MatchString(context)
	for _, heading := range slices.Backward(append([]string{p.Source.Title}, p.Headings()...)) {
		if version := manual().version.FindString(heading); version != "" && (isChangelog || isHistory && manual().release.MatchString(heading)) {
			return version
		}
	}
	return ""
}

// ofTwoEntries reports whether two claims are each about their own entry of a reference: they stand
// under different identifiers, or both open as "This option" does under unlike titles.
func ofTwoEntries(a, b catalog.Claim) bool {
	if ours, theirs := entryOf(a.Passage), entryOf(b.Passage); ours != "" && theirs != "" {
		return ours != theirs
	}
	first, second := a.Source(), b.Source()
	return !first.Untitled && !second.Untitled && manual().itself.MatchString(a.Quote()) && manual().itself.MatchString(b.Quote()) &&
		hasOwnWord(first.Title, second.Title) && hasOwnWord(second.Title, first.Title)
}

// entryOf returns the nearest identifier, such as READ_WAIT or till.open(key), that heads a passage, or "". "Fee(s)" is none.
func entryOf(p *catalog.Passage) string {
	for _, heading := range slices.Backward(p.Headings()) {
		if manual().identifier.MatchString(heading) {
			name, _, _ := strings.Cut(heading, "(")
			return name
		}
	}
	if !p.Source.Untitled && manual().identifier.MatchString(p.Source.Title) {
		return p.Source.Title
	}
	return ""
}

// hasOwnWord reports whether a title has a word that another lacks, other than the mark of an edition.
func hasOwnWord(title, other string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	theirs := words(other)
	return slices.ContainsFunc(words(title), func(word string) bool {
		return !slices.Contains(theirs, word) && !manual().number.MatchString(word) && !patterns().edition.MatchString(word)
	})
}
