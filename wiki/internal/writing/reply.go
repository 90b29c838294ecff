package writing

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Servers that ignore a schema let models vary it, so replies are read loosely. The gate decides what stands.

type plannedPages struct {
	Pages oneOrMany[struct {
		Title, Type        scalar
		Passages, Replaces oneOrMany[scalar]
	}] `json:"pages"`
}

func (r plannedPages) choices() (choices []Choice) {
	for _, p := range r.Pages {
		titles := lists.Filter(lists.Map(p.Replaces, func(s scalar) string { return string(s) }), func(title string) bool { return title != "" })
		choices = append(choices, Choice{Title: string(p.Title), Type: cmp.Or(string(p.Type), "concept"), Passages: numbersIn(p.Passages...), Replaces: titles})
	}
	return choices
}

type writtenPage struct {
	Sections oneOrMany[struct {
		Heading, Text scalar
		Sentences     oneOrMany[struct {
			From oneOrMany[scalar]
			Text scalar
		}]
	}] `json:"sections"`
	Disagreements oneOrMany[oneOrMany[scalar]] `json:"disagreements"`
}

// sections parses the reply as one draft. A heading that only repeats the page's title is the lead's.
func (r writtenPage) sections(title string) []article.Section {
	var draft strings.Builder
	for _, section := range r.Sections {
		heading := strings.Trim(prose.Unwrap(string(section.Heading)), "# ")
		if named, _, _ := strings.Cut(heading, " ("); strings.EqualFold(strings.TrimPrefix(named, "The "), strings.TrimPrefix(title, "The ")) {
			heading = ""
		}
		draft.WriteString("## " + heading + "\n\n" + withCitations(string(section.Text)))
		for _, s := range section.Sentences {
			draft.WriteString(" " + withCitations(prose.Unwrap(string(s.Text))))
			for _, n := range numbersIn(s.From...) {
				fmt.Fprintf(&draft, "[^%d]", n)
			}
		}
		draft.WriteString("\n\n")
	}
	return lists.Filter(article.Parse(draft.String()).Sections, func(s article.Section) bool { return len(s.Blocks) > 0 })
}

func (r writtenPage) disagreements() (pairs [][2]string) {
	for _, sides := range r.Disagreements {
		if numbers := numbersIn(sides...); len(numbers) == 2 {
			pairs = append(pairs, [2]string{strconv.Itoa(numbers[0]), strconv.Itoa(numbers[1])})
		}
	}
	return pairs
}

type repairs struct {
	Sentences oneOrMany[struct{ Number, Text scalar }] `json:"sentences"`
}

// bareCitation is a number in brackets, as the prompt has it. An index, as in buf[0], is not one.
var bareCitation = lazy.Regexp(`(^|[\s.。\]”)])\[(\d+(?:\s*,\s*\d+)*)\]`)

func withCitations(text string) string {
	for before := ""; before != text; {
		before, text = text, bareCitation().ReplaceAllString(text, "$1[^$2]")
	}
	return text
}

var numberOrRange = lazy.Regexp(`(\d+)(?:\s*[-–]\s*(\d+))?`)

// numbersIn reads 3, "3", "[3]", "3, 4" and "3-5".
func numbersIn(values ...scalar) (numbers []int) {
	const longestRange = 500
	for _, value := range values {
		for _, match := range numberOrRange().FindAllStringSubmatch(string(value), -1) {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[2])
			for n := range 1 + min(max(last-first, 0), longestRange) {
				numbers = append(numbers, first+n)
			}
		}
	}
	return numbers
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
