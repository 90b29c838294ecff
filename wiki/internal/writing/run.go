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
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

const (
	// failuresInARow ends a run: by then the model, and not one text, is at fault.
	failuresInARow = 5
	// halvings bounds the calls spent on one page.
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
	Limits   llm.Limits
	// Budget is in tokens. 0 is no limit.
	Budget int
	// AsWriter runs do as the workspace's writer. A run is that only while it stores
	// something, so the sources may change whenever it waits for the model.
	AsWriter func(do func() error) error
	// HoldsLate reports whether what is written from the sources that have come since planning began must wait for approval.
	HoldsLate func() bool

	Tally

	// horizon is the first chunk of those sources. They are not planned, as whoever brought them may have asked for no model, or for a budget.
	horizon uint32

	mutex    sync.Mutex               // guards Tally and what follows
	reserved int                      // tokens, by the calls in flight
	settled  sync.Cond                // signalled when one of them ends
	failures int                      // in a row
	gates    map[*llm.Usage]gate.Gate // by the account that pays their second judge
	tooLong  int                      // the least room for evidence that the server has refused, or 0
}

// Tally is what a run has done.
type Tally struct {
	Cost
	// Read, Failed and Unread count passages. PagesFailed are among the PagesLeft.
	Read, Failed, Unread   int
	PagesFailed, PagesLeft int
	// Accepted counts the first wordings that passed, and Refused holds the others, repaired or not.
	Accepted int
	Refused  []Refusal
	Edits    []*Edit
	Warnings []string
	// OutOfBudget says that the budget ended the run.
	OutOfBudget bool
	// Pages are the paths written, and Stopped is the error that ended the run. Its caller sets both.
	Pages   []string
	Stopped error
}

// Refusal is a refused wording, and the edit that had it.
type Refusal struct {
	article.Refusal
	Of *Edit
}

// Cost is what a run spends on planning and on writing.
type Cost struct{ Reading, Writing llm.Usage }

// Total is the whole cost.
func (c Cost) Total() llm.Usage {
	c.Reading.Add(c.Writing)
	return c.Reading
}

// Repaired counts the refusals whose second wording passed.
func (t *Tally) Repaired() int {
	return len(lists.Filter(t.Refused, func(r Refusal) bool { return r.Repaired != "" }))
}

// Written returns the last edit that changed each page, by title.
func (t *Tally) Written() (edits []*Edit) {
	seen := map[string]bool{}
	for _, e := range slices.Backward(t.Edits) {
		if len(e.Revised)+len(e.Removed) > 0 && !seen[e.Key] {
			edits, seen[e.Key] = append(edits, e), true
		}
	}
	slices.SortFunc(edits, func(a, b *Edit) int { return cmp.Compare(a.Title, b.Title) })
	return edits
}

// room is what the model is given, less what its server has turned out not to take.
func (r *Run) room() (room Room) {
	r.locked(func() {
		if room = RoomIn(r.Limits); r.tooLong > 0 {
			room.Evidence = r.tooLong / 2
		}
	})
	return room
}

// smaller calls try with the run's room, and with half as much while less text may help.
func (r *Run) smaller(try func(Room) error) error {
	room := r.room()
	err := try(room)
	for i := 0; i < halvings && smallerMayWork(err); i++ {
		r.noteTooLong(err, room)
		room = room.halved()
		room.Brief = i == halvings-1
		err = try(room)
	}
	return err
}

func (r *Run) noteTooLong(err error, room Room) {
	if errors.Is(err, llm.ErrPromptTooLong) {
		r.locked(func() { r.tooLong = max(room.Evidence, leastRoom) })
	}
}

// leastRoom holds two passages.
const leastRoom = 600

func (r *Run) locked(do func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	do()
}

// ask makes one request, as far as it cannot overrun the budget, and adds its cost to account.
func (r *Run) ask(ctx context.Context, request llm.Request, account *llm.Usage, into any) error {
	prompt := promptTokens(request)
	request.MaxTokens = max(min(request.MaxTokens, r.Limits.Context*19/20-prompt), 200)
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
	return err
}

func smallerMayWork(err error) bool { return !errors.Is(err, llm.ErrFatal) && llm.TrySmaller(err) }

// failed deals with an error from the model. It returns nil if the run can go on with other text.
func (r *Run) failed(what string, err error, counter *int, n int) error {
	if errors.Is(err, llm.ErrFatal) || !llm.TrySmaller(err) && !errors.Is(err, llm.ErrUnavailable) {
		return err
	}
	var failures int
	r.locked(func() {
		*counter += n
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

// GateFor returns the gate with the run's model as second judge, within the budget and at the cost of an account.
func (r *Run) GateFor(account *llm.Usage) gate.Gate {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if g, made := r.gates[account]; made {
		return g
	}
	if r.gates == nil {
		r.gates = map[*llm.Usage]gate.Gate{}
	}
	r.gates[account] = r.Gate.With(&gate.Chat{
		Model: r.Client.Endpoint().Model, Context: r.Limits.Context, Warn: func(message string) { r.Notice("%s", message) },
		Call: func(ctx context.Context, request llm.Request, into any) error {
			if err := r.ask(ctx, request, account, into); !smallerMayWork(err) { // an unreadable reply is no opinion
				return err
			}
			return nil
		},
	})
	return r.gates[account]
}
