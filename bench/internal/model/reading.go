package model

import (
	"fmt"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki"
)

// Reading is what the model wrote as it compiled the corpus, and so what a wiki
// of its first wordings alone, with no gate and no quotes, would have held.
type Reading struct {
	Statements int `json:"statements"`
	// Refused counts the first wordings that the gate refused, and WrongFigures their figures that are not in what they cite.
	Refused      int `json:"refused"`
	WrongFigures int `json:"wrong_figures"`
	// LostFigures are those of the SourceFigures that no statement about their source has.
	LostFigures   int `json:"lost_figures"`
	SourceFigures int `json:"source_figures"`
}

// reading returns nil if the bench did not have the model compile.
func (t *Trial) reading() (*Reading, error) {
	compiled := t.Corpus.Build.Compiled
	if compiled == nil {
		return nil, nil
	}
	claims, err := t.Corpus.Claims(wiki.ClaimFilter{})
	if err != nil {
		return nil, err
	}
	return tally(compiled, claims), nil
}

func tally(compiled *wiki.CompileReport, claims []wiki.Claim) *Reading {
	r := &Reading{Statements: compiled.Statements.Accepted + len(compiled.Refusals), Refused: len(compiled.Refusals)}
	own, written := map[string][]string{}, map[string][]string{} // sentences by source
	for _, draft := range compiled.Refusals {
		r.WrongFigures += len(score.Stray(draft.Text, citedText(draft.Citations)))
		for _, citation := range draft.Citations {
			written[citation.Source] = append(written[citation.Source], draft.Text)
		}
	}
	for _, claim := range claims {
		into := written
		if claim.Author == "rule" {
			into = own
		}
		for _, citation := range claim.Citations {
			into[citation.Source] = append(into[citation.Source], claim.Text)
		}
	}
	for source, sentences := range own {
		text := strings.Join(sentences, "\n")
		r.SourceFigures += len(provenance.Figures(text))
		r.LostFigures += len(score.Stray(text, strings.Join(written[source], "\n")))
	}
	return r
}

func citedText(citations []wiki.Citation) string {
	var lines []string
	for _, citation := range citations {
		lines = append(lines, citation.Heading, citation.Quote)
	}
	return strings.Join(lines, "\n")
}

func (r *Reading) String() string {
	return fmt.Sprintf("Compiling, the model wrote %s and the gate refused %s. Its wording alone would have published %s and lost %s of the sources' %s.",
		display.Count(r.Statements, "statement"), display.Number(r.Refused), display.Count(r.WrongFigures, "wrong figure"), display.Number(r.LostFigures), display.Count(r.SourceFigures, "figure"))
}
