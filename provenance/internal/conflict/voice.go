package conflict

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// This file tells who speaks in a statement, and of when.

// longest is the most terms that a statement may have. Longer ones are lists, not assertions.
const longest = 200

// mayAssert is the part of asserts that needs no reading: text is no question or cry, quotes none, and is no line of a log.
func mayAssert(text string) bool {
	return !strings.ContainsRune("?!？！", lastRune(text)) && !isStamped(text) &&
		!slices.ContainsFunc([]string{"?”", "!”", `?"`, `!"`}, func(cry string) bool { return strings.Contains(text, cry) })
}

// isStamped reports whether text opens with a time to the second, and so records that moment alone.
func isStamped(text string) bool {
	const within = 48 // bytes
	digit := func(i int) bool { return '0' <= text[i] && text[i] <= '9' }
	for i := 1; i+5 < min(len(text), within); i++ {
		if text[i] == ':' && text[i+3] == ':' && digit(i-1) && digit(i+1) && digit(i+2) && digit(i+4) && digit(i+5) {
			return true
		}
	}
	return false
}

// asserts reports whether s says something in its source's own voice, unlike dialogue.
func asserts(s *sentence.Sentence) bool {
	if len(s.Terms) < 2 || len(s.Terms) > longest || s.TooLong() || len(s.Terms) < 3 && len(s.Figures) == 0 && len(s.Tokens) < 4 {
		return false
	}
	ts, quotes := s.Tokens, 0
	for i := range ts {
		switch ts[i].Lower {
		case "曰":
			return false
		case `"`, "「", "」":
			// Speech ends in a comma or a stop inside its quotes; a quoted title or term does not open and end the sentence.
			if quotes++; ts[i].Raw != "“" && ts.Is(i-1, ",") && ts.Is(0, `"`) || ts.Is(i-1, ":") && ts.At(i-2).Kind == lex.Han {
				return false
			}
		}
	}
	return !(ts.Is(0, `"`, "「") && (quotes == 1 || quotes == 2 && ts.Is(len(ts)-1, `"`, "」")))
}

// isSentence reports whether s says something of something, unlike a row, a caption, a field or an order.
func isSentence(s *sentence.Sentence) bool {
	if s.Row {
		return false
	}
	stopped := strings.ContainsRune(".。", lastRune(s.Text))
	if slices.ContainsFunc(s.Terms, func(t sentence.Term) bool { return t.Han }) {
		return stopped
	}
	verb, _ := firstVerb(s)
	return verb > 0 && (stopped || s.Tokens[0].Capital && auxiliaries[s.Tokens[verb].Lower]) || stopped && len(s.Terms) > distinctive
}

var (
	auxiliaries = lex.Set("is are has have does do will shall must may can should isn aren hasn doesn don cannot was were had did wasn weren didn")
	pastForms   = lex.Set("was were had did wasn weren didn")
)

// firstVerb returns the token of the first verb after the start of s, or 0, and whether it is in the past tense.
// An auxiliary is preferred, as the "used" of "Cash used in trading is…" is no verb.
func firstVerb(s *sentence.Sentence) (at int, past bool) {
	ts := s.Tokens
	for i := 1; i < len(ts); i++ {
		if auxiliaries[ts[i].Lower] && (!ts[i].Capital || ts[i].Upper) {
			return i, pastForms[ts[i].Lower]
		}
	}
	for i := range s.Terms {
		if t := &s.Terms[i]; t.Verb && t.From > 0 && !ts[0].Past {
			return t.From, ts[t.From].Past
		}
	}
	for i := 1; i < len(s.Terms)-1 && !ts[0].Past; i++ { // "Alder charges"
		if t := &s.Terms[i]; t.Class == sentence.Word && t.Joined && s.Terms[i-1].Class == sentence.Name && strings.HasSuffix(ts[t.From].Lower, "s") {
			return t.From, false
		}
	}
	return 0, false
}

// isFleeting reports whether a sentence counts from the day on which it was written.
func isFleeting(ts lex.Tokens) bool {
	for i := range ts {
		if ts.Is(i, "today", "tonight", "yesterday", "tomorrow", "next") ||
			ts.Is(i, "this", "last") && ts.Is(i+1, "week", "month", "quarter", "year") ||
			ts.Is(i, "今", "昨", "本", "上", "下") && ts.Is(i+1, "天", "日", "周", "月", "年") {
			return true
		}
	}
	return false
}

// parties are the words that documents define anew, often without saying so.
var parties = lex.Set(`party parties recipient discloser disclosor disclosee receiver supplier vendor buyer seller customer client contractor consultant
	employee employer company corporation group licensee licensor landlord tenant lessee lessor lender borrower purchaser agreement contract confidential representatives`)

// isLocal reports whether a sentence speaks of its writer, or of a party or a document that only its source identifies.
func isLocal(ts lex.Tokens) bool {
	for i, t := range ts {
		before := ts.At(i - 1)
		switch {
		case t.Kind == lex.Han:
			if ts.Is(i, "甲", "乙", "双") && ts.Is(i+1, "方") || ts.Is(i, "本") && ts.Is(i+1, "合", "协", "公") || t.Lower == "我" && !ts.Is(i+1, "国") {
				return true
			}
		case ts.Is(i, "we", "our", "us", "i", "me", "my"):
			if !t.Upper && (i == 0 || !t.Capital || t.Lower == "i" && !before.Capital) {
				return true
			}
		case ts.Is(i, "hereby", "herein", "hereto", "hereof", "hereunder"):
			return true
		case !parties[t.Lower]:
		case ts.Is(i-1, "this", "receiving", "disclosing", "either", "neither", "each", "other", "both"), t.Lower == "parties" && before.Lower == "the":
			if t.Capital || ts.Is(i, "agreement", "contract") || slices.ContainsFunc(ts, func(u lex.Token) bool { return u.Lower == "shall" || u.Lower == "will" || u.Lower == "may" }) {
				return true
			}
		case t.Lower == "company" && before.Lower == "the" && i == 1:
			return true
		case t.Capital && (!before.Capital || before.Lower == "the") && (!ts.At(i+1).Capital || t.Lower == "confidential" || t.Upper) && !ts.Is(i+1, "of"):
			return true
		}
	}
	return false
}
