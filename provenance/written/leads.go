package written

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Leads holds the paragraphs that were written to open pages, and which pages are due one.
type Leads struct {
	tx       *ledger.Tx
	names    *provenance.Names
	owed     *provenance.Owed
	written  *Statements
	verdicts *Verdicts
}

// The ledger mirrors the journal's leads. A lead's place is its page's key, NUL and its time.
const (
	leadTable       ledger.Table = "leads"           // place: journal.Lead
	leadBasisTable  ledger.Table = "leads by basis"  // basis, time: place
	leadSourceTable ledger.Table = "leads by source" // SourceTag, place: place
	leadHeldTable   ledger.Table = "leads held"      // place: place
	leadIDTable     ledger.Table = "leads by id"     // id, place: place
	leadOwedTable   ledger.Table = "leads owed"      // the key of a page whose main claims may have changed
)

// LeadID is what a verdict on a lead is recorded under.
func LeadID(lead *journal.Lead) string {
	text, cites := "lead", []string{}
	for _, s := range lead.Sentences {
		text, cites = text+" "+s.Text, append(cites, s.Cites...)
	}
	return ID(text, cites)
}

func leadLookups(lead *journal.Lead) []ledger.Entry {
	place := eventKey(lead.Page, lead.Stamp)
	entries := []ledger.Entry{
		{Table: leadBasisTable, Key: eventKey(lead.Basis, lead.Stamp), Value: place},
		{Table: leadIDTable, Key: append([]byte(LeadID(lead)), place...), Value: place},
	}
	for _, tag := range lead.Sources {
		entries = append(entries, ledger.Entry{Table: leadSourceTable, Key: append([]byte(tag), place...), Value: place})
	}
	if lead.Held && len(lead.Sentences) > 0 {
		entries = append(entries, ledger.Entry{Table: leadHeldTable, Key: place, Value: place})
	}
	return entries
}

// Add mirrors a lead that is in the journal.
func (st *Leads) Add(lead *journal.Lead) {
	storeEvent(st.tx, leadTable, eventKey(lead.Page, lead.Stamp), lead)
	st.verdicts.AddJudgements(lead.Judgements)
	st.tx.PutAll(leadLookups(lead))
}

// Drop forgets a lead and owes its page.
func (st *Leads) Drop(lead *journal.Lead) {
	st.tx.Delete(leadTable, eventKey(lead.Page, lead.Stamp))
	st.tx.DeleteAll(leadLookups(lead))
	st.owed.Add([]string{lead.Page})
}

// Any reports whether any lead was ever written.
func (st *Leads) Any() bool {
	key, _ := st.tx.Seek(leadTable, []byte{0})
	return key != nil
}

// listed returns the leads that a table lists under prefix, last first.
func (st *Leads) listed(table ledger.Table, prefix string) (leads []*journal.Lead) {
	for _, data := range st.tx.Scan(table, []byte(prefix)) {
		if table != leadTable {
			data = st.tx.Get(leadTable, data)
		}
		if lead := new(journal.Lead); decodeEvent(st.tx, table, data, lead) {
			leads = append(leads, lead)
		}
	}
	slices.Reverse(leads)
	return leads
}

// Of returns the leads written for a page, newest first.
func (st *Leads) Of(key string) []*journal.Lead { return st.listed(leadTable, key+"\x00") }

// On returns the leads written from one basis, for a page of any key, newest first.
func (st *Leads) On(basis string) []*journal.Lead {
	return st.listed(leadBasisTable, basis+"\x00")
}

// From returns the leads written from any version of the source with a tag.
func (st *Leads) From(tag string) []*journal.Lead { return st.listed(leadSourceTable, tag) }

// ByID returns the leads whose LeadID starts with prefix.
func (st *Leads) ByID(prefix string) []*journal.Lead { return st.listed(leadIDTable, prefix) }

// Held returns the leads that were written to need approval, decided or not.
func (st *Leads) Held() []*journal.Lead { return st.listed(leadHeldTable, "") }

// Owe records that the main claims of the pages with these keys may have changed.
func (st *Leads) Owe(keys []string) {
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if key != "" {
			st.tx.Put(leadOwedTable, []byte(key), []byte{})
		}
	}
}

// Owed returns the keys given to Owe and not since settled. After a
// decision it adds the pages that merges and approvals may have changed.
func (st *Leads) Owed() (keys []string) {
	for key := range st.tx.From(leadOwedTable, nil) {
		keys = append(keys, string(key))
	}
	if st.tx.Count("leads applied") == st.decisionsMark() {
		return keys
	}
	keys = append(keys, st.names.MergedInto()...)
	for s := range st.written.Held() {
		for _, about := range s.Subjects {
			if about.Title != "" && st.verdicts.Get(s.ID) == Approved {
				keys = append(keys, about.Key)
			}
		}
	}
	return keys
}

func (st *Leads) decisionsMark() int {
	return int(ledger.KeyPart(ledger.Hash(st.verdicts.Applied(), 4), 0) >> 1)
}

// SettleAll records that no lead is owed.
func (st *Leads) SettleAll() {
	st.tx.Drop(leadOwedTable)
	st.tx.SetCount("leads applied", st.decisionsMark())
}

// Settle records that a page's lead is up to date, or that it needs none.
func (st *Leads) Settle(key string) { st.tx.Delete(leadOwedTable, []byte(key)) }
