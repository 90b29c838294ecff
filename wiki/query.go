package wiki

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/retrieve/compose"
	"github.com/ibid-wiki/ibid/retrieve/query"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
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

// Refusal is a sentence that the gate did not let through.
type Refusal struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// Query answers a question from the sources.
func (w *Workspace) Query(ctx context.Context, question string, options QueryOptions) (*Answer, error) {
	q, err := w.inquire(ctx, question, options)
	if err != nil {
		return nil, err
	}
	var usage llm.Usage
	if began := time.Now(); options.Each {
		err = q.QuoteEach(ctx, func(done, total int) { w.folder.Progress("asking", "sources", done, total) })
	} else if err = q.Quote(ctx); err == nil && !options.QuotesOnly {
		err = w.models.Word(ctx, q, time.Since(began), &usage)
	}
	if err != nil {
		return nil, err
	}
	return w.conclude(ctx, q, options, usage)
}

func (w *Workspace) inquire(ctx context.Context, question string, options QueryOptions) (*query.Inquiry, error) {
	mode := cmp.Or(options.Mode, ModeHybrid)
	engine, err := w.models.Engine(ctx, question, files.Scope(options.Scope), string(mode))
	return query.New(engine, query.Request{Question: question, Mode: string(mode), Policy: w.folder.Policy(), Freshness: w.folder.Freshness}), err
}

// conclude saves an answer if that was asked for, and describes it.
func (w *Workspace) conclude(ctx context.Context, q *query.Inquiry, options QueryOptions, usage llm.Usage) (a *Answer, err error) {
	saved := ""
	if options.Save && len(q.Sentences) == 0 {
		q.Warn("there is no answer to save")
	} else if options.Save {
		err = upkeep.Write(ctx, w.folder, "query --save", func(writer *derive.Writer) (err error) {
			saved, err = writer.SaveAnswer(ctx, q, files.Scope(options.Scope))
			return err
		})
	}
	if a = describeAnswer(q, saved, usage); !a.Answered {
		a.Text, a.Nearest = "The sources do not say.", lists.Map(q.Nearest(), describeHit)
	}
	return a, err
}

func describeAnswer(q *query.Inquiry, saved string, usage llm.Usage) *Answer {
	return &Answer{
		Question: q.Question, Answered: len(q.Sentences) > 0, MoreSources: q.MoreSources, Saved: saved, Usage: Usage(usage),
		Text:      strings.Join(lists.Map(q.Sentences, func(s query.Sentence) string { return s.Text }), "\n"),
		Sentences: lists.Map(q.Sentences, func(s query.Sentence) Sentence { return Sentence(s) }),
		Conflicts: lists.Map(q.Conflicts, describeConflict),
		Rows:      lists.Map(q.Rows, func(r query.Row) Row { return Row(r) }),
		Refused:   lists.Map(q.Refused, func(r compose.Refusal) Refusal { return Refusal(r) }),
		Pages:     listOf(q.Pages), Warnings: listOf(q.Warnings), Nearest: []Hit{},
	}
}

// AnswerDraft is a sentence offered as part of an answer.
type AnswerDraft struct {
	Text string `json:"text"`
	// Claims are the ids of the sources' own sentences that bear it out. A
	// sentence that several sources have is named as "ID@SOURCE".
	Claims []string `json:"claims"`
}

const mostAnswerDrafts = 20

// SubmitAnswer gates an answer that was written elsewhere and saves it as
// QueryOptions.Save would a model's, in place of an earlier answer to the question.
//
// If any sentence is refused, nothing is saved, since the rest may mislead
// without it: the Answer then has only Refused and Warnings. Otherwise the quotes
// follow that the wording must not displace: figures left out, and the other side of a conflict.
func (w *Workspace) SubmitAnswer(ctx context.Context, question, author string, sentences ...AnswerDraft) (*Answer, error) {
	author, err := authorName(author)
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 || len(sentences) > mostAnswerDrafts {
		return nil, files.Invalid("an answer has 1 to %d sentences, not %d", mostAnswerDrafts, len(sentences))
	}
	q, err := w.inquire(ctx, question, QueryOptions{})
	if err != nil {
		return nil, err
	}
	var usage llm.Usage
	g, err := w.models.FullGate(ctx, &usage)
	if err == nil {
		err = q.Submit(ctx, g, author, lists.Map(sentences, func(d AnswerDraft) query.Draft { return query.Draft(d) }))
	}
	if err != nil {
		return nil, err
	}
	if len(q.Refused) > 0 {
		q.Warn("nothing was saved; mend or leave out the refused sentences, and submit the whole answer again")
		return describeAnswer(q, "", usage), nil
	}
	return w.conclude(ctx, q, QueryOptions{Save: true}, usage)
}

// authorName trims the name that a submission is signed with, and refuses one that would mislead on a page.
func authorName(author string) (string, error) {
	author = strings.TrimSpace(author)
	if author == "" || strings.EqualFold(author, query.ByRule) || len(author) > longestAuthor || strings.ContainsFunc(author, unicode.IsControl) {
		return "", files.Invalid("the author must be a name of up to %d bytes on one line, other than %q", longestAuthor, query.ByRule)
	}
	return author, nil
}
