package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/internal/veto"
)

// Evidence is one source sentence that a statement is checked against.
type Evidence struct {
	// Text is the sentence or table row as sliced, with any hard wraps, markdown marks or comment markers.
	Text string
	// Header is a table row's header row, in the same syntax: markdown pipes or CSV.
	Header string
	// Reads is Text as a judge is to read it, if that differs: unwrapped, a row as words with
	// its header, a list's item after its LeadIn.
	Reads, LeadIn string
	// Under is the source's title and the headings above the sentence.
	Under string
	// Names holds the names and aliases of the sentence's subjects. They may account for a name, and no judge reads them.
	Names string
	// Discarded says that it stands under a heading such as "Rejected ideas", so that to repeat it alone is not to quote the source.
	Discarded bool
}

var taskBoxes = strings.NewReplacer("[ ] ", "Not done yet: ", "[x] ", "Done: ", "[X] ", "Done: ")

// Premise is what a judge reads of some evidence, on one line. What is struck out is left out.
func Premise(evidence []Evidence) string {
	var parts []string
	var before Evidence
	for _, e := range evidence {
		text := cmp.Or(e.Reads, e.Text)
		if e.Under != before.Under && e.Under != "" {
			parts = append(parts, e.Under+":")
		} else if e.LeadIn == before.LeadIn {
			text = strings.TrimPrefix(text, e.LeadIn)
		}
		text, _ = veto.Unstruck(text)
		parts, before = append(parts, taskBoxes.Replace(text)), e
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func read(statement string, evidence []Evidence) *veto.Reading {
	converted := make([]veto.Evidence, len(evidence))
	for i, e := range evidence {
		converted[i] = veto.Evidence{Text: e.Text, Header: e.Header, Under: e.Under, Names: e.Names}
	}
	return veto.Read(statement, converted)
}

// Within reports whether no veto applies to a text and the evidence has every word of it.
// That says nothing of how the words are put together.
func Within(text string, evidence []Evidence) bool {
	r := read(text, evidence)
	return r.Check().Reason == "" && len(r.Lacking()) == 0
}

// EvidenceOf presents claims to the gate. For nameless, see Case.
func EvidenceOf(claims []provenance.Claim, nameless bool) []Evidence {
	evidence := make([]Evidence, len(claims))
	for i, claim := range claims {
		under, names := claim.Passage.Headings(), []string{}
		if s := claim.Source(); !s.Untitled || !nameless {
			under = slices.Compact(append([]string{s.Title}, under...))
		}
		for s := range claim.Subjects() {
			names = append(append(names, s.Title), s.Aliases...)
		}
		e := Evidence{Reads: claim.Text(), LeadIn: claim.LeadIn(), Under: strings.Join(under, ": "), Names: strings.Join(names, "; ")}
		e.Text, e.Header = claim.Checked()
		e.Discarded = claim.Discarded()
		evidence[i] = e
	}
	return evidence
}
