package writing

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/gate"
)

func TestRepliesOfManyShapes(t *testing.T) {
	for body, want := range map[string]string{
		`[{"sentences": [1, 2], "text": "A.", "subjects": ["X"]}]`:           "A. [1 2] X;",
		`{"sentence": 3, "statement": "A.", "subject": "X"}`:                 "A. [3] X;",
		`[{"sentences": "2-4", "text": "A.", "subjects": [{"title": "X"}]}]`: "A. [2 3 4] X;",
		`[{"cites": ["[1]", "S2", 3.0], "claim": "A.", "subjects": null}]`:   "A. [1 2 3];",
		`["A. [1, 2]", null, 7]`: "A. [1, 2] [1 2]; [];7 [];",
		`[{"sentences": [-1, true, {}], "text": ["A."], "contradicts": true}]`: " [-1];",
		`[{"sentences": "1-999999999999999999999", "text": "A."}]`:             "A. [1 2 3 4 5 6 7];",
		`null`: "",
	} {
		var r reply
		if err := json.Unmarshal([]byte(`{"statements": `+body+`}`), &r); err != nil {
			t.Errorf("%s: %v", body, err)
		}
		got := ""
		for _, d := range r.drafts(nil, 10) {
			got += fmt.Sprint(d.Text, " ", d.Sentences)
			for _, s := range d.Subjects {
				got += " " + s.Name
			}
			got += ";"
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

func TestHeadingWords(t *testing.T) {
	for _, c := range []struct {
		heading, words string
		want           bool
	}{
		{"CHAPTER 36. The Quarter-Deck.", "chapter 36", true},
		{"CHAPTER 36. The Quarter-Deck.", "quarter deck", true},
		{"CHAPTER 36. The Quarter-Deck.", "chapter 3", false},
		{"第一回 宴桃園豪傑三結義", "桃园", true},
		{"第十一回 刘皇叔北海救孔融", "第一回", false},
	} {
		if got := strings.Contains(headingWords(c.heading), headingWords(c.words)); got != c.want {
			t.Errorf("%q in %q: %v", c.words, c.heading, got)
		}
	}
}

func TestGuidanceFitsItsLimit(t *testing.T) {
	for _, schema := range []string{
		"# Schema\n\nYours to edit.\n\n## Other\n\n" + strings.Repeat("- Mind the details.\n", 500) + "\n## Emphasis\r\n\r\nStress prices.\r\n<!-- hidden -->",
		"Stress prices. " + strings.Repeat("Mind the details. ", 500),
	} {
		got := ParseGuidance(schema).For(nil, 100)
		if !strings.HasPrefix(got, "Stress prices.") || tokens(got) > 110 || strings.Contains(got, "hidden") {
			t.Errorf("%d tokens: %s", tokens(got), got)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(`{"statements": [{"sentences": "1-3", "text": "A. B [2].", "subjects": [{"name": "X", "aliases": "Y"}]}], "pages": "X"}`)
	f.Fuzz(func(t *testing.T, body string) {
		var r reply
		if json.Unmarshal([]byte(body), &r) != nil {
			return
		}
		outcomes, err := Judge(t.Context(), gate.Gate{}, nil, r.drafts(nil, 10))
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range outcomes {
			if o.Passed() {
				t.Errorf("%q passed with nothing to cite", o.Text)
			}
		}
	})
}

func TestOnlyChineseIsCalledChinese(t *testing.T) {
	for text, want := range map[string]bool{"貨款應在三十天內付清。": true, "Liu Heima (劉黑馬) led the army of the north.": false, "支払いは三十日以内です。": false} {
		if inChinese(text) != want {
			t.Errorf("inChinese(%q) is not %v", text, want)
		}
	}
}
