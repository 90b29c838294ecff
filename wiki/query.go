package wiki

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/answer"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// QueryOptions adjusts Query.
type QueryOptions struct {
	Scope
	Mode Mode
	// Each answers once for every source that the question bears on, in Answer.Rows.
	Each bool
	// Save files the answer as a page.
	Save bool
	// QuotesOnly answers with the sources' own sentences even if a model is named.
	QuotesOnly bool
}

// Answer is the reply to a question.
type Answer struct {
	Question string `json:"question"`
	// Answered is false when the sources do not say.
	Answered bool `json:"answered"`
	// Text is the sentences, joined.
	Text      string     `json:"answer"`
	Sentences []Sentence `json:"sentences"`
	// Conflicts are the disagreements that bear on the sentences.
	Conflicts []Conflict `json:"conflicts"`
	// Pages are the paths of the pages to read next.
	Pages []string `json:"pages"`
	// Nearest are the closest passages to a question that was not answered.
	Nearest []Hit `json:"nearest"`
	// MoreSources counts the sources that also match and are not quoted.
	MoreSources int `json:"more_sources"`
	// Rows is the table that QueryOptions.Each asks for.
	Rows []Row `json:"rows"`
	// Refused are the model's sentences that the gate dropped.
	Refused []Refusal `json:"refused"`
	// Warnings say what the reader should know, such as that a source has changed.
	Warnings []string `json:"warnings"`
	// Saved is the path of the page that QueryOptions.Save wrote.
	Saved string `json:"saved,omitempty"`
	Usage Usage  `json:"usage"`
}

// Sentence is one statement of an answer and the quotes that bear it out.
type Sentence struct {
	Text      string     `json:"text"`
	Citations []Citation `json:"citations"`
	// Author is "rule" for a source's own sentence, else the model's name.
	Author string `json:"author"`
	// Judge is who let a model's words through the gate: "rules", or a model's name.
	Judge string `json:"judge,omitempty"`
	// Via are the pages that were walked to reach it.
	Via []string `json:"via,omitempty"`
}

// Row is what one source says to a question.
type Row struct {
	Source string `json:"source"`
	Title  string `json:"title"`
	Date   string `json:"date"`
	// Answered is false when this source does not say.
	Answered bool   `json:"answered"`
	Text     string `json:"text"`
	// Figures are those of the quote, as it spells them.
	Figures   []string   `json:"figures"`
	Citations []Citation `json:"citations"`
	// Nearest, when it does not say, are sentences with a figure of the kind asked for, which may say it in other words.
	Nearest []Citation `json:"nearest"`
}

// byRule is the author of a claim that is a source's own sentence.
const byRule = "rule"

const (
	nearestShown = 3
	pagesShown   = 5
)

// inquiry is one question on its way to an answer.
type inquiry struct {
	*Workspace
	question string
	options  QueryOptions
	engine   retrieve.Engine
	began    time.Time

	// hits are the best passages, and claims the sentences chosen from them.
	hits   []walk.Hit
	claims []provenance.Claim
	// chosen counts the claims that were chosen together, before any were added for conflicts.
	chosen int
	answer *Answer
}

// Query answers a question from the sources.
func (w *Workspace) Query(ctx context.Context, question string, options QueryOptions) (*Answer, error) {
	q, err := w.inquire(ctx, question, options)
	if err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{q.choose, q.checkFresh, q.addConflicts, q.quote, q.writeProse}
	if options.Each {
		steps = []func(context.Context) error{q.each, q.checkFresh, q.addConflicts, q.quote}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	q.conclude()
	if options.Save {
		err = q.save(ctx)
	}
	return q.answer, err
}

func (w *Workspace) inquire(ctx context.Context, question string, options QueryOptions) (*inquiry, error) {
	options.Mode = cmp.Or(options.Mode, ModeHybrid)
	engine, err := w.engine(ctx, question, options.Scope, options.Mode)
	return &inquiry{Workspace: w, question: question, options: options, engine: engine, began: time.Now(), answer: &Answer{
		Question: question, Sentences: []Sentence{}, Conflicts: []Conflict{}, Pages: []string{},
		Nearest: []Hit{}, Rows: []Row{}, Refused: []Refusal{}, Warnings: []string{},
	}}, err
}

// usesWiki reports whether the mode may draw on pages and links.
func (q *inquiry) usesWiki() bool { return q.options.Mode == ModeHybrid || q.options.Mode == ModeWiki }

// choose finds the passages and, if they answer the question, the sentences in them that do.
func (q *inquiry) choose(ctx context.Context) (err error) {
	request := walk.Request{Question: q.question, Mode: string(q.options.Mode), K: answer.PassagesRead}
	if q.usesWiki() {
		if broad, err := q.chooseBroadly(ctx); broad || err != nil {
			return err
		}
		if request.Seeds, err = q.savedSeeds(ctx); err != nil {
			return err
		}
	}
	if q.hits, err = walk.Search(ctx, q.engine, request); err != nil {
		return err
	}
	claims, caveats, err := answer.Choose(ctx, q.engine, q.hits)
	q.claims, q.chosen, q.answer.Warnings = claims, len(claims), append(q.answer.Warnings, caveats...)
	return err
}

// quote makes the chosen claims the answer's sentences, and finds what else to read.
func (q *inquiry) quote(ctx context.Context) error {
	var list Citation // the last lead-in that was quoted by itself
	for _, quote := range answer.Quotes(q.claims, len(q.claims)-q.chosen) {
		claim := quote[0]
		sentence := Sentence{Text: claim.Text(), Citations: citationsOf(claim), Author: byRule}
		if lead, ok := claim.HeaderCitation(); !ok {
			list = quote[len(quote)-1].Citation()
		} else if lead.Source == list.Source && lead.Start == list.Start {
			sentence.Text, sentence.Citations = claim.OwnText(), sentence.Citations[:1]
		}
		if len(quote) > 1 {
			sentence.Text, sentence.Citations[0] = prose.Unwrap(sentence.Text+"\n"+quote[1].Text()), claim.Passage.Cite(claim.Index, claim.Index+2)
		}
		if at := slices.IndexFunc(q.hits, func(hit walk.Hit) bool { return hit.ID == claim.Passage.ID && hit.Link != nil && !hit.Link.Asked }); at >= 0 {
			sentence.Via = q.hits[at].Via
		}
		q.answer.Sentences = append(q.answer.Sentences, sentence)
	}
	return q.engine.View(func(c *retrieve.Corpus, index retrieve.Index) (err error) {
		var matching map[uint32]bool
		var pages []*directory.Page
		if len(q.claims) > 0 && len(q.hits) > 0 {
			matching, err = answer.Matching(ctx, c, index, q.hits[0])
		}
		for _, claim := range q.claims {
			delete(matching, claim.Source().ID)
			pages = append(pages, excerpt.PagesOf(c, claim)...)
		}
		q.suggest(pages)
		q.answer.MoreSources = len(matching)
		return err
	})
}

// suggest adds pages to read next, first those that the question names.
func (q *inquiry) suggest(pages []*directory.Page) {
	asked := lex.Terms(q.question)
	named := slices.DeleteFunc(slices.Clone(pages), func(p *directory.Page) bool {
		return slices.ContainsFunc(lex.Terms(p.Title), func(term string) bool { return !slices.Contains(asked, term) })
	})
	for _, p := range append(named, pages...) {
		if len(q.answer.Pages) < pagesShown && !slices.Contains(q.answer.Pages, p.Path()) {
			q.answer.Pages = append(q.answer.Pages, p.Path())
		}
	}
}

// citationsOf cites a claim and then, for a table row or a list item, its header or lead-in.
func citationsOf(claim provenance.Claim) []Citation {
	if header, ok := claim.HeaderCitation(); ok {
		return []Citation{claim.Citation(), header}
	}
	return []Citation{claim.Citation()}
}

func (q *inquiry) conclude() {
	a := q.answer
	if a.Answered = len(a.Sentences) > 0; !a.Answered {
		a.Text, a.Nearest = "The sources do not say.", publicHits(q.hits[:min(len(q.hits), nearestShown)])
		return
	}
	texts := make([]string, len(a.Sentences))
	for i, sentence := range a.Sentences {
		texts[i] = sentence.Text
	}
	a.Text = strings.Join(texts, "\n")
}
