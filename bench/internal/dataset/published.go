package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/digest"
)

type squadArticle struct {
	Title      string
	Paragraphs []struct {
		Context string
		QAs     []struct {
			ID       Text
			Question string
			Answers  []struct {
				Text  Text
				Start int `json:"answer_start"`
			}
		}
	}
}

// readSQuAD makes each article a document. Version 1.1 has the same shape as 2.0.
func (s *Set) readSQuAD(file File, corpus pool) error {
	return Records(file, func(r struct{ Data []squadArticle }, place string) error {
		for _, article := range r.Data {
			var paragraphs []string
			for _, p := range article.Paragraphs {
				paragraphs = append(paragraphs, p.Context)
			}
			doc := corpus.add(strings.ReplaceAll(article.Title, "_", " "), strings.Join(paragraphs, "\n\n"))
			for _, p := range article.Paragraphs {
				for _, qa := range p.QAs {
					q := Question{ID: string(qa.ID), Text: qa.Question, Place: place}
					var answers []Text
					for _, answer := range qa.Answers {
						answers = append(answers, answer.Text)
						q.Evidence = append(q.Evidence, Evidence{doc, around(p.Context, answer.Start)})
					}
					if q.Answers = distinct(answers); len(q.Answers) > 0 {
						if q.Type = "span"; strings.ContainsFunc(q.Answers[0], unicode.IsDigit) {
							q.Type = "numeric"
						}
					}
					if err := s.add(q); err != nil {
						return fmt.Errorf("article %q: %w", article.Title, err)
					}
				}
			}
		}
		if len(s.Questions) == 0 {
			return errors.New(`"data" holds no question; SQuAD's shape is data > paragraphs > qas`)
		}
		return nil
	})
}

// around returns the text near a character offset: enough to tell the passage.
func around(text string, at int) string {
	const reach = 40
	runes := []rune(text)
	at = min(max(at, 0), len(runes))
	return string(runes[max(at-reach, 0):min(at+reach, len(runes))])
}

// titled is HotpotQA's pair of a title and something else.
type titled[T any] struct {
	title string
	value T
}

func (t *titled[T]) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &[]any{&t.title, &t.value}) != nil {
		return fmt.Errorf("%.40s must be [title, sentences] in \"context\", or [title, number] in \"supporting_facts\"", data)
	}
	return nil
}

// readHotpot reads HotpotQA's distractor setting, or 2WikiMultiHopQA.
func (s *Set) readHotpot(file File, corpus pool) error {
	return Records(file, func(r struct {
		ID             Text `json:"_id"`
		Question, Type string
		Answer         Text
		Context        []titled[[]string]
		Facts          []titled[int] `json:"supporting_facts"`
	}, place string) error {
		q := Question{ID: string(r.ID), Text: r.Question, Type: r.Type, Answers: distinct([]Text{r.Answer}), Place: place}
		docs, sentences := map[string]string{}, map[string][]string{}
		for _, p := range r.Context {
			docs[p.title] = corpus.add(p.title, strings.Join(strings.Fields(strings.Join(p.value, " ")), " "))
			sentences[p.title] = p.value
		}
		for _, fact := range r.Facts {
			e := Evidence{Doc: docs[fact.title]}
			if e.Doc == "" {
				return fmt.Errorf("question %q needs %q, which its context lacks; use the distractor file, not the fullwiki one", q.ID, fact.title)
			}
			if own := sentences[fact.title]; fact.value >= 0 && fact.value < len(own) { // a few published facts point past the end
				e.Quote = strings.TrimSpace(own[fact.value])
			}
			q.Evidence = append(q.Evidence, e)
		}
		return s.add(q)
	})
}

// readMuSiQue leaves out the unanswerable twins of the "full" files: once the
// paragraphs are pooled, the corpus answers them.
func (s *Set) readMuSiQue(file File, corpus pool) error {
	return Records(file, func(r struct {
		ID, Answer Text
		Question   string
		Aliases    []Text `json:"answer_aliases"`
		Answerable *bool
		Paragraphs []struct {
			Title      string
			Text       string `json:"paragraph_text"`
			Supporting bool   `json:"is_supporting"`
		}
	}, place string) error {
		if r.Answerable != nil && !*r.Answerable {
			return nil
		}
		q := Question{ID: string(r.ID), Text: r.Question, Answers: distinct(append([]Text{r.Answer}, r.Aliases...)), Place: place}
		for _, p := range r.Paragraphs {
			if id := corpus.add(p.Title, p.Text); p.Supporting {
				q.Evidence = append(q.Evidence, Evidence{Doc: id})
			}
		}
		if len(q.Evidence) == 0 {
			return errors.New(`no paragraph has "is_supporting": true; use the dev or train file, since the test file has no labels`)
		}
		q.Type = fmt.Sprintf("%dhop", len(q.Evidence))
		return s.add(q)
	})
}

// pool gathers the paragraphs that come with each question into one corpus.
// Ids are hashes and set the order, so neither tells gold from distractor.
type pool map[string]Doc

func (p pool) add(title, text string) (id string) {
	id = digest.Hex(12, title, text)
	p[id] = Doc{ID: id, Title: title, Text: text}
	return id
}
