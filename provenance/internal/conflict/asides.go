package conflict

import (
	"regexp"
	"strings"
	"sync"
)

// Whoever restates a long sentence tends to drop what it has in brackets.

var aside = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s+\([^()]*\)`) })

// withoutAsides returns a sentence less its brackets, or "" if it has none.
func withoutAsides(text, header string) string {
	if header != "" || !strings.Contains(text, "(") {
		return ""
	}
	if bare := aside().ReplaceAllString(text, ""); bare != text {
		return bare
	}
	return ""
}

// compareWithoutAsides relates a sentence with brackets to one with none that has just its other words.
// In a short one the brackets may be what tells two matters apart: "The fee (for members) is £5".
func compareWithoutAsides(first, second Statement, closeness Closeness) (Relation, string) {
	ours, theirs := withoutAsides(first.Text, first.Header), withoutAsides(second.Text, second.Header)
	switch {
	case (ours == "") == (theirs == ""):
		return Unrelated, ""
	case ours != "":
		first.Text = ours
	default:
		second.Text = theirs
	}
	a, b := recall(first), recall(second)
	if a == nil || b == nil || len(a.words) < specific || overlap(a.words, b.words) < 1 {
		return Unrelated, ""
	}
	return compare(a, b, closeness)
}
