package catalog

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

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
	return WrittenID(text, cites)
}

func leadLookups(lead *journal.Lead) []lookup {
	place := eventKey(lead.Page, lead.Stamp)
	entries := []lookup{
		{leadBasisTable, eventKey(lead.Basis, lead.Stamp), place},
		{leadIDTable, append([]byte(LeadID(lead)), place...), place},
	}
	for _, tag := range lead.Sources {
		entries = append(entries, lookup{leadSourceTable, append([]byte(tag), place...), place})
	}
	if lead.Held && len(lead.Sentences) > 0 {
		entries = append(entries, lookup{leadHeldTable, place, place})
	}
	return entries
}

// AddLead mirrors a lead that is in the journal.
func (c *Catalog) AddLead(lead *journal.Lead) {
	c.storeEvent(leadTable, eventKey(lead.Page, lead.Stamp), lead)
	c.AddJudgements(lead.Judgements)
	for _, l := range leadLookups(lead) {
		c.Tx.Put(l.table, l.key, l.value)
	}
}

// DropLead forgets a lead and owes its page.
func (c *Catalog) DropLead(lead *journal.Lead) {
	c.Tx.Delete(leadTable, eventKey(lead.Page, lead.Stamp))
	for _, l := range leadLookups(lead) {
		c.Tx.Delete(l.table, l.key)
	}
	c.Owe([]string{lead.Page})
}

// HasLeads reports whether any lead was ever written.
func (c *Catalog) HasLeads() bool {
	key, _ := c.Tx.Seek(leadTable, []byte{0})
	return key != nil
}

// leadsListed returns the leads that a table lists under prefix, last first.
func (c *Catalog) leadsListed(table ledger.Table, prefix string) (leads []*journal.Lead) {
	for _, data := range c.Tx.Scan(table, []byte(prefix)) {
		if table != leadTable {
			data = c.Tx.Get(leadTable, data)
		}
		if lead := new(journal.Lead); c.decodeEvent(table, data, lead) {
			leads = append(leads, lead)
		}
	}
	slices.Reverse(leads)
	return leads
}

// Leads returns the leads written for a page, newest first.
func (c *Catalog) Leads(key string) []*journal.Lead { return c.leadsListed(leadTable, key+"\x00") }

// LeadsOn returns the leads written from one basis, for a page of any key, newest first.
func (c *Catalog) LeadsOn(basis string) []*journal.Lead {
	return c.leadsListed(leadBasisTable, basis+"\x00")
}

// LeadsFrom returns the leads written from any version of the source with a tag.
func (c *Catalog) LeadsFrom(tag string) []*journal.Lead { return c.leadsListed(leadSourceTable, tag) }

// LeadsByID returns the leads whose LeadID starts with prefix.
func (c *Catalog) LeadsByID(prefix string) []*journal.Lead { return c.leadsListed(leadIDTable, prefix) }

// HeldLeads returns the leads that were written to need approval, decided or not.
func (c *Catalog) HeldLeads() []*journal.Lead { return c.leadsListed(leadHeldTable, "") }

// OweLeads records that the main claims of the pages with these keys may have changed.
func (c *Catalog) OweLeads(keys []string) {
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if key != "" {
			c.Tx.Put(leadOwedTable, []byte(key), []byte{})
		}
	}
}

// LeadsOwed returns the keys given to OweLeads and not since settled. After a
// decision it adds the pages that merges and approvals may have changed.
func (c *Catalog) LeadsOwed() (keys []string) {
	for key := range c.Tx.From(leadOwedTable, nil) {
		keys = append(keys, string(key))
	}
	if c.Tx.Count("leads applied") == c.decisionsMark() {
		return keys
	}
	for _, into := range c.Tx.From(mergeTable, nil) {
		keys = append(keys, string(into))
	}
	for s := range c.WrittenHeld() {
		for _, about := range s.Subjects {
			if about.Title != "" && c.Verdict(s.ID) == Approved {
				keys = append(keys, about.Key)
			}
		}
	}
	return keys
}

func (c *Catalog) decisionsMark() int {
	return int(ledger.KeyPart(digest(c.Applied().Fingerprint, 4), 0) >> 1)
}

// SettleLeads records that no lead is owed.
func (c *Catalog) SettleLeads() {
	c.Tx.Drop(leadOwedTable)
	c.Tx.SetCount("leads applied", c.decisionsMark())
}

// SettleLead records that a page's lead is up to date, or that it needs none.
func (c *Catalog) SettleLead(key string) { c.Tx.Delete(leadOwedTable, []byte(key)) }

// SubjectKeys returns the keys of the pages that a source may appear on.
func (c *Catalog) SubjectKeys(s *Source) []string { return pageKeys(s, c.Outline(s)) }
