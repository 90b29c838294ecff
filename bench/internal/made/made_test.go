package made

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/provenance"
)

func builtinDocs(t *testing.T) []dataset.Doc {
	set, err := dataset.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return set.Docs
}

func holdsQuote(docs []dataset.Doc, e dataset.Evidence) bool {
	return slices.ContainsFunc(docs, func(d dataset.Doc) bool { return d.ID == e.Doc && strings.Contains(d.Text, e.Quote) })
}

func TestQuestionsHideAnAnswerThatTheirEvidenceHolds(t *testing.T) {
	docs := append(builtinDocs(t), dataset.Doc{ID: "zh", Title: "青松铁路", Text: "青松铁路是一条连接两座港口城市的货运铁路，全长364公里，由地方铁路公司负责管理运营。"})
	var sources []Source
	for _, doc := range docs {
		sources = append(sources, Source{doc.ID, "a.md", doc.Title, doc.Text})
	}
	for seed := range uint64(5) {
		questions, linked := Questions(t.Context(), sources, 40, seed), 0
		for _, q := range questions {
			last := q.Evidence[len(q.Evidence)-1]
			if score.Holds(q.Text, q.Answers...) || !score.Holds(last.Quote, q.Answers...) || !holdsQuote(docs, last) || strings.ContainsAny(q.Text, "\x00\x01") {
				t.Errorf("seed %d: %+v", seed, q)
			}
			linked += len(q.Needed()) - 1
		}
		if len(questions) != 40 || linked < 10 || !reflect.DeepEqual(questions, Questions(t.Context(), sources, 40, seed)) {
			t.Errorf("seed %d: %d questions, %d linked, or another run differs", seed, len(questions), linked)
		}
	}
	if got := Questions(t.Context(), sources[len(sources)-1:], 5, 1); len(got) != 1 || !strings.Contains(got[0].Text, "什么") {
		t.Errorf("Chinese: %+v", got)
	}
}

func TestPlantsChangeOneFigureInAnotherDocument(t *testing.T) {
	docs := builtinDocs(t)
	for seed := range uint64(5) {
		planted, plants := Plants(t.Context(), docs, 20, seed)
		for _, p := range plants {
			if p.Planted.Doc == p.Original.Doc || !holdsQuote(planted, p.Original) || !holdsQuote(planted, p.Planted) || len(score.Stray(p.Planted.Quote, p.Original.Quote)) != 1 {
				t.Errorf("seed %d: %+v", seed, p)
			}
		}
		if len(plants) != 20 || !slices.Equal(docs, builtinDocs(t)) {
			t.Errorf("seed %d: %d plants, or the corpus itself changed", seed, len(plants))
		}
	}
}

func TestChangeFigure(t *testing.T) {
	for text, want := range map[string]string{
		"on 31 May": "on 29 May", "on 1 May": "on 3 May", "of 1,000 men": "of 1,002 men", "in 1999": "in 1997", "in 2000": "in 2002",
		"by 2.5%": "by 2.3%", "the 21st": "", "the 1990s": "", "全长364公里": "全长366公里",
	} {
		if got, _ := changeFigure(text, provenance.Figures(text)[0]); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestRestate(t *testing.T) {
	for changed, want := range map[string]string{
		"In 1912, the Senn Viaduct (of stone) opened.": "The Senn Viaduct opened in 1912.",
		"The Senn Viaduct (1912) is of stone.":         "According to another account, the Senn Viaduct (1912) is of stone.",
	} {
		if got, _ := restate(sentence{text: changed}, changed, "1912", true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
