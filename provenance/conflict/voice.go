package conflict

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// This file decides whether a statement asserts anything, who speaks in it, and in what tense.

// longest is the most terms that a statement may have. Longer ones are lists, not assertions.
const longest = 200

// mayAssert is a cheap test before asserts: text is not a question or an exclamation, does not quote one, and is not a line of a log.
func mayAssert(text string) bool {
	return !strings.ContainsRune("?!？！", lastRune(text)) && !isLogged(text) &&
		!slices.ContainsFunc([]string{"?”", "!”", `?"`, `!"`}, func(ending string) bool { return strings.Contains(text, ending) })
}

// isLogged reports whether text opens as a line of a log does, with the time or a level, and so records one moment.
func isLogged(text string) bool {
	const within = 48 // bytes
	head := text[:min(len(text), within)]
	return (strings.Contains(head, ":") || strings.HasPrefix(head, "[") || len(head) > 3 && head[:4] == strings.ToUpper(head[:4])) && logged().MatchString(head)
}

var logged = lazy.Regexp(`\d:\d\d:\d\d|^\[?[\d/.-]{8,10}[ T]\d\d?:\d\d|^\[?(TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b`)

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

// isSentence reports whether s says something of something, and ends with a stop, unlike a row, a caption, a field, an order or a program's output.
func isSentence(s *sentence.Sentence) bool {
	if s.Row || !strings.ContainsRune(".。", lastRune(s.Text)) {
		return false
	}
	verb, _ := firstVerb(s)
	return verb > 0 || len(s.Terms) > distinctive || slices.ContainsFunc(s.Terms, func(t sentence.Term) bool { return t.Han })
}

var (
	auxiliaries = lex.Set(lex.Auxiliaries, lex.PresentNegated, lex.PastNegated, "don")
	pastForms   = lex.Set(lex.PastAuxiliaries, lex.PastNegated)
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
	for i := 1; i < len(s.Terms)-1 && !ts[0].Past; i++ {
		t, before := &s.Terms[i], &s.Terms[i-1]
		singular := before.Class == sentence.Name && strings.HasSuffix(ts[t.From].Lower, "s")    // "Alder charges"
		plural := strings.HasSuffix(ts[before.From].Lower, "s") && ts.Is(t.To, "a", "an", "the") // "employees serve a"
		if t.Class == sentence.Word && t.Joined && (singular || plural) {
			return t.From, false
		}
	}
	return 0, false
}

// hasRelativeTime reports whether a sentence dates something from the day on which it was written: "today", "next week".
func hasRelativeTime(ts lex.Tokens) bool {
	for i := range ts {
		if ts.Is(i, "today", "tonight", "yesterday", "tomorrow", "next") ||
			ts.Is(i, "this", "last") && ts.Is(i+1, "week", "month", "quarter", "year") ||
			ts.Is(i, "今", "昨", "本", "上", "下") && ts.Is(i+1, "天", "日", "周", "月", "年") {
			return true
		}
	}
	return false
}

// speaksOfItsAuthor reports whether a sentence has "we" or "the Company" outside quotation marks.
func speaksOfItsAuthor(ts lex.Tokens) bool {
	quoted := false
	for i, t := range ts {
		switch t.Lower {
		case `"`:
			quoted = !quoted
		case "we", "our", "us":
			if !quoted && !t.Upper && (i == 0 || !t.Capital) {
				return true
			}
		case "company":
			if !quoted && ts.Is(i-1, "the") && (i == 1 || t.Capital) && !ts.At(i+1).Capital && !ts.Is(i+1, "of") {
				return true
			}
		}
	}
	return false
}

// parties are the words that documents define anew, often without saying so.
var parties = lex.Set(`party parties recipient discloser disclosor disclosee receiver supplier vendor buyer seller customer client contractor consultant
	employee employer company corporation group licensee licensor landlord tenant lessee lessor lender borrower purchaser agreement contract confidential representatives`)

// isLocal reports whether a sentence speaks of its writer, or of a party or a document that only its source identifies.
func isLocal(ts lex.Tokens) bool {
	if speaksOfItsAuthor(ts) {
		return true
	}
	for i, t := range ts {
		before := ts.At(i - 1)
		switch {
		case t.Kind == lex.Han:
			if ts.Is(i, "甲", "乙", "双") && ts.Is(i+1, "方") || ts.Is(i, "本") && ts.Is(i+1, "合", "协", "公") || t.Lower == "我" && !ts.Is(i+1, "国") {
				return true
			}
		case ts.Is(i, "i", "me", "my") && !before.Capital && (i == 0 || t.Lower == "i" || !t.Capital):
			return true
		case ts.Is(i, "hereby", "herein", "hereto", "hereof", "hereunder"), before.Lower == "this" && ts.Is(i, "report", "document", "letter", "policy", "form"):
			return true
		case !parties[t.Lower]:
		case ts.Is(i-1, "this", "receiving", "disclosing", "either", "neither", "each", "other", "both"), t.Lower == "parties" && before.Lower == "the":
			if t.Capital || ts.Is(i, "agreement", "contract") || slices.ContainsFunc(ts, func(u lex.Token) bool { return u.Lower == "shall" || u.Lower == "will" || u.Lower == "may" }) {
				return true
			}
		case t.Capital && (!before.Capital || before.Lower == "the") && (!ts.At(i+1).Capital || t.Lower == "confidential" || t.Upper) && !ts.Is(i+1, "of"):
			return true
		}
	}
	return false
}
