package writing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

const (
	// Reading may cost this much for each token of a source, and this much for each source.
	costPerToken  = 4
	costPerSource = 1500

	// failuresInARow ends a run: by then the model, and not one text, is at fault.
	failuresInARow = 5
	// halvings bounds the calls spent on one window or lead.
	halvings = 2
)

var errBudget = errors.New("the budget is spent")

// Run is one use of a model on a workspace.
type Run struct {
	Store
	Client *llm.Client
	// Gate has no second judge: the run makes its own model that.
	Gate     gate.Gate
	Guidance Guidance
	Scope    Scope
	By       journal.Writing
	// Context is the model's, and Budget the run's, in tokens. A Budget of 0 is no limit.
	Context, Budget int
	Progress        func(stage, unit string, done, total int)
	Notice          func(format string, args ...any)
	// AsWriter runs do as the workspace's writer. A run is that only while it stores
	// something, so the sources may change whenever it waits for the model.
	AsWriter func(do func() error) error

	Tally

	mutex    sync.Mutex               // guards Tally and what follows
	reserved int                      // tokens, by the calls in flight
	settled  sync.Cond                // signalled when one of them ends
	failures int                      // in a row
	gates    map[*llm.Usage]gate.Gate // by the account that pays their second judge
	tooLong  int                      // the smallest task that the server found too long, or 0
}

// Tally is what a run has done.
type Tally struct {
	Cost
	// Read and Failed count windows, and Accepted the first wordings that passed.
	Read, Failed, LeadsFailed int
	WindowsLeft, LeadsLeft    int
	Accepted                  int
	// Refused holds each first wording that the gate refused, repaired or not.
	Refused []Refusal
	Leads   []ChangedLead
	// OutOfBudget says that the budget ended the run.
	OutOfBudget bool
	// Pages are the paths written, and Stopped is the error that ended the run. Its caller sets both.
	Pages   []string
	Stopped error
}

// Refusal is a refused wording. Page is set for a sentence of a lead.
type Refusal struct {
	*Outcome
	Page string
}

// ChangedLead is a new lead, and what its page said before.
type ChangedLead struct{ Page, Text, Replaces string }

func (r *Run) locked(do func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	do()
}

// packTokens leaves three quarters of a context for instructions, located claims, the reply and a margin.
// Beyond its upper limit, the reply could pass the 4,096 tokens that many models write at most.
func packTokens(context int) int { return min(max(context/4, windowTokens), 3200) }

// ask makes one request, as far as it cannot overrun the budget, and adds its cost to account.
func (r *Run) ask(ctx context.Context, request llm.Request, account *llm.Usage, into any) (spent int, err error) {
	prompt := promptTokens(request)
	request.MaxTokens = max(min(request.MaxTokens, r.Context*19/20-prompt), 2*statementTokens)
	held := 0 // this request's part of r.reserved
	request.Afford = func(tokens int) (err error) {
		most := prompt + tokens
		fits := func() bool {
			return r.Budget == 0 || r.Total().Tokens()+r.reserved-held+most <= r.Budget
		}
		r.locked(func() {
			if r.settled.L == nil {
				r.settled.L = &r.mutex
			}
			// The calls in flight may cost less than they could. Only a request that
			// holds nothing waits for them, so that no two wait for each other.
			for !fits() && held == 0 && r.reserved > 0 {
				r.settled.Wait()
			}
			if !fits() {
				err = errBudget
				return
			}
			r.reserved, held = r.reserved-held+most, most
		})
		return err
	}
	usage, err := r.Client.JSON(ctx, request, into)
	r.locked(func() {
		r.reserved -= held
		account.Add(usage)
		r.settled.Broadcast()
	})
	return usage.Tokens(), err
}

func smallerMayWork(err error) bool { return !errors.Is(err, llm.ErrFatal) && llm.TrySmaller(err) }

func (r *Run) count(outcomes []*Outcome, page string) {
	for _, o := range outcomes {
		if o.Reason == "" {
			r.Accepted++
		} else {
			r.Refused = append(r.Refused, Refusal{o, page})
		}
	}
	r.failures = 0
}

// failed deals with an error from the model. It returns nil if the run can go on with other text.
func (r *Run) failed(what string, err error, counter *int) error {
	if errors.Is(err, llm.ErrFatal) || !llm.TrySmaller(err) && !errors.Is(err, llm.ErrUnavailable) {
		return err
	}
	var failures int
	r.locked(func() {
		*counter++
		r.failures++
		failures = r.failures
	})
	if failures >= failuresInARow {
		return modelError{fmt.Errorf("stopped after %d failures in a row: %w", failures, err)}
	}
	r.Notice("%s is left for a later `ibid compile`: %v", what, err)
	return nil
}

type modelError struct{ error }

func (e modelError) Unwrap() error { return e.error }

// ModelAtFault reports whether a run ended because of the model or its server, and not the workspace.
func ModelAtFault(err error) bool {
	return errors.Is(err, llm.ErrFatal) || errors.As(err, new(modelError))
}

// each does n jobs, as many at once as the client allows. After an error it
// starts no more, but lets those that are being paid for finish.
func (r *Run) each(ctx context.Context, n int, do func(i int) error) error {
	group, starting := errgroup.WithContext(ctx)
	group.SetLimit(r.Client.Parallel())
	for i := 0; i < n && starting.Err() == nil; i++ {
		group.Go(func() error {
			if starting.Err() != nil {
				return nil
			}
			return do(i)
		})
	}
	return cmp.Or(r.NoteBudget(group.Wait()), ctx.Err())
}

// NoteBudget returns an error, unless it is only that the budget is spent, which it notes.
func (r *Run) NoteBudget(err error) error {
	if errors.Is(err, errBudget) {
		r.locked(func() { r.OutOfBudget = true })
		return nil
	}
	return err
}

// ReadWindows has the model read the unread windows in scope.
func (r *Run) ReadWindows(ctx context.Context) error {
	unread := func(c *catalog.Catalog) []written.Window { return slices.Collect(r.Scope.unread(c)) }
	var windows []written.Window
	var all []Pack
	var ids []string
	err := r.AsWriter(func() (err error) {
		if windows, err = catalog.Get(r.Ledger, unread); err != nil {
			return err
		}
		var found []*journal.Reading
		if windows, found, err = r.unjournalled(windows); err == nil && len(found) > 0 {
			err = r.fileReadings(found)
		}
		if all = packs(windows, packTokens(r.Context)); err != nil {
			return err
		}
		return catalog.Inspect(r.Ledger, func(c *catalog.Catalog) {
			ids = lists.Map(all, func(pack Pack) string { return taskID(c.Sources.Get(pack[0].Source), pack) })
		})
	})
	if r.WindowsLeft = 0; err != nil || len(windows) == 0 {
		return err
	}
	before := r.Read
	r.Progress("compiling", "windows", 0, len(windows))
	err = r.each(ctx, len(all), func(i int) error {
		t, err := catalog.Get(r.Ledger, func(c *catalog.Catalog) *Task { return FindTask(c, ids[i]) })
		if t == nil || err != nil {
			return err
		}
		// A source's allowance is shared by its first call and its last, which may be short.
		extra := 0
		for _, neighbour := range []int{i - 1, i + 1} {
			if neighbour < 0 || neighbour == len(all) || all[neighbour][0].Source != all[i][0].Source {
				extra += costPerSource / 2
			}
		}
		err = r.readPack(ctx, t, extra, 0)
		r.locked(func() { r.Progress("compiling", "windows", r.Read-before+r.Failed, len(windows)) })
		return err
	})
	left, unlisted := catalog.Get(r.Ledger, unread)
	r.WindowsLeft = len(left)
	return errors.Join(err, unlisted)
}

// readPack reads and saves a task's windows, fewer at a time if need be.
func (r *Run) readPack(ctx context.Context, t *Task, extra, replyTokens int) error {
	if wanted, err := catalog.Get(r.Ledger, t.wanted); !wanted {
		return err
	}
	outcomes, replyTokens, err := r.read(ctx, t, extra, replyTokens, halvings)
	if smallerMayWork(err) && len(t.Pack) > 1 {
		for _, half := range t.halves() {
			if err := r.readPack(ctx, half, 0, replyTokens); err != nil {
				return err
			}
		}
		return nil
	}
	if err != nil {
		first := t.Claims[0]
		return r.failed(fmt.Sprintf("%s from line %d", first.Source().Path, first.Line), err, &r.Failed)
	}
	return r.AsWriter(func() error {
		if wanted, err := catalog.Get(r.Ledger, t.wanted); !wanted {
			return err
		}
		if err := r.SaveReading(t, r.By, outcomes); err != nil {
			return err
		}
		r.locked(func() {
			r.Read += len(t.Pack)
			r.count(outcomes, "")
		})
		return nil
	})
}

// read gets a task's statements, gated and repaired. A single window is halved
// if need be. It also returns the room that a smaller task should give the reply.
func (r *Run) read(ctx context.Context, t *Task, extra, replyTokens, halvingsLeft int) ([]*Outcome, int, error) {
	request, known := readRequest(t, r.Guidance)
	request.MaxTokens = max(request.MaxTokens, replyTokens)
	var answer reply
	var spent int
	var err error
	r.locked(func() {
		if r.tooLong > 0 && t.tokens() >= r.tooLong && len(t.Pack) > 1 {
			err = llm.ErrPromptTooLong
		}
	})
	if err == nil {
		spent, err = r.ask(ctx, request, &r.Reading, &answer)
	}
	if err == nil {
		outcomes, err := r.settle(ctx, t.Claims, answer.drafts(known, 2*t.mostStatements()), t.wanted, costPerToken*t.sourceTokens()+extra-spent, &r.Reading)
		return outcomes, 0, err
	}
	if replyTokens = 0; errors.Is(err, llm.ErrCutOff) {
		replyTokens = request.MaxTokens
	} else if errors.Is(err, llm.ErrPromptTooLong) {
		r.locked(func() {
			if r.tooLong == 0 || t.tokens() < r.tooLong {
				r.tooLong = t.tokens()
			}
		})
	}
	if !smallerMayWork(err) || len(t.Pack) > 1 || len(t.Claims) == 1 || halvingsLeft == 0 {
		return nil, replyTokens, err
	}
	var all []*Outcome
	for _, half := range t.halves() {
		outcomes, _, err := r.read(ctx, half, 0, replyTokens, halvingsLeft-1)
		if err != nil {
			return nil, 0, err
		}
		all = append(all, outcomes...)
	}
	return all, 0, nil
}

// WriteLeads has the model write the lead of each page in scope whose main claims changed.
func (r *Run) WriteLeads(ctx context.Context) error {
	var due []dueLead
	err := r.AsWriter(func() (err error) {
		due, err = r.dueLeads(ctx, r.Scope, r.Guidance)
		return err
	})
	if r.LeadsLeft = len(due); err != nil || r.OutOfBudget {
		return err
	}
	return r.each(ctx, len(due), func(i int) error {
		r.locked(func() { r.Progress("writing", "leads", len(due)-r.LeadsLeft+r.LeadsFailed, len(due)) })
		var t *LeadTask
		err := r.AsWriter(func() (err error) {
			t, err = r.unwrittenLead(due[i].key)
			return err
		})
		if err != nil {
			return err
		}
		if t == nil || !t.wanted() {
			r.locked(func() { r.LeadsLeft-- })
			return nil
		}
		return r.writeLead(ctx, t)
	})
}

func (r *Run) writeLead(ctx context.Context, t *LeadTask) error {
	var answer reply
	_, err := r.ask(ctx, leadRequest(t, r.Guidance), &r.Leading, &answer)
	for i := 0; i < halvings && smallerMayWork(err) && len(t.Claims) > 1; i++ {
		t.Claims = t.Claims[:len(t.Claims)/2]
		_, err = r.ask(ctx, leadRequest(t, r.Guidance), &r.Leading, &answer)
	}
	var outcomes []*Outcome
	if err == nil {
		outcomes, err = r.settle(ctx, t.Claims, answer.drafts(nil, 2*leadSentences), t.current, r.Context, &r.Leading)
	}
	if err != nil {
		return r.failed("the lead of "+t.Page.Path(), err, &r.LeadsFailed)
	}
	return r.AsWriter(func() error {
		if current, err := catalog.Get(r.Ledger, t.current); !current {
			return err
		}
		text, err := r.SaveLead(t, r.By, outcomes)
		if err != nil {
			return err
		}
		r.locked(func() {
			r.LeadsLeft--
			if r.count(outcomes, t.Page.Path()); text != "" && text != t.Current {
				r.Leads = append(r.Leads, ChangedLead{t.Page.Path(), text, t.Current})
			}
		})
		return nil
	})
}

// Cost is what a run spends on reading windows and on writing leads.
type Cost struct{ Reading, Leading llm.Usage }

// Total is the whole cost.
func (c Cost) Total() llm.Usage {
	c.Reading.Add(c.Leading)
	return c.Reading
}

// Repaired counts the refusals whose second wording passed.
func (t *Tally) Repaired() int { return len(lists.Filter(t.Refused, Refusal.Passed)) }
