package wiki

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/browse"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/modelwork"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
	"github.com/ibid-wiki/ibid/wiki/internal/writing"
)

const (
	mostDrafts     = 200
	longestAuthor  = 80  // bytes
	guidanceTokens = 800 // of SCHEMA.md, for an agent
)

// WindowOptions says where an agent wants to read. Source is a prefix, as in Scope.
type WindowOptions struct{ Source string }

// Window is a run of a source's sentences, for an agent to read in the model's place.
type Window struct {
	ID        string             `json:"id"`
	Source    string             `json:"source"`
	Sentences []NumberedSentence `json:"sentences"`
	// Pages and Claims are what the wiki already holds near these sentences.
	Pages    []PageInfo   `json:"pages"`
	Claims   []KnownClaim `json:"claims"`
	Guidance string       `json:"guidance"`
	// Left counts the workspace's other unread windows. One Window may join several.
	Left int `json:"left"`
	// Expires is when another agent may be given the same sentences.
	Expires time.Time `json:"expires"`
}

// NumberedSentence is a source's sentence that a Draft can cite.
type NumberedSentence struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Heading is given where it changes.
	Heading string `json:"heading,omitempty"`
}

// KnownClaim is a sentence elsewhere that a Draft may contradict.
type KnownClaim struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Source string `json:"source"`
}

// Draft is a sentence offered for the wiki.
type Draft struct {
	Text string `json:"text"`
	// Sentences are the numbers of those that bear it out.
	Sentences []int `json:"sentences"`
	// Subjects name the pages that it belongs on. A name that the cited sentences do not use is ignored.
	Subjects []string `json:"subjects,omitempty"`
	// Contradicts holds the ids of claims that disagree with it.
	Contradicts []string `json:"contradicts,omitempty"`
}

// Submission says what became of some drafts. Each sentence of a draft is judged alone.
type Submission struct {
	// Accepted holds the sentences that passed, with their figures in the source's spelling.
	Accepted []string       `json:"accepted"`
	Refused  []RefusedDraft `json:"refused"`
	// Held says that they wait for approval.
	Held bool `json:"held"`
	// Pages are the paths written.
	Pages []string `json:"pages"`
	// Usage is what it cost to have a named model judge them too.
	Usage Usage `json:"usage,omitzero"`
}

// LeadTask is a page and the quotes to write its lead from.
type LeadTask struct {
	Page      PageInfo           `json:"page"`
	Sentences []NumberedSentence `json:"sentences"`
	Guidance  string             `json:"guidance"`
	// Left counts the other pages that need a lead. It is 0 when the page was asked for by name.
	Left int `json:"left"`
}

func numberSentences(claims []provenance.Claim) []NumberedSentence {
	list, last := []NumberedSentence{}, ""
	for i, claim := range claims {
		sentence := NumberedSentence{Number: i + 1, Text: claim.Text()}
		if label := writing.Label(claim); label != last {
			sentence.Heading, last = label, label
		}
		list = append(list, sentence)
	}
	return list
}

func (w *Workspace) agentGuidance(claims []provenance.Claim) (string, error) {
	g, err := modelwork.Guidance(w.folder)
	return strings.TrimSpace(writing.Rules + "\n" + g.For(claims, guidanceTokens)), err
}

// edit runs do as the writer, once every source has its windows and every page is planned.
func (w *Workspace) edit(ctx context.Context, do func(*derive.Writer, writing.Store) error) error {
	return upkeep.Write(ctx, w.folder, "edit", func(writer *derive.Writer) error {
		store := derive.WrittenStore(w.folder)
		if err := store.Restore(ctx); err != nil {
			return err
		}
		if err := writer.Publish(ctx); err != nil {
			return err
		}
		return do(writer, store)
	})
}

// NextWindow returns unread sentences and leases them for ten minutes, so that
// agents in any process get different ones. It returns nil when none is free.
func (w *Workspace) NextWindow(ctx context.Context, options WindowOptions) (window *Window, err error) {
	err = w.edit(ctx, func(_ *derive.Writer, store writing.Store) error {
		scope, err := modelwork.Scope(w.folder, options.Source, "")
		if err != nil {
			return err
		}
		now := time.Now()
		task, left, err := store.NextTask(scope, now)
		if task == nil || err != nil {
			return err
		}
		window = &Window{
			ID: task.ID(), Source: task.Claims[0].Source().Path, Sentences: numberSentences(task.Claims),
			Pages: lists.Map(task.Pages, describePage), Left: left, Expires: now.Add(writing.LeaseTime).Truncate(time.Second),
			Claims: lists.Map(task.Known, func(claim provenance.Claim) KnownClaim {
				return KnownClaim{ID: claim.ID(), Text: claim.Text(), Source: claim.Source().Path}
			}),
		}
		window.Guidance, err = w.agentGuidance(task.Claims)
		return err
	})
	return window, err
}

// SubmitClaims gates drafts about a window and files those that pass, as a
// model's would be. The window then counts as read, even with no drafts.
// Calling it again adds to what was filed, which is how a refusal is repaired.
func (w *Workspace) SubmitClaims(ctx context.Context, windowID, author string, drafts []Draft) (*Submission, error) {
	return w.submit(ctx, author, drafts, func() (*assignment, error) {
		task, err := catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) *writing.Task { return writing.FindTask(c, windowID) })
		if err != nil {
			return nil, err
		}
		if task == nil {
			return nil, files.NotFound("there is no window %q, or its source has changed; fetch the next one", windowID)
		}
		return &assignment{task.Claims, task.Claims[0].Source().Path, func(store writing.Store, by journal.Writing, outcomes []*writing.Outcome) error {
			return store.SaveReading(task, by, outcomes)
		}}, nil
	})
}

// NextLead returns the quotes for a page's lead. With no page it leases the
// weightiest one whose main claims have changed, and returns nil when none is free.
func (w *Workspace) NextLead(ctx context.Context, page string) (next *LeadTask, err error) {
	var task *writing.LeadTask
	left := 0
	if page != "" {
		task, err = w.leadTask(page)
	} else {
		err = w.edit(ctx, func(_ *derive.Writer, store writing.Store) error {
			task, left, err = store.NextLead(ctx, time.Now())
			return err
		})
	}
	if task == nil || err != nil {
		return nil, err
	}
	next = &LeadTask{Page: describePage(task.Page), Sentences: numberSentences(task.Claims), Left: left}
	next.Guidance, err = w.agentGuidance(task.Claims)
	return next, err
}

func (w *Workspace) leadTask(name string) (task *writing.LeadTask, err error) {
	err = w.folder.View(func(c *catalog.Catalog) error {
		p, err := browse.FindPage(w.folder, c, name)
		if err != nil {
			return err
		}
		if task = writing.NewLeadTask(c, p); p.Type == "answer" || len(task.Claims) == 0 {
			return files.Invalid("%s has no claims to write a lead from; choose another page", p.Path())
		}
		return nil
	})
	return task, err
}

// SubmitLead gates drafts against the sentences that NextLead gives for a page.
// Those that pass, if any do, become its lead in place of the last one.
func (w *Workspace) SubmitLead(ctx context.Context, page, author string, drafts []Draft) (*Submission, error) {
	const mostSentences = 12
	if len(drafts) == 0 || len(drafts) > mostSentences {
		return nil, files.Invalid("a lead has 1 to %d sentences, not %d", mostSentences, len(drafts))
	}
	return w.submit(ctx, author, drafts, func() (*assignment, error) {
		task, err := w.leadTask(page)
		if err != nil {
			return nil, err
		}
		return &assignment{task.Claims, "the lead of " + task.Page.Path(), func(store writing.Store, by journal.Writing, outcomes []*writing.Outcome) (err error) {
			if slices.ContainsFunc(outcomes, (*writing.Outcome).Passed) {
				_, err = store.SaveLead(task, by, outcomes)
			}
			return err
		}}, nil
	})
}

func draftForGate(d Draft) writing.Draft {
	subjects := lists.Map(d.Subjects, func(name string) journal.Subject { return journal.Subject{Name: name} })
	return writing.Draft{Text: d.Text, Sentences: d.Sentences, Subjects: subjects, Contradicts: lists.Filter(d.Contradicts, writing.IsClaimID)}
}

// assignment is what an agent's drafts are written from.
type assignment struct {
	claims []provenance.Claim
	about  string
	save   func(writing.Store, journal.Writing, []*writing.Outcome) error
}

// submit checks a submission, judges it, then keeps, publishes and logs it. No other
// writer waits for the judges, so it finds the assignment before them and again after.
func (w *Workspace) submit(ctx context.Context, author string, drafts []Draft, find func() (*assignment, error)) (*Submission, error) {
	author, err := authorName(author)
	if err != nil {
		return nil, err
	}
	if len(drafts) > mostDrafts {
		return nil, files.Invalid("there are %d drafts; submit at most %d at a time", len(drafts), mostDrafts)
	}
	result := &Submission{Accepted: []string{}, Refused: []RefusedDraft{}, Held: w.folder.Settings.Review.Hold}
	var given *assignment
	if err := w.edit(ctx, func(*derive.Writer, writing.Store) (err error) {
		given, err = find()
		return err
	}); err != nil {
		return nil, err
	}
	g, err := w.models.FullGate(ctx, (*llm.Usage)(&result.Usage))
	if err != nil {
		return nil, err
	}
	outcomes, err := writing.Judge(ctx, g, given.claims, lists.Map(drafts, draftForGate))
	if err != nil {
		return nil, err
	}
	err = w.edit(ctx, func(writer *derive.Writer, store writing.Store) error {
		now, err := find()
		if err != nil {
			return err
		}
		if !slices.EqualFunc(given.claims, now.claims, func(a, b provenance.Claim) bool { return a.Ref() == b.Ref() && a.ID() == b.ID() }) {
			return files.NotFound("the sentences for %s changed while the drafts were judged; fetch them again", given.about)
		}
		if err := now.save(store, journal.Writing{Author: author, Held: result.Held}, outcomes); err != nil {
			return err
		}
		for _, o := range outcomes {
			if refusal := describeRefusal(writing.Refusal{Outcome: o}); o.Passed() {
				result.Accepted = append(result.Accepted, o.Text)
			} else {
				refusal.Draft = o.Draft + 1
				result.Refused = append(result.Refused, refusal)
			}
		}
		if err := writer.Publish(ctx); err != nil {
			return err
		}
		result.Pages = writer.Written()
		return writer.Log("submit", author, fmt.Sprintf("%s: %s accepted, %d refused", now.about, display.Count(len(result.Accepted), "sentence"), len(result.Refused)))
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}
