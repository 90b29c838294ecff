package compile

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

const (
	mostCited    = 6    // sentences, by one statement
	longestDraft = 2000 // bytes
)

// Draft is a statement as a model or an agent offers it.
type Draft struct {
	Text string
	// Sentences are numbers from 1.
	Sentences []int
	Subjects  []journal.Subject
	// Repeats and Contradicts are the ids of claims elsewhere.
	Repeats, Contradicts []string
}

// Outcome is what the gate made of one sentence of a draft.
type Outcome struct {
	// Draft is the index of its draft, and Wording the sentence as first offered.
	Draft   int
	Wording string
	// Reason is why Wording was refused, or empty.
	Reason string
	// Statement is what is kept. It has no Text if Wording was refused and not repaired.
	journal.Statement
	Cited []catalog.Claim

	offered Draft
}

// Passed reports whether a wording, first or repaired, passed the gate.
func (o *Outcome) Passed() bool { return o.Text != "" }

// Judge gates each sentence of each draft against the offered claims that it cites.
func Judge(offered []catalog.Claim, drafts []Draft) (outcomes []*Outcome) {
	seen := map[string]bool{}
	for i, d := range drafts {
		for _, sentence := range splitSentences(d.Text) {
			// Small models repeat themselves.
			if key := fmt.Sprint(sentence, d.Sentences); !seen[key] {
				o := &Outcome{Draft: i, Wording: sentence, offered: d}
				o.Reason = o.judge(sentence, offered)
				seen[key], outcomes = true, append(outcomes, o)
			}
		}
	}
	return outcomes
}

// citationMark is a sentence's number that a model copied into its text. An index, as in buf[0], is not one.
var citationMark = regexp.MustCompile(`(?:\s+|^|([.。]))(?:\[\^?\d+(?:\s*,\s*\d+)*\])+([\s.。]|$)`)

// splitSentences lets no sentence ride on the words of another.
func splitSentences(text string) (sentences []string) {
	text = prose.Unwrap(citationMark.ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), "$1$2"))
	if len(text) > longestDraft {
		return []string{text}
	}
	doc, err := chunk.Read(context.Background(), "draft.txt", []byte(text), chunk.Options{})
	if err != nil || len(doc.Sentences) < 2 {
		return []string{text}
	}
	for _, s := range doc.Sentences {
		sentences = append(sentences, doc.Text[s.Start:s.End])
	}
	return sentences
}

// judge fills the outcome's statement from a wording, and returns why that was refused, if it was.
func (o *Outcome) judge(wording string, offered []catalog.Claim) (reason string) {
	o.Cited = nil
	for _, n := range slices.Compact(slices.Sorted(slices.Values(o.offered.Sentences))) {
		if n < 1 || n > len(offered) {
			reason = fmt.Sprintf("cites sentence %d, which was not offered", n)
		} else if len(o.Cited) < 4*mostCited {
			o.Cited = append(o.Cited, offered[n-1])
		}
	}
	var text string
	if reason == "" {
		text, o.Cited, reason = gate(wording, o.Cited)
		if reason != "" && len(o.Cited) > 0 {
			if found, cited, fault := gate(wording, miscounted(wording, offered)); fault == "" {
				text, o.Cited, reason = found, cited, ""
			}
		}
	}
	o.Cited = o.Cited[:min(len(o.Cited), mostCited)]
	o.Statement = journal.Statement{
		Text: text, Cites: idsOf(o.Cited), Subjects: checkSubjects(o.offered.Subjects, o.Cited),
		Repeats: o.offered.Repeats, Contradicts: o.offered.Contradicts,
	}
	return reason
}

// miscounted returns the offered sentence that says all that a wording says, if just one does.
// Small models often copy a sentence well and give it another's number.
func miscounted(wording string, offered []catalog.Claim) (found []catalog.Claim) {
	for _, claim := range offered {
		if provenance.Check(wording, catalog.WrittenEvidence([]catalog.Claim{claim})).Supported {
			found = append(found, claim)
		}
	}
	if len(found) > 1 {
		return nil
	}
	return found
}

// repair gives a refused statement its second wording.
func (o *Outcome) repair(wording string, offered []catalog.Claim) {
	for _, sentence := range splitSentences(wording) {
		if second := *o; second.judge(sentence, offered) == "" {
			*o = second
			return
		}
	}
}

// addressLike finds what a reader's tools may turn into a link or an element, and a prompt's trail of headings.
var addressLike = regexp.MustCompile(`(?i)[a-z][a-z0-9+.-]*://[^\s)>\]"]*[^\s)>\]".,;]|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b(?:[a-z0-9-]+\.)+[a-z]{2,}\b|\]\(|\[\[|</?[a-z]| > `)

func unstopped(wording string) bool {
	last, _ := utf8.DecodeLastRuneInString(wording)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}

// breaksOff reports whether a wording stops in mid-sentence, as one does that a limit on its length has cut.
func breaksOff(wording string, cited []catalog.Claim) bool {
	const long = longestStatement / 2 // bytes
	if !unstopped(wording) {
		return strings.TrimRight(wording, ",，、") != wording
	}
	begun, ended := false, false
	for _, claim := range cited {
		rest, copied := strings.CutPrefix(claim.Text(), wording)
		begun = begun || copied && strings.ContainsFunc(rest, unicode.IsLetter)
		ended = ended || strings.HasSuffix(claim.Text(), wording[max(0, len(wording)-20):])
	}
	return begun || len(wording) > long && !ended
}

// gate returns a wording with its figures in the source's spelling and the
// claims that it needs, or else all the cited claims and why it is refused.
func gate(wording string, cited []catalog.Claim) (text string, needed []catalog.Claim, reason string) {
	switch {
	case len(cited) == 0:
		return "", nil, "cites no sentence"
	case wording == "":
		return "", cited, "is empty"
	case len(wording) > longestDraft:
		return "", cited, fmt.Sprintf("is longer than %d bytes", longestDraft)
	case breaksOff(wording, cited):
		return "", cited, "breaks off"
	case unstopped(wording) && strings.Contains(Label(cited[0]), wording):
		return "", cited, "is a heading, not a statement"
	case !slices.ContainsFunc(cited, func(claim catalog.Claim) bool { return sameScript(wording, claim.Text()) }):
		return "", cited, "is not in the language of its source"
	}
	for _, address := range addressLike.FindAllString(wording, -1) {
		if !slices.ContainsFunc(cited, func(claim catalog.Claim) bool { return strings.Contains(claim.Quote(), address) }) {
			return "", cited, fmt.Sprintf("holds an address or markup, %q, that the source does not", address)
		}
	}
	j := provenance.Check(wording, catalog.WrittenEvidence(cited))
	if !j.Faithful {
		return "", cited, j.Reason
	}
	if len(j.Used) > 0 && len(j.Used) < len(cited) {
		for _, i := range j.Used {
			needed = append(needed, cited[i])
		}
		if fewer := provenance.Check(wording, catalog.WrittenEvidence(needed)); fewer.Faithful {
			j, cited = fewer, needed
		}
	}
	if len(cited) > mostCited {
		return "", cited, fmt.Sprintf("rests on more than %d sentences", mostCited)
	}
	return j.Text, cited, ""
}

// sameScript reports whether a text is not plainly Chinese where its source is not, or the reverse.
// The gate cannot vouch for a translation.
func sameScript(text, source string) bool {
	share := func(s string) float64 {
		const lettersPerCharacter = 3
		wide, all := 0, 0
		for _, r := range s {
			if fold.IsCJK(r) {
				wide, all = wide+lettersPerCharacter, all+lettersPerCharacter
			} else if unicode.IsLetter(r) {
				all++
			}
		}
		return float64(wide) / float64(max(all, 1))
	}
	return math.Abs(share(text)-share(source)) < 0.6
}

var claimID = regexp.MustCompile(`^[0-9a-f]{12}$`)

// IsClaimID reports whether text has the form of a whole claim id.
func IsClaimID(text string) bool { return claimID.MatchString(text) }
