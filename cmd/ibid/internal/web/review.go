package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/reply"
	"github.com/ibid-wiki/ibid/wiki"
)

// choice is a button of a review item, and the key that presses it.
type choice struct{ Key, Label, Action, Keep string }

// card is a review item with what can be decided of it.
type card struct {
	wiki.ReviewItem
	Choices []choice
	// Numbered is set where a side is chosen by its number.
	Numbered bool
}

func (s *server) cardOf(item wiki.ReviewItem) card {
	c := card{ReviewItem: item, Numbered: item.Kind == "conflict" || item.Kind == "timeline"}
	switch {
	case s.ReadOnly:
	case !item.Open && item.Decision != nil && !item.Decision.Policy:
		c.Choices = []choice{{"u", "Undo", "undo", ""}}
	case c.Numbered:
		for i, side := range item.Sides {
			key := strconv.Itoa(i + 1)
			c.Choices = append(c.Choices, choice{key, "Keep " + key, "resolve", side.Claim}) // by claim, as the sides may have changed since
		}
		if c.Choices = append(c.Choices, choice{"b", "Both stand", "resolve", "both"}); len(item.Sides) > 2 {
			c.Choices[len(item.Sides)].Label = "All stand"
		}
	case item.Kind == "merge":
		c.Choices = []choice{{"y", "Merge them", "approve", ""}, {"n", "Keep them apart", "reject", ""}}
	default:
		c.Choices = []choice{{"y", "Approve", "approve", ""}, {"n", "Reject", "reject", ""}}
	}
	return c
}

// DiffLines is the item's Diff, a line at a time.
func (c card) DiffLines() []string {
	return strings.FieldsFunc(c.Diff, func(r rune) bool { return r == '\n' })
}

// wantsAll reports whether a request asks for the settled items too.
func wantsAll(r *http.Request) bool {
	all, err := strconv.ParseBool(r.URL.Query().Get("all"))
	return all || err != nil && r.URL.Query().Has("all")
}

func (s *server) reviewItems(r *http.Request) ([]wiki.ReviewItem, error) {
	query := r.URL.Query()
	filter := wiki.ReviewFilter{All: wantsAll(r), IDs: query["id"], Kind: query.Get("kind"), Source: query.Get("source"), Page: query.Get("page")}
	if s.ReadOnly {
		return s.w.ReviewAsIs(filter)
	}
	return s.w.Review(s.serving, filter)
}

func (s *server) review(out http.ResponseWriter, r *http.Request) error {
	items, err := s.reviewItems(r)
	if err != nil {
		return err
	}
	items, shown := paged(r, items)
	data := struct {
		Cards         []card
		Pager         pager
		All, ReadOnly bool
	}{Pager: shown, All: wantsAll(r), ReadOnly: s.ReadOnly}
	for _, item := range items {
		data.Cards = append(data.Cards, s.cardOf(item))
	}
	return s.show(out, "Review", "review", data)
}

// cards shows the items that ?id= names, as they are after a decision.
func (s *server) cards(out http.ResponseWriter, r *http.Request) error {
	items, err := s.reviewItems(r)
	if err != nil {
		return err
	}
	var cards []card
	for _, item := range first(listed, items) {
		cards = append(cards, s.cardOf(item))
	}
	return part(out, "cards", cards)
}

func (s *server) apiReview(r *http.Request) (any, error) {
	items, err := s.reviewItems(r)
	return reply.List("items", items), err
}

func (s *server) apiDecide(r *http.Request) (any, error) {
	if err := s.mayWrite(); err != nil {
		return nil, err
	}
	var decision wiki.Decision
	if err := decode(r, &decision); err != nil {
		return nil, err
	}
	return s.w.Decide(s.serving, decision)
}

// findings asks no model, since reading a page should cost nothing.
func (s *server) findings(r *http.Request) (*wiki.LintReport, error) {
	if r.Method != http.MethodPost {
		return s.w.Lint(r.Context(), wiki.LintOptions{RulesOnly: true})
	} else if err := s.mayWrite(); err != nil {
		return nil, err
	}
	return s.w.Lint(s.serving, wiki.LintOptions{RulesOnly: true, Fix: true})
}

func (s *server) lint(out http.ResponseWriter, r *http.Request) error {
	report, err := s.findings(r)
	if err != nil {
		return err
	}
	data := struct {
		Findings        []wiki.Finding
		Errors, Fixable int
		Pager           pager
	}{Errors: report.Errors}
	data.Findings, data.Pager = paged(r, report.Findings)
	for _, finding := range report.Findings {
		if finding.Fixable && !s.ReadOnly {
			data.Fixable++
		}
	}
	return s.show(out, "Lint", "lint", data)
}
