package subject

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
)

func findInProse(doc *chunk.Document, _ string) Found {
	s := newScanner(doc.Text)
	var c collector
	bounds := make([]run, len(doc.Sentences))
	for i, sentence := range doc.Sentences {
		bounds[i].from = len(s.tokens)
		s.scan(sentence.Span)
		bounds[i].to = len(s.tokens)
	}
	title, _, _ := strings.Cut(doc.Title, " (")
	home := c.subject(Key(title), title, Entity)
	c.Subjects[home].Home, c.Subjects[home].Notable = true, true
	for i, sentence := range bounds {
		runs := s.appendRuns(nil, sentence)
		if len(runs) == 0 || i == 0 {
			c.Mentions = append(c.Mentions, Mention{Subject: home, Sentence: i, Rank: 40})
		}
		for _, r := range runs {
			name := display(s.slice(r.from, r.to))
			m := Mention{Subject: c.subject(Key(name), name, Entity), Sentence: i, Span: s.span(r.from, r.to), Role: Named, Rank: 80}
			if r.from == sentence.from {
				m.Role, m.Rank = Topic, 130
			}
			c.Mentions = append(c.Mentions, m)
		}
	}
	found := c.result()
	for i := range found.Subjects {
		found.Subjects[i].Notable = found.Subjects[i].Notable || found.Subjects[i].Count >= 8
	}
	return found
}
