package catalog

import (
	"iter"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

const (
	judgementTable ledger.Table = "judgements"      // journal.Judgement's key: 1 if it stands, then the judge
	unsettledTable ledger.Table = "pages unsettled" // page key: Unsettled
)

// Checked is how a written sentence stands with the gate.
type Checked struct {
	// Judge is who decided. It is empty while the sentence waits for a judge, and is shown.
	Judge string
	// Doubt is why it was refused. It is then shown only if a person approves it.
	Doubt string
}

// AddJudgements mirrors verdicts that are in the journal. Of two on one sentence, a refusal holds.
func (c *Catalog) AddJudgements(judgements []journal.Judgement) {
	for _, j := range judgements {
		if earlier, found := c.Judgement(j.Key); found && (!earlier.Stands || j.Stands && earlier.Judge <= j.Judge) {
			continue
		}
		value := append([]byte{0}, j.Judge...)
		if j.Stands {
			value[0] = 1
		}
		c.Tx.Put(judgementTable, []byte(j.Key), value)
	}
}

// Judgement returns the verdict with a key, if there is one.
func (c *Catalog) Judgement(key string) (_ journal.Judgement, found bool) {
	value := c.Tx.Get(judgementTable, []byte(key))
	if len(value) == 0 {
		return journal.Judgement{}, false
	}
	return journal.Judgement{Key: key, Stands: value[0] == 1, Judge: string(value[1:])}, true
}

// Unsettled says what a page's lead or saved answer waits for. Those are anchored
// only as the page is written, so publishing is what finds it out.
type Unsettled uint8

// The bits of Unsettled.
const (
	Unjudged Unsettled = 1 << iota
	Doubted
)

// Unsettled returns what a sentence of this standing leaves its page waiting for.
func (s Checked) Unsettled() Unsettled {
	switch {
	case s.Doubt != "":
		return Doubted
	case s.Judge == "":
		return Unjudged
	}
	return 0
}

// UnsettledPages yields the keys of the pages that wait for something.
func (c *Catalog) UnsettledPages() iter.Seq2[string, Unsettled] {
	return func(yield func(string, Unsettled) bool) {
		for key, value := range c.Tx.From(unsettledTable, nil) {
			if len(value) == 1 && !yield(string(key), Unsettled(value[0])) {
				return
			}
		}
	}
}
