package writing

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// reply is any of a model's replies. Servers that ignore the schema let models
// vary it, so every field is read loosely; the gate decides what stands.
type reply struct {
	Statements oneOrMany[replyStatement] `json:"statements"`
	Pages      oneOrMany[replyPage]      `json:"pages"`
}

// oneOrMany reads a list, or a lone item as a list of one.
type oneOrMany[T any] []T

func (l *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' || string(data) == "null" {
		return json.Unmarshal(data, (*[]T)(l))
	}
	*l = make([]T, 1)
	return json.Unmarshal(data, &(*l)[0])
}

// scalar reads a string or a number as text, and anything else as nothing.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	if _, err := strconv.ParseFloat(string(data), 64); err == nil {
		*s = scalar(strings.TrimSuffix(string(data), ".0"))
	}
	return nil
}

type replyStatement struct {
	Text, Statement, Claim, Number      scalar
	Sentences, Sentence, Cites, Sources oneOrMany[scalar]
	Subjects, Subject                   oneOrMany[replyPage]
	Repeats, Contradicts                oneOrMany[scalar]
}

func (s *replyStatement) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return s.Text.UnmarshalJSON(data)
	}
	type fields replyStatement
	return json.Unmarshal(data, (*fields)(s))
}

func (s *replyStatement) text() string { return string(cmp.Or(s.Text, s.Statement, s.Claim)) }

type replyPage struct {
	Name, Title, Kind, Description scalar
	Aliases                        oneOrMany[scalar]
}

func (p *replyPage) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return p.Name.UnmarshalJSON(data)
	}
	type fields replyPage
	return json.Unmarshal(data, (*fields)(p))
}

func (p replyPage) subject() journal.Subject {
	aliases := lists.Map(p.Aliases, func(alias scalar) string { return string(alias) })
	return journal.Subject{Name: string(cmp.Or(p.Name, p.Title)), Kind: string(p.Kind), Description: string(p.Description), Aliases: aliases}
}

var numberOrRange = regexp.MustCompile(`(-?\d+)(?:\s*[-–]\s*(\d+))?`)

// numbersIn reads 3, "3", "[3]", "S3", "3, 4" and "3-5".
func numbersIn(values ...scalar) (numbers []int) {
	for _, value := range values {
		for _, match := range numberOrRange.FindAllStringSubmatch(string(value), gate.MostCited) {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[2])
			for n := range 1 + min(max(last-max(first, 0), 0), gate.MostCited) {
				numbers = append(numbers, first+n)
			}
		}
	}
	return numbers
}

// drafts returns up to most of the reply's statements. known are the claims that the prompt gave letters.
func (r *reply) drafts(known []provenance.Claim, most int) (drafts []Draft) {
	lettered := func(values []scalar) (ids []string) {
		for i, claim := range known {
			if slices.ContainsFunc(values, func(v scalar) bool { return strings.EqualFold(strings.Trim(string(v), "()[] "), letter(i)) }) {
				ids = append(ids, claim.ID())
			}
		}
		return ids
	}
	declared := lists.Map(r.Pages[:min(len(r.Pages), most)], replyPage.subject)
	for _, s := range r.Statements[:min(len(r.Statements), most)] {
		d := Draft{
			Text: s.text(), Sentences: numbersIn(slices.Concat(s.Sentences, s.Sentence, s.Cites, s.Sources)...),
			Repeats: lettered(s.Repeats), Contradicts: lettered(s.Contradicts),
		}
		if len(d.Sentences) == 0 {
			for _, mark := range gate.CitationMark.FindAllString(d.Text, gate.MostCited) {
				d.Sentences = append(d.Sentences, numbersIn(scalar(mark))...)
			}
		}
		for _, p := range append(s.Subjects, s.Subject...) {
			about := p.subject()
			if at := slices.IndexFunc(declared, func(page journal.Subject) bool { return subject.Key(page.Name) == subject.Key(about.Name) }); at >= 0 {
				about = declared[at]
			}
			d.Subjects = append(d.Subjects, about)
		}
		drafts = append(drafts, d)
	}
	return drafts
}
