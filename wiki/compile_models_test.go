package wiki

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// scriptedLine is a numbered passage or sentence of a prompt.
type scriptedLine struct {
	Number      int
	Where, Text string
}

// saying returns a text that cites the line.
func (l scriptedLine) saying(text string) string { return fmt.Sprintf("%s[^%d]", text, l.Number) }

type scriptedPage struct {
	Title    string   `json:"title"`
	Type     string   `json:"type"`
	Passages []int    `json:"passages"`
	Replaces []string `json:"replaces,omitempty"`
}

type scriptedSection struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

type scriptedArticle struct {
	Sections      []scriptedSection `json:"sections"`
	Disagreements [][2]int          `json:"disagreements,omitempty"`
}

// scriptedLead is an article of some sentences under no heading.
func scriptedLead(sentences ...string) scriptedArticle {
	return scriptedArticle{Sections: []scriptedSection{{Text: strings.Join(sentences, "\n\n")}}}
}

// scriptedTask is what a prompt gives the writer of a page.
type scriptedTask struct {
	Title, Prompt string
	// Evidence is all that may be cited, and Fresh what is new to the page.
	Evidence, Fresh []scriptedLine
}

// find returns the first line of evidence with some words, or the zero line.
func (t scriptedTask) find(words string) scriptedLine {
	if at := slices.IndexFunc(t.Evidence, func(l scriptedLine) bool { return strings.Contains(l.Text, words) }); at >= 0 {
		return t.Evidence[at]
	}
	return scriptedLine{}
}

// scriptedModel plays a model. With no plan it has planNames, with no write it writes nothing, and with no repair it stands by its words.
type scriptedModel struct {
	plan   func(passages []scriptedLine) []scriptedPage
	write  func(scriptedTask) scriptedArticle
	repair func(refused string) string
}

var (
	scriptedPassage  = regexp.MustCompile(`(?m)^\[(\d+)\] \((.*?)\) (.*)$`)
	scriptedEvidence = regexp.MustCompile(`(?m)^(?:\(where: (.*)\)|\[(\d+)\] (.*))$`)
	scriptedTitle    = regexp.MustCompile(`(?m)^Page:\s(.*) \([\w -]+\)$`)
	scriptedRefusal  = regexp.MustCompile(`(?m)^Sentence (\d+): (.*)$`)
	scriptedName     = regexp.MustCompile(`\b(?:The |In |From )?([A-Z][a-z]+ (?:[A-Z][a-z]+|plant))\b`)
)

func scriptedPassages(prompt string) (lines []scriptedLine) {
	for _, m := range scriptedPassage.FindAllStringSubmatch(prompt, -1) {
		n, _ := strconv.Atoi(m[1])
		lines = append(lines, scriptedLine{n, m[2], m[3]})
	}
	return lines
}

func scriptedSentences(prompt string) (lines []scriptedLine) {
	where := ""
	for _, m := range scriptedEvidence.FindAllStringSubmatch(prompt, -1) {
		if n, err := strconv.Atoi(m[2]); err == nil {
			lines = append(lines, scriptedLine{n, where, m[3]})
		} else {
			where = m[1]
		}
	}
	return lines
}

func scriptedTaskOf(r llmtest.Request) scriptedTask {
	t := scriptedTask{Title: append(scriptedTitle.FindStringSubmatch(r.User), "", "")[1], Prompt: r.User, Evidence: scriptedSentences(r.User)}
	if _, fresh, revising := strings.Cut(r.User, "New evidence"); revising || strings.Contains(r.User, "Earlier evidence") {
		t.Fresh = scriptedSentences(fresh)
	} else {
		t.Fresh = t.Evidence
	}
	return t
}

func (m scriptedModel) reply(r llmtest.Request) llmtest.Reply {
	// A server without schemas is told no name, so the shape that the prompt asks for decides.
	switch {
	case strings.Contains(r.System, `{"pages"`):
		if m.plan == nil {
			m.plan = planNames
		}
		return llmtest.JSON(struct {
			Pages []scriptedPage `json:"pages"`
		}{append([]scriptedPage{}, m.plan(scriptedPassages(r.User))...)})
	case strings.Contains(r.System, `{"sections"`):
		var written scriptedArticle
		if m.write != nil {
			written = m.write(scriptedTaskOf(r))
		}
		written.Sections = append([]scriptedSection{}, written.Sections...)
		return llmtest.JSON(written)
	}
	type repair struct {
		Number int    `json:"number"`
		Text   string `json:"text"`
	}
	repairs := []repair{}
	for _, refused := range scriptedRefusal.FindAllStringSubmatch(r.User, -1) {
		n, _ := strconv.Atoi(refused[1])
		if repairs = append(repairs, repair{n, refused[2]}); m.repair != nil {
			repairs[len(repairs)-1].Text = m.repair(refused[2])
		}
	}
	return llmtest.JSON(struct {
		Sentences []repair `json:"sentences"`
	}{repairs})
}

// planNames plans a page for each name of two words, and a summary of each source that has no chapters.
func planNames(passages []scriptedLine) (pages []scriptedPage) {
	for _, p := range passages {
		if !strings.Contains(p.Where, "Chapter") {
			pages = append(pages, scriptedPage{Title: "Summary", Type: "source", Passages: []int{p.Number}})
		}
		for _, m := range scriptedName.FindAllStringSubmatch(p.Text, -1) {
			if !strings.HasPrefix(m[1], "The ") {
				pages = planOn(pages, m[1], "entity", p)
			}
		}
	}
	return pages
}

// planAll puts every passage on one page.
func planAll(title string) func([]scriptedLine) []scriptedPage {
	return func(passages []scriptedLine) (pages []scriptedPage) {
		for _, p := range passages {
			pages = planOn(pages, title, "entity", p)
		}
		return pages
	}
}

// planOn adds a passage to the page with a title.
func planOn(pages []scriptedPage, title, kind string, passage scriptedLine) []scriptedPage {
	at := slices.IndexFunc(pages, func(p scriptedPage) bool { return p.Title == title })
	if at < 0 {
		at, pages = len(pages), append(pages, scriptedPage{Title: title, Type: kind})
	}
	pages[at].Passages = append(pages[at].Passages, passage.Number)
	return pages
}

// writeEach adds to a page's lead what say makes of each fresh sentence.
func writeEach(say func(scriptedLine) []string) func(scriptedTask) scriptedArticle {
	return func(t scriptedTask) scriptedArticle {
		var sentences []string
		for _, line := range t.Fresh {
			sentences = append(sentences, say(line)...)
		}
		return scriptedLead(sentences...)
	}
}

// writeReworded rewrites the sentences that one of the pairs of old and new words applies to.
func writeReworded(pairs ...string) func(scriptedTask) scriptedArticle {
	replacer := strings.NewReplacer(pairs...)
	return writeEach(func(line scriptedLine) []string {
		if text := replacer.Replace(line.Text); text != line.Text {
			return []string{line.saying(text)}
		}
		return nil
	})
}

func scriptedRewording(pairs ...string) llmtest.Handler {
	return scriptedModel{write: writeReworded(pairs...)}.reply
}

var scriptedTruth = scriptedRewording(
	"Alder Packaging invoices are due", "Invoices from Alder Packaging are due",
	"The liability of Alder Packaging is capped at $1,250,000", "Alder Packaging's liability is capped at $1.25 million",
	"The Kessock plant opened in 1987 and runs three shifts", "The Kessock plant, opened in 1987, runs 3 shifts",
	"Birch Freight carried 310 loads for Tidewater Foods in 2023", "In 2023 Birch Freight carried 310 loads for Tidewater Foods",
	" stores ", " currently stores ",
)
