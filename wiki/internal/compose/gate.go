package compose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/offer"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

var (
	// conclusion is an opening "Yes," or "No.", which no source sentence can bear out.
	conclusion = regexp.MustCompile(`(?i)^[*_]*(?:yes|no|nope|true|false|correct|incorrect|是的?|不是?|对|對|不对|不對|否|没错|沒錯)[*_]*(?:\s*[,;:!，；：！。—–]+[*_]*\s*|\.[*_]*(?:\s+|$)|\s+-\s+|$)`)
	// numbers are the "[2]" that a model adds to its text though it was asked for them apart.
	numbers = regexp.MustCompile(`(?:^|\s)\[\d+(?:,\s*\d+)*\](?:\[\d+\])*|(?:\[\d+\])+([.。]?)$`)
	markup  = regexp.MustCompile(`(?i)\S*(?:://|\bwww\.|\]\(|\]\[|\[\[|\[\^|\b(?:mailto|javascript|data|tel):\S|&#?\w+;)\S*|<[a-z/!?][^>]*>?`)
	// address is what some viewers make a link of, such as a bare host name.
	address = regexp.MustCompile(`[\w-]{2,}(?:[.@][A-Za-z][\w-]+)+`)
)

// gate checks each sentence of a reply against the offered sentences that it names.
func gate(got reply, offered offer.Offer) (draft Draft) {
	for _, said := range got.Sentences[:min(len(got.Sentences), mostSentences)] {
		text := prose.Unwrap(said.Text)
		sentence, reason := check(text, said.Cites, offered)
		switch {
		case reason != "":
			if !strings.HasPrefix(reason, "the ") {
				reason = "it " + reason
			}
			draft.Refused = append(draft.Refused, Refusal{markup.ReplaceAllString(text, "…"), reason})
		case !slices.ContainsFunc(draft.Sentences, func(earlier Sentence) bool { return earlier.Text == sentence.Text }):
			draft.Sentences = append(draft.Sentences, sentence)
		}
	}
	return draft
}

// check returns a sentence as it may be printed, or why it may not.
func check(text string, cites []int, offered offer.Offer) (_ Sentence, reason string) {
	claims, err := offered.Named(cites)
	if err != nil {
		return Sentence{}, err.Error()
	}
	text = strings.TrimSpace(numbers.ReplaceAllString(text, "$1"))
	if opening := conclusion.FindString(text); opening != "" && !startsWithDigit(text[len(opening):], opening) {
		if text = capitalised(text[len(opening):]); text == "" {
			return Sentence{}, "is a bare yes or no, which the gate cannot check"
		}
	}
	if markup.MatchString(text) || strings.ContainsFunc(text, isInvisible) || inventsAddress(text, claims) {
		return Sentence{}, "holds a link, an address or markup"
	}
	judgement, used := offer.Check(text, claims)
	if !judgement.Faithful {
		return Sentence{}, judgement.Reason
	}
	return Sentence{prose.Unwrap(judgement.Text), used}, ""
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

func isInvisible(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r)
}

func inventsAddress(text string, claims []catalog.Claim) bool {
	return slices.ContainsFunc(address.FindAllString(text, -1), func(found string) bool {
		return !slices.ContainsFunc(claims, func(claim catalog.Claim) bool {
			return strings.Contains(claim.Text(), found) || strings.Contains(claim.Evidence().Context, found)
		})
	})
}
