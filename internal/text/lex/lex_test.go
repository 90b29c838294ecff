package lex

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func words(text string) (found []string) {
	for start, end := range Words(text) {
		found = append(found, text[start:end])
	}
	return found
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Don't max_idle 1.5km":           "Don t max idle 1 5km",
		"Kutu\u0301zov, co\u00adoperate": "Kutu\u0301zov co\u00adoperate",
		"Go语言1":                          "Go 语 言 1",
		"❤\ufe0f … \xff":                 "",
	} {
		if got := strings.Join(words(text), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestScanJoinsOnlyBetweenWords(t *testing.T) {
	hyphen := func(_ string, mark rune, _ string) bool { return mark == '-' }
	for text, want := range map[string]string{"a-b-c d": "a-b-c", "a- b": "a", "a--b": "a", "a-": "a", "a.b": "a", "a-中": "a", "-a": "-"} {
		if _, end := Scan(text, 0, hyphen); text[:end] != want {
			t.Errorf("Scan(%q) = %q, want %q", text, text[:end], want)
		}
	}
}

func TestAppend(t *testing.T) {
	for text, want := range map[string]string{
		"5km, $1,250.50":                 "5 km , $ 1,250.50",
		"MW-2, Mw-2, A4.1 and max_idle":  "MW-2 , Mw - 2 , A4.1 and max_idle",
		"v1.2 USD40 x40":                 "v 1.2 USD 40 x40",
		"// It is\n// **due**[^1]":       "It is due",
		"see https://example.com/a?b=1.": "see https://example.com/a?b=1 .",
		"三十天":                            "三 十 天",
	} {
		var got []string
		for _, token := range Append(nil, text) {
			got = append(got, token.Raw)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("Append(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTokensAndTermsHaveOneStem(t *testing.T) {
	for _, c := range []struct {
		word, stem string
		past       bool
	}{
		{"Invoices", "invoic", false}, {"charged", "charg", true}, {"need", "need", false}, {"wrote", "write", true},
		{"founded", "founder", true}, {"born", "birth", true}, {"people", "person", false},
	} {
		token, terms := Append(nil, c.word)[0], Terms(c.word)
		if token.Stem != c.stem || terms[0] != c.stem || token.Past != c.past {
			t.Errorf("%s: stem %q, terms %q, past %t; want %q, %t", c.word, token.Stem, terms, token.Past, c.stem, c.past)
		}
	}
}

func TestASearchKeepsAHomographApartFromItsVerb(t *testing.T) {
	for word := range homographs {
		token, terms := Append(nil, word)[0], Terms(word+" padding_"+word)
		if token.Stem == word || !token.Past || terms[0] != word || terms[len(terms)-1] != word {
			t.Errorf("%s: stem %q, past %t, terms %q", word, token.Stem, token.Past, terms)
		}
	}
}

func TestNumberWords(t *testing.T) {
	for text, want := range map[string]int{"twelve": 12, "Ninety": 90, "twenty-one": 21, "thirty first": 31, "thirty second": 30, "fortieth": 40, "many": 0} {
		if got, _, _ := Append(nil, text).BelowHundred(0); got != want {
			t.Errorf("BelowHundred(%q) = %d, want %d", text, got, want)
		}
	}
	for word, want := range map[string]int{"iv": 4, "XLIX": 49, "CXXXV": 135, "Xi": 0, "mix": 0, "": 0} {
		if got := Roman(word); got != want {
			t.Errorf("Roman(%q) = %d, want %d", word, got, want)
		}
	}
	for word, want := range map[string]int{"january": 1, "may": 5, "jul": 7, "sept": 9, "december": 12, "marc": 0} {
		if got := Month(word); got != want {
			t.Errorf("Month(%q) = %d, want %d", word, got, want)
		}
	}
}

func TestOpensWithPronoun(t *testing.T) {
	for sentence, want := range map[string]bool{
		"She left.": true, "It’s late.": true, "Their\nship": true, "These, too": true, "Sie kam.": true, "該公司": true,
		"Shell left.": false, "IT costs rose.": false, "it := next()": false, "He-Man won.": false,
		"This Agreement": false, "“He left.”": false, "公司": false, "": false,
	} {
		if got := OpensWithPronoun(sentence); got != want {
			t.Errorf("OpensWithPronoun(%q) = %t", sentence, got)
		}
	}
}

func TestPhrasesTakeTheLongest(t *testing.T) {
	var p Phrases[string]
	p.Add("per, at", "short")
	p.Add("per cent", "long")
	for text, want := range map[string]string{"Per  Cent": "long", "per day": "short", "cent": ""} {
		if got, _ := p.Match(Append(nil, text), 0); got != want {
			t.Errorf("Match(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzTokensAreSlicesInOrder(f *testing.F) {
	f.Add("v1.2 co\u00adop a_b 1,250 中 http://x/ \xff C++")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, token := range Append(nil, text) {
			if token.Start < end || token.Raw != text[token.Start:token.End] {
				t.Fatalf("%q is not at %d:%d", token.Raw, token.Start, token.End)
			}
			end = token.End
		}
		for _, word := range words(text) {
			if !utf8.ValidString(word) {
				t.Fatalf("%q is not a word", word)
			}
		}
		Terms(text)
		OpensWithPronoun(text)
	})
}
