package sentence

import (
	"strings"
	"testing"
)

// terms spells the terms of s: a name in capitals, a figure with its bound, and a bar between clauses.
func terms(s *Sentence) string {
	var parts []string
	for i, t := range s.Terms {
		if i > 0 && t.Clause != s.Terms[i-1].Clause {
			parts = append(parts, "|")
		}
		switch t.Class {
		case Name:
			parts = append(parts, strings.ToUpper(t.Key))
		case Quantity:
			parts = append(parts, t.Bound.String()+t.Key)
		default:
			parts = append(parts, t.Key)
		}
	}
	return strings.Join(parts, " ")
}

func TestTerms(t *testing.T) {
	for _, c := range []struct{ header, text, want string }{
		{"", "The ship of Ahab sank in 1851.", "ship AHAB sink 1851"},
		{"", "Fees are not more than $40, but they rose.", "fee at most 40 | rise"},
		{"", "Guests must be 18 or older.", "guest at least 18"},
		{"", "It was sent to Theresa May.", "send THERESA MAY"},
		{"| Item | Weight (kg) |", "| crate | 12 |", "item crate | weight 12"},
	} {
		if got := terms(Read(c.text, c.header)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestReach(t *testing.T) {
	for _, c := range []struct {
		text  string
		kind  MarkerKind
		reach string
	}{
		{"The tenant shall not copy or sell the keys.", Not, "copy or sell the keys"},
		{"The drug may cause nausea, but it is cheap.", May, "cause nausea"},
		{"If the invoice is late, a fee applies.", If, "invoice is late"},
		{"A fee applies unless the buyer objects.", Unless, "buyer objects"},
	} {
		s := Read(c.text, "")
		if len(s.Markers) != 1 || s.Markers[0].Kind != c.kind {
			t.Errorf("%q: got %+v, want one marker of kind %d", c.text, s.Markers, c.kind)
		} else if got := s.Quote(s.Markers[0].Reach); got != c.reach {
			t.Errorf("%q: reaches %q, want %q", c.text, got, c.reach)
		}
	}
}

func TestPronoun(t *testing.T) {
	for text, want := range map[string]string{
		"In 1851 she sailed.": "she", "Its mast broke.": "Its", "Ahab lost his leg.": "", "It is wise to wait.": "", "IT costs rose.": "",
	} {
		s := Read(text, "")
		if at, _ := s.Pronoun(); s.Tokens.At(at).Raw != want {
			t.Errorf("%q: got %q, want %q", text, s.Tokens.At(at).Raw, want)
		}
	}
}

func TestOpposite(t *testing.T) {
	for pair, want := range map[string]bool{"rose fell": true, "safe unsafe": true, "rose increased": false, "ship harbour": false} {
		if s := Read(pair, ""); Opposite(&s.Terms[0], &s.Terms[1]) != want {
			t.Errorf("%q: got %t", pair, !want)
		}
	}
}
