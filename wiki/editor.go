package wiki

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/modelwork"
	"github.com/ibid-wiki/ibid/wiki/internal/writing"
)

const longestAuthor = 80 // bytes

// WindowOptions says where an agent wants to read. Source is a prefix, as in Scope.
type WindowOptions struct{ Source string }

// Window is some unread passages, for an agent to sort into pages in the model's place.
type Window struct {
	ID       string            `json:"id"`
	Passages []NumberedPassage `json:"passages"`
	// Pages are those, written or planned, that the passages may belong on. One that is only planned has no Path.
	Pages []PageName `json:"pages"`
	// Guidance says how to plan, and what SCHEMA.md asks for.
	Guidance string `json:"guidance"`
	// Left counts the workspace's other unread passages.
	Left int `json:"left"`
	// Expires is when another agent may be given the same passages.
	Expires time.Time `json:"expires"`
}

// NumberedPassage is a passage that a PagePlan can name.
type NumberedPassage struct {
	Number int `json:"number"`
	// Source and Heading are given where they change.
	Source  string `json:"source,omitempty"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// PageName names a page, which need not have been written yet.
type PageName struct {
	Title string `json:"title"`
	Type  string `json:"type"`
	Path  string `json:"path,omitempty"`
}

func describeTarget(t writing.Target) PageName { return PageName{t.Title, t.Type, t.Path} }

// PagePlan is a page that is worth having, new or existing.
type PagePlan struct {
	Title string `json:"title"`
	Type  string `json:"type"`
	// Passages are the numbers of those that are evidence for it.
	Passages []int `json:"passages"`
	// Replaces are the titles of other pages on the same subject, which are merged into it.
	Replaces []string `json:"replaces,omitempty"`
}

// PlanReport says what became of some plans.
type PlanReport struct {
	Planned []PageName `json:"planned"`
	// Warnings say what was asked for and not done.
	Warnings []string `json:"warnings"`
}

// PageTask is a page to write or revise, with its text and its evidence.
type PageTask struct {
	Page PageName `json:"page"`
	// Markdown holds the sections that the evidence touches, as a draft. OtherSections are the headings of the rest.
	Markdown      string   `json:"markdown"`
	OtherSections []string `json:"other_sections"`
	// Evidence is what the draft may cite, though it may cite any other claim too.
	Evidence []EvidenceGroup `json:"evidence"`
	// Links are pages that it may link to.
	Links []string `json:"links"`
	// Guidance says how to write, and what SCHEMA.md asks for.
	Guidance string `json:"guidance"`
	// Left counts the other pages that are owed.
	Left int `json:"left"`
}

// EvidenceGroup is some claims from one place, in order.
type EvidenceGroup struct {
	Source  string          `json:"source"`
	Heading string          `json:"heading"`
	Claims  []EvidenceClaim `json:"claims"`
}

// EvidenceClaim is a source's sentence.
type EvidenceClaim struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// New marks, on a page that has been written, what its writer has not seen.
	New bool `json:"new,omitempty"`
}

// NextWindow returns unread passages and leases them for ten minutes, so that
// agents in any process get different ones. It returns nil when none is free.
func (w *Workspace) NextWindow(ctx context.Context, options WindowOptions) (window *Window, err error) {
	err = modelwork.AsEditor(ctx, w.models, func(store writing.Store, g writing.Guidance) error {
		scope, err := modelwork.Scope(w.folder, options.Source, "")
		if err != nil {
			return err
		}
		now := time.Now()
		next, left, err := store.NextWindow(ctx, scope, now)
		if next == nil || err != nil {
			return err
		}
		window = &Window{
			ID: next.ID(), Pages: lists.Map(next.Pages, describeTarget), Left: left, Expires: now.Add(writing.LeaseTime).Truncate(time.Second),
			Guidance: paragraphs(writing.PlanningRules, "Types of page:\n"+strings.Join(g.DescribeKinds(), "\n"), g.For(next.Claims(), writing.AgentRoom.Guidance)),
		}
		for i, p := range next.Passages {
			passage := NumberedPassage{Number: i + 1, Text: p.Text}
			if i == 0 || next.Passages[i-1].Source != p.Source {
				passage.Source = p.Source.Path
			}
			if i == 0 || writing.Where(next.Passages[i-1]) != writing.Where(p) {
				passage.Heading = writing.Where(p)
			}
			window.Passages = append(window.Passages, passage)
		}
		return nil
	})
	return window, err
}

func paragraphs(texts ...string) string {
	return strings.Join(lists.Filter(texts, func(text string) bool { return text != "" }), "\n\n")
}

// PlanPages files a window's passages under the pages that they are evidence for, which are then owed.
// The window counts as read, even with no plans. Calling it again adds to what was filed.
func (w *Workspace) PlanPages(ctx context.Context, windowID, author string, plans []PagePlan) (report *PlanReport, err error) {
	if author, err = authorName(author); err != nil {
		return nil, err
	}
	err = modelwork.AsEditor(ctx, w.models, func(store writing.Store, g writing.Guidance) error {
		window, err := catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) *writing.Window { return writing.FindWindow(c, windowID) })
		if window == nil {
			return cmp.Or(err, files.NotFound("there is no window %q, or its sources have changed; fetch the next one", windowID))
		}
		choices := lists.Map(plans, func(p PagePlan) writing.Choice { return writing.Choice(p) })
		planned, err := store.SavePlan(ctx, window, choices, journal.Writing{Author: author, Held: w.folder.Settings.Review.Hold}, g)
		report = &PlanReport{lists.Map(planned.Pages, describeTarget), listOf(planned.Warnings)}
		return err
	})
	return report, err
}

// NextPage leases for ten minutes the first page that is owed, and returns nil when none is free.
// Given a page's name or a new title, it returns that with all its sections; kind is then as WriteOptions.Type.
// The next Write of the page settles the evidence that it gives, even with no Markdown.
func (w *Workspace) NextPage(ctx context.Context, page, kind string) (task *PageTask, err error) {
	err = modelwork.AsEditor(ctx, w.models, func(store writing.Store, g writing.Guidance) error {
		t, left, err := store.NextTask(ctx, page, kind, g, time.Now())
		if t == nil || err != nil {
			return err
		}
		task = &PageTask{
			Page: describeTarget(t.Target), Markdown: t.Markdown(provenance.Claim.ID), OtherSections: listOf(t.Others()), Evidence: describeEvidence(t), Left: left,
			Links: lists.Map(t.Links, func(link writing.Target) string { return link.Title }), Guidance: paragraphs(writing.WritingRules, t.Brief(), g.For(t.Evidence, writing.AgentRoom.Guidance)),
		}
		return nil
	})
	return task, err
}

func describeEvidence(t *writing.Task) []EvidenceGroup {
	groups, fresh := []EvidenceGroup{}, lists.Set(t.Fresh, provenance.Claim.Ref)
	for _, claim := range t.Evidence {
		next := EvidenceGroup{Source: claim.Source().Path, Heading: writing.Where(claim.Passage)}
		if last := len(groups) - 1; last < 0 || groups[last].Source != next.Source || groups[last].Heading != next.Heading {
			groups = append(groups, next)
		}
		group := &groups[len(groups)-1]
		group.Claims = append(group.Claims, EvidenceClaim{claim.ID(), claim.Text(), fresh[claim.Ref()] && len(t.Sections) > 0})
	}
	return groups
}
