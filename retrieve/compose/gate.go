package compose

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
)

// conclusion is an opening "Yes," or "No.", which no source sentence can bear out.
var conclusion = regexp.MustCompile(`(?i)^[*_]*(?:yes|no|nope|true|false|correct|incorrect|是的?|不是?|对|對|不对|不對|否|没错|沒錯)[*_]*(?:\s*[,;:!，；：！。—–]+[*_]*\s*|\.[*_]*(?:\s+|$)|\s+-\s+|$)`)

// casesOf returns each sentence of a reply, against the offered sentences that it names.
func casesOf(got reply, offered offer) (cases []gate.Case) {
	for _, said := range got.Sentences[:min(len(got.Sentences), mostSentences)] {
		text := prose.Unwrap(said.Text)
		if opening := conclusion.FindString(text); opening != "" && !startsWithDigit(text[len(opening):], opening) {
			if text = capitalised(text[len(opening):]); text == "" {
				cases = append(cases, gate.Case{Statement: opening, Flaw: "is a bare yes or no, which the gate cannot check"})
				continue
			}
		}
		for _, sentence := range gate.Sentences(text) {
			cases = append(cases, gate.Numbered(sentence, said.Cites, offered))
		}
	}
	return cases
}

func citedBy(cases []gate.Case) (claims []provenance.Claim) {
	for _, c := range cases {
		claims = append(claims, slices.Concat(c.Tries...)...)
	}
	return claims
}

// Judge puts an answer's sentences to the gate.
func Judge(ctx context.Context, g gate.Gate, cases []gate.Case) (draft Draft, err error) {
	verdicts, err := g.Check(ctx, cases)
	for _, v := range verdicts {
		switch {
		case !v.Stands:
			draft.Refused = append(draft.Refused, Refusal{withoutMarkup(v.Text), v.Reason})
		case !slices.ContainsFunc(draft.Sentences, func(earlier Sentence) bool { return earlier.Text == v.Text }):
			draft.Sentences = append(draft.Sentences, Sentence{v.Text, v.Claims, v.Judge})
		}
	}
	return draft, err
}

// withoutMarkup keeps a refused sentence from bringing a link to the reader.
func withoutMarkup(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if gate.Markup.MatchString(word) {
			words[i] = "…"
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

// startsWithDigit tells "No. 5" from a conclusion.
func startsWithDigit(rest, opening string) bool {
	return strings.EqualFold(opening, "no. ") && strings.IndexFunc(rest, unicode.IsDigit) == 0
}

// capitalised starts a sentence with a capital, unless its first word is a name such as "iPhone" or "io.Reader".
func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
