// Package written records the verdicts that judges and people have given on what was written.
//
// It touches only a ledger transaction, calls no model, and imports provenance, directory and journal.
package written

import (
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Verdicts holds what judges and people have said of written text.
type Verdicts struct{ tx *ledger.Tx }

// OpenVerdicts returns the verdicts of a transaction.
func OpenVerdicts(tx *ledger.Tx) *Verdicts { return &Verdicts{tx} }

const (
	judgementTable ledger.Table = "judgements"        // journal.Judgement's key: 1 if it stands, then the judge
	verdictTable   ledger.Table = "verdicts"          // id of a text: Verdict
	appliedTable   ledger.Table = "decisions applied" // appliedKey: Applied

	appliedKey    = "applied"
	decidingCount = "deciding"
)

// Checked is how a written sentence stands with the gate.
type Checked struct {
	// Judge is who decided. It is empty while the sentence waits for a judge, and is shown.
	Judge string
	// Doubt is why it was refused. It is then shown only if a person approves it.
	Doubt string
}

// AddJudgements mirrors verdicts that are in the journal. Of two on one sentence, a refusal holds.
func (st *Verdicts) AddJudgements(judgements []journal.Judgement) {
	for _, j := range judgements {
		if earlier, found := st.Judgement(j.Key); found && (!earlier.Stands || j.Stands && earlier.Judge <= j.Judge) {
			continue
		}
		value := append([]byte{0}, j.Judge...)
		if j.Stands {
			value[0] = 1
		}
		st.tx.Put(judgementTable, []byte(j.Key), value)
	}
}

// Judgement returns the verdict with a key, if there is one.
func (st *Verdicts) Judgement(key string) (_ journal.Judgement, found bool) {
	value := st.tx.Get(judgementTable, []byte(key))
	if len(value) == 0 {
		return journal.Judgement{}, false
	}
	return journal.Judgement{Key: key, Stands: value[0] == 1, Judge: string(value[1:])}, true
}

// Unsettled returns what a sentence of this standing leaves its page waiting for.
func (s Checked) Unsettled() directory.Unsettled {
	switch {
	case s.Doubt != "":
		return directory.Doubted
	case s.Judge == "":
		return directory.Unjudged
	}
	return 0
}

// Verdict is a person's decision on something that a model wrote.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Approved
	Rejected
)

// Get returns the decision on the model-written text with an id.
func (st *Verdicts) Get(id string) Verdict {
	if value := st.tx.Get(verdictTable, []byte(id)); len(value) == 1 {
		return Verdict(value[0])
	}
	return Undecided
}

// All returns every decision on model-written text, by id.
func (st *Verdicts) All() map[string]Verdict {
	all := map[string]Verdict{}
	for id := range st.tx.From(verdictTable, nil) {
		all[string(id)] = st.Get(string(id))
	}
	return all
}

// Set records a decision on a text. The caller owes the pages that show it.
func (st *Verdicts) Set(id string, verdict Verdict) {
	if verdict == Undecided {
		st.tx.Delete(verdictTable, []byte(id))
	} else {
		st.tx.Put(verdictTable, []byte(id), []byte{byte(verdict)})
	}
}

// Shows reports whether a model's text with an id may appear on pages.
func (st *Verdicts) Shows(id string, held bool) bool {
	verdict := st.Get(id)
	return verdict == Approved || verdict == Undecided && !held
}

// Applied returns a hash of the decisions, the glossary and the policy that the ledger reflects, or "".
func (st *Verdicts) Applied() string { return string(st.tx.Get(appliedTable, []byte(appliedKey))) }

// SetApplied sets what Applied returns.
func (st *Verdicts) SetApplied(hash string) {
	st.tx.Put(appliedTable, []byte(appliedKey), []byte(hash))
}

// Deciding reports whether a review has applied decisions to the ledger and has yet to write their pages.
func (st *Verdicts) Deciding() bool { return st.tx.Count(decidingCount) > 0 }

// SetDeciding sets what Deciding reports.
func (st *Verdicts) SetDeciding(deciding bool) { st.tx.SetFlag(decidingCount, deciding) }

// ID names a writer's text together with the claims that it cites.
func ID(text string, cites []string) string {
	return provenance.ClaimID(text + "\x00" + strings.Join(cites, " "))
}
