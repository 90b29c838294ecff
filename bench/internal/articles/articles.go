// Package articles measures what written articles add to answers: a compiled workspace against the same sources
// uncompiled, and against plain retrieval. It reads workspaces that package lab opens, and calls a model only through them.
package articles

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/bench/internal/qa"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/wiki"
)

// arms begins with the one that the others are set against.
var arms = []struct {
	name     string
	compiled bool
	mode     wiki.Mode
}{{"compiled", true, wiki.ModeHybrid}, {"uncompiled", false, wiki.ModeHybrid}, {"rag", false, wiki.ModeRAG}}

// Stage is where facts are looked for.
type Stage string

// The stages.
const (
	Quotes   Stage = "quotes"   // of an answer without a chat model
	Material Stage = "material" // what a model would be shown
	Prose    Stage = "prose"    // what the model wrote
)

// Trial says what is compared.
type Trial struct {
	Plan qa.Plan
	// Compiled and Uncompiled have no chat model.
	Compiled, Uncompiled *lab.Corpus
	// Characters is how much of an answer's quotes counts, and Tokens the room for material.
	Characters, Tokens int
	// Model, unless it is empty, also answers, ModelJobs questions at once.
	Model     string
	ModelJobs int
}

// Reply is what one arm gave for one question at one stage.
type Reply struct {
	// Text is what was searched for the facts, and Missed the first wording of each that it lacks.
	Text   string   `json:"text"`
	Missed []string `json:"missed"`
	// Quoted is the share of the facts in all the quotes, however long.
	Quoted   float64 `json:"quoted"`
	Tokens   int     `json:"tokens"`
	Answered bool    `json:"answered"`
	// Written means that it has a sentence that is not a source's own.
	Written      bool `json:"written"`
	Refused      int  `json:"refused"`
	WrongFigures int  `json:"wrong_figures"`
	// Warnings say, among other things, why a model gave no answer.
	Warnings []string `json:"warnings,omitempty"`
}

// Question is every arm's reply to a question, at each stage.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"question"`
	Type string `json:"type"`
	// Facts is empty when the sources do not say.
	Facts [][]string `json:"facts"`
	// Replies are in the order of the arms.
	Replies map[Stage][]Reply `json:"replies"`
}

// Scorable keeps the questions whose facts a quote can hold, and those that the sources do not answer.
func Scorable(all []dataset.Question) (kept []Question) {
	for _, q := range all {
		facts := slices.Clone(q.Facts)
		if answers := slices.DeleteFunc(slices.Clone(q.Answers), func(a string) bool { return !score.Quotable(a) }); len(facts) == 0 && len(answers) > 0 {
			facts = [][]string{answers}
		}
		if len(facts) > 0 || !q.Answerable() {
			kept = append(kept, Question{ID: q.ID, Text: q.Text, Type: q.Type, Facts: append([][]string{}, facts...), Replies: map[Stage][]Reply{}})
		}
	}
	return kept
}

// Run puts every question to every arm. The engine gets a question's text and nothing else of it.
func (t Trial) Run(ctx context.Context, questions []Question) (_ *Result, err error) {
	result := &Result{Characters: t.Characters, Tokens: t.Tokens, Model: t.Model, Questions: questions}
	if result.Compiling, err = compileCost(t.Compiled); err != nil {
		return nil, err
	}
	stages := []Stage{Quotes, Material}
	if err = t.each(ctx, Quotes, questions, t.quotes); err == nil {
		err = t.each(ctx, Material, questions, t.material)
	}
	if err == nil && t.Model != "" {
		stages, err = append(stages, Prose), t.askModel(ctx, questions)
	}
	if err != nil {
		return nil, err
	}
	result.summarise(stages)
	return result, nil
}

func (t Trial) askModel(ctx context.Context, questions []Question) (err error) {
	for _, corpus := range []**lab.Corpus{&t.Compiled, &t.Uncompiled} {
		if *corpus, err = (*corpus).WithModel(t.Model); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, (*corpus).Close()) }()
	}
	t.Plan.Jobs = t.ModelJobs
	return t.each(ctx, Prose, questions, prose)
}

type asker func(context.Context, *lab.Corpus, Question, wiki.QueryOptions) (Reply, error)

func (t Trial) each(ctx context.Context, stage Stage, questions []Question, ask asker) error {
	return t.Plan.Each(ctx, "asking for "+string(stage), "questions", len(questions), func(ctx context.Context, i int) error {
		q := questions[i]
		for _, arm := range arms {
			corpus := t.Uncompiled
			if arm.compiled {
				corpus = t.Compiled
			}
			reply, err := ask(ctx, corpus, q, wiki.QueryOptions{Mode: arm.mode})
			if err != nil {
				return fmt.Errorf("question %s: %w", q.ID, err)
			}
			q.Replies[stage] = append(q.Replies[stage], reply)
		}
		return nil
	})
}

func (t Trial) quotes(ctx context.Context, c *lab.Corpus, q Question, options wiki.QueryOptions) (Reply, error) {
	answer, err := c.Query(ctx, q.Text, options)
	if err != nil {
		return Reply{}, err
	}
	quotes := quotesOf(c.Exact, citations(answer))
	all := []rune(strings.Join(quotes, " "))
	r := q.grade(string(all[:min(len(all), t.Characters)]), quotes)
	r.Answered, r.Written, r.Tokens = answer.Answered, isWritten(answer), llm.EstimateTokens(answer.Text)
	for _, quote := range quotes {
		if !score.Holds(answer.Text, quote) { // it stands under a written sentence
			r.Tokens += llm.EstimateTokens(quote)
		}
	}
	return r, nil
}

func (t Trial) material(ctx context.Context, c *lab.Corpus, q Question, options wiki.QueryOptions) (Reply, error) {
	material, err := c.Material(ctx, q.Text, options, t.Tokens)
	if err != nil {
		return Reply{}, err
	}
	quotes := quotesOf(c.Exact, material.Citations)
	r := q.grade(strings.Join(quotes, " "), quotes)
	r.Answered, r.Tokens = len(quotes) > 0, material.Tokens
	return r, nil
}

func prose(ctx context.Context, c *lab.Corpus, q Question, options wiki.QueryOptions) (Reply, error) {
	answer, err := c.Query(ctx, q.Text, options)
	if err != nil {
		return Reply{}, err
	}
	text := ""
	if answer.Answered {
		text = answer.Text
	}
	r := q.grade(text, quotesOf(c.Exact, citations(answer)))
	r.Answered, r.Written, r.Tokens, r.Refused = answer.Answered, isWritten(answer), llm.Usage(answer.Usage).Tokens(), len(answer.Refused)
	r.Warnings = answer.Warnings
	for _, sentence := range answer.Sentences {
		evidence := q.Text
		for _, cited := range sentence.Citations {
			evidence += "\n" + cited.Heading + "\n" + cited.Quote
		}
		r.WrongFigures += len(score.Stray(sentence.Text, evidence))
	}
	return r, nil
}

func citations(answer *wiki.Answer) (all []wiki.Citation) {
	for _, sentence := range answer.Sentences {
		all = append(all, sentence.Citations...)
	}
	return all
}

func isWritten(answer *wiki.Answer) bool {
	return slices.ContainsFunc(answer.Sentences, func(s wiki.Sentence) bool { return s.Author != "rule" })
}

// quotesOf returns the quotes that are exactly a source's text, less those within an earlier one, with their spaces evened.
func quotesOf(exact func(wiki.Citation) bool, citations []wiki.Citation) (quotes []string) {
	var kept []wiki.Citation
	for _, c := range citations {
		covers := func(earlier wiki.Citation) bool {
			return earlier.Source == c.Source && earlier.Start <= c.Start && c.End <= earlier.End
		}
		if exact(c) && !slices.ContainsFunc(kept, covers) {
			kept, quotes = append(kept, c), append(quotes, strings.Join(strings.Fields(c.Quote), " "))
		}
	}
	return quotes
}

func (q Question) grade(text string, quotes []string) Reply {
	return Reply{Text: text, Missed: q.missing(text), Quoted: q.share(q.missing(strings.Join(quotes, " ")))}
}

func (q Question) missing(text string) []string {
	missed := []string{}
	for _, wordings := range q.Facts {
		if !score.Holds(text, wordings...) {
			missed = append(missed, wordings[0])
		}
	}
	return missed
}

// share is that of the facts which were not missed.
func (q Question) share(missed []string) float64 {
	return float64(len(q.Facts)-len(missed)) / float64(max(len(q.Facts), 1))
}
