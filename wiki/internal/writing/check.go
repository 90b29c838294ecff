package writing

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Draft is a statement as a model or an agent offers it.
type Draft struct {
	Text string
	// Sentences are numbers from 1.
	Sentences []int
	Subjects  []journal.Subject
	// Repeats and Contradicts are the ids of claims elsewhere.
	Repeats, Contradicts []string
}

// Outcome is what the gate made of one sentence of a draft.
type Outcome struct {
	// Draft is the index of its draft, and Wording the sentence as first offered.
	Draft   int
	Wording string
	// Reason is why Wording was refused, or empty. Unchecked says that there was nobody to judge it.
	Reason    string
	Unchecked bool
	// Judge is who decided on it.
	Judge string
	// Statement is what is kept. It has no Text if Wording was refused and not repaired.
	journal.Statement
	Cited []provenance.Claim

	offered    Draft
	judgements []journal.Judgement
	// waits says that Wording was paid for, and is kept for a judge to come, as respelled.
	waits     bool
	respelled string
}

// Passed reports whether a wording, first or repaired, passed the gate.
func (o *Outcome) Passed() bool { return o.Text != "" }

// Judge gates each sentence of each draft against the offered claims that it cites.
// If only the second judge fails, there are outcomes beside the error.
func Judge(ctx context.Context, g gate.Gate, offered []provenance.Claim, drafts []Draft) (outcomes []*Outcome, err error) {
	seen := map[string]bool{}
	var cases []gate.Case
	for i, d := range drafts {
		for _, sentence := range gate.Sentences(d.Text) {
			// Small models repeat themselves.
			if key := fmt.Sprint(sentence, d.Sentences); !seen[key] {
				c := gate.Numbered(sentence, d.Sentences, offered)
				c.Nameless = true
				seen[key], outcomes, cases = true, append(outcomes, &Outcome{Draft: i, Wording: sentence, offered: d}), append(cases, c)
			}
		}
	}
	verdicts, err := g.Check(ctx, cases)
	if len(verdicts) < len(cases) {
		return nil, err
	}
	for i, v := range verdicts {
		o := outcomes[i]
		o.Reason, o.Unchecked, o.Judge, o.Cited, o.respelled = v.Reason, v.Unchecked, v.Judge, v.Claims, v.Text
		o.Statement = journal.Statement{Cites: lists.Map(o.Cited, provenance.Claim.ID), Subjects: checkSubjects(o.offered.Subjects, o.Cited), Repeats: o.offered.Repeats, Contradicts: o.offered.Contradicts}
		if v.Stands {
			o.Text, o.judgements = v.Text, gate.Record(gate.Kept(v.Text, o.Cited, true), v.Judge, true)
		}
	}
	if err != nil {
		g.Second = nil
	}
	return outcomes, errors.Join(err, judgeDescriptions(ctx, g, outcomes))
}

// judgeDescriptions keeps those descriptions of subjects that pass the gate.
func judgeDescriptions(ctx context.Context, g gate.Gate, outcomes []*Outcome) error {
	type description struct {
		owner   *Outcome
		subject *journal.Subject
		text    string
	}
	var all []description
	var cases []gate.Case
	for _, o := range outcomes {
		for i := range o.Subjects {
			if s := &o.Subjects[i]; s.Description != "" {
				all, cases = append(all, description{o, s, s.Description}), append(cases, describing(s.Name, s.Description, o.Cited))
				s.Description = ""
			}
		}
	}
	verdicts, err := g.Check(ctx, cases)
	for i, v := range verdicts {
		if d := all[i]; v.Stands {
			d.subject.Description, d.owner.judgements = d.text, append(d.owner.judgements, gate.Record(cases[i], v.Judge, true)...)
		}
	}
	return err
}

var claimID = regexp.MustCompile(`^[0-9a-f]{12}$`)

// IsClaimID reports whether text has the form of a whole claim id.
func IsClaimID(text string) bool { return claimID.MatchString(text) }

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
