package writing

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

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
		Model: r.Client.Endpoint().Model, Context: r.Context, Warn: func(message string) { r.Notice("%s", message) },
		Call: func(ctx context.Context, request llm.Request, into any) error {
			if _, err := r.ask(ctx, request, account, into); !smallerMayWork(err) { // an unreadable reply is no opinion
				return err
			}
			return nil
		},
	})
	return r.gates[account]
}

// judge gates drafts. If the model cannot be asked, the judge's verdicts hold. Where there is none
// of those either it fails, so that the text is read again once the model is back.
func (r *Run) judge(ctx context.Context, offered []provenance.Claim, drafts []Draft, account *llm.Usage) ([]*Outcome, error) {
	outcomes, err := Judge(ctx, r.GateFor(account), offered, drafts)
	if len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o *Outcome) bool { return o.Unchecked }) {
		return outcomes, nil
	}
	return outcomes, err
}

// repair asks once for new wordings of the refused outcomes, as many as fit in
// room tokens. What was paid for is kept whatever becomes of this call.
func (r *Run) repair(ctx context.Context, offered []provenance.Claim, outcomes []*Outcome, room int, account *llm.Usage) {
	refused := slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool {
		return o.Passed() || o.Unchecked || len(o.Cited) == 0 || o.Wording == "" || slices.ContainsFunc(o.offered.Sentences, func(n int) bool { return n < 1 || n > len(offered) })
	})
	for ; len(refused) > 0; refused = refused[:len(refused)-1] {
		request := repairRequest(refused)
		if promptTokens(request)+request.MaxTokens > min(room, r.Context*9/10) {
			continue
		}
		var answer reply
		_, _ = r.ask(ctx, request, account, &answer)
		drafts := make([]Draft, len(refused))
		for i, s := range answer.Statements {
			if n := append(numbersIn(s.Number), i+1)[0]; n >= 1 && n <= len(refused) && drafts[n-1].Text == "" {
				drafts[n-1] = refused[n-1].offered
				drafts[n-1].Text = s.text()
			}
		}
		seconds, _ := r.judge(ctx, offered, drafts, account)
		for _, second := range seconds {
			if o := refused[second.Draft]; second.Passed() && !o.Passed() {
				o.Statement, o.Cited, o.judgements = second.Statement, second.Cited, second.judgements
			}
		}
		return
	}
}

// settle gates drafts and has those that are refused repaired. Before each step it
// asks whether the work is still wanted, or withdrawn text would be sent again.
func (r *Run) settle(ctx context.Context, offered []provenance.Claim, drafts []Draft, wanted func(*catalog.Catalog) bool, room int, account *llm.Usage) ([]*Outcome, error) {
	if still, err := catalog.Get(r.Ledger, wanted); !still {
		return nil, err
	}
	outcomes, err := r.judge(ctx, offered, drafts, account)
	for _, o := range outcomes {
		o.waits = o.Unchecked
	}
	if still, _ := catalog.Get(r.Ledger, wanted); still && err == nil {
		r.repair(ctx, offered, outcomes, room, account)
	}
	return outcomes, err
}
