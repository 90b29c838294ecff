package writing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

const (
	// A page gets a lead once it has two sources or this many claims.
	claimsForLead = 5
	// leadTokens bounds the quotes that a lead is written from.
	leadTokens   = 1400
	pagesPerView = 64
)

// LeadTask is a page and the quotes that its lead is to be written from.
type LeadTask struct {
	Page   *directory.Page
	Claims []provenance.Claim
	// Current is the lead that the page shows now, as plain text.
	Current string

	basis page.Basis
}

// NewLeadTask returns the task for a page, whether or not it is due. Tables and listings are not turned into prose.
func NewLeadTask(c *catalog.Catalog, p *directory.Page) *LeadTask {
	shown, _ := page.LeadsOf(c, p)
	t := &LeadTask{Page: p, Current: shown.Text(), basis: page.BasisOf(c, p)}
	room := leadTokens
	for _, claim := range t.basis.Claims {
		if size := sentenceTokens(claim); size <= min(room, windowTokens) && claim.Kind != chunk.Row && claim.Kind != chunk.Verbatim {
			t.Claims, room = append(t.Claims, claim), room-size
		}
	}
	return t
}

func (t *LeadTask) sourceTags() (tags []string) {
	for _, claim := range t.basis.Claims {
		tags = append(tags, written.SourceTag(claim.Source().Path))
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func (t *LeadTask) wanted() bool {
	return t.Page.Type != "answer" && len(t.Claims) > 0 &&
		(len(t.basis.Claims) >= claimsForLead || len(t.sourceTags()) > 1) && !t.onlyListings()
}

// current reports whether the page's lead would still be written from the same quotes of the same sources.
func (t *LeadTask) current(c *catalog.Catalog) bool {
	p := c.Pages.Get(t.Page.Key)
	if p == nil {
		return false
	}
	now := &LeadTask{basis: page.BasisOf(c, p)}
	return now.basis.Hash == t.basis.Hash && slices.Equal(now.sourceTags(), t.sourceTags())
}

// onlyListings reports whether the page has nothing but signatures to write from.
func (t *LeadTask) onlyListings() bool {
	return !slices.ContainsFunc(t.Claims, func(claim provenance.Claim) bool { return claim.Kind == chunk.Prose || claim.Kind == chunk.Comment })
}

// SaveLead journals the sentences that passed as the page's lead, and returns it as plain text.
func (s Store) SaveLead(t *LeadTask, by journal.Writing, outcomes []*Outcome) (string, error) {
	lead := &journal.Lead{Writing: by}
	for _, o := range outcomes {
		if o.Passed() && !slices.ContainsFunc(lead.Sentences, func(s journal.Statement) bool { return s.Text == o.Text }) {
			lead.Sentences = append(lead.Sentences, journal.Statement{Text: o.Text, Cites: o.Cites})
			lead.Judgements = append(lead.Judgements, o.judgements...)
		}
	}
	return (&page.Lead{Lead: lead}).Text(), s.saveLead(t, lead)
}

func (s Store) saveLead(t *LeadTask, lead *journal.Lead) error {
	lead.Page, lead.Basis, lead.Sources = t.Page.Key, t.basis.Hash, t.sourceTags()
	batch := s.Journal.Root.Batch()
	journal.Leads.Add(&batch, lead.Page, lead)
	if err := batch.Commit(); err != nil {
		return err
	}
	return s.fileLead(lead)
}

func (s Store) fileLead(lead *journal.Lead) error {
	return s.update(func(c *catalog.Catalog) {
		c.Leads.Add(lead)
		c.Leads.Settle(lead.Page)
		c.Windows.Release(leadLease + lead.Page)
		c.Owed.Add([]string{lead.Page})
	})
}

// dueLead is a page whose lead is to be written.
type dueLead struct {
	key            string
	weight, tokens int
}

// leadSurvey sorts the pages whose main claims may have changed.
type leadSurvey struct {
	due []dueLead
	// moved pairs a page with a lead that was written from the same claims under another key.
	moved map[*LeadTask]*journal.Lead
}

// surveyLeads looks at the pages that some keys lead to, as far as they are in a sample.
func (s Store) surveyLeads(ctx context.Context, keys []string, g Guidance, in sample) (*leadSurvey, error) {
	survey, seen := &leadSurvey{moved: map[*LeadTask]*journal.Lead{}}, map[string]bool{}
	for len(keys) > 0 {
		group := keys[:min(len(keys), pagesPerView)]
		keys = keys[len(group):]
		err := catalog.View(s.Ledger, func(c *catalog.Catalog) error {
			for _, key := range group {
				if !seen[key] {
					seen[key], keys = true, append(keys, page.Dependents(c, key)...)
					if in.has(key) {
						survey.add(c, key, g)
					}
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(survey.due, func(a, b dueLead) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.key, b.key)) })
	return survey, nil
}

func (v *leadSurvey) add(c *catalog.Catalog, key string, g Guidance) {
	p := c.Pages.Get(key)
	if p == nil {
		return
	}
	t := NewLeadTask(c, p)
	switch same := c.Leads.On(t.basis.Hash); {
	case !t.wanted(), slices.ContainsFunc(same, func(lead *journal.Lead) bool { return lead.Page == key }):
	case len(same) > 0:
		v.moved[t] = same[0]
	default:
		v.due = append(v.due, dueLead{key, p.Weight, promptTokens(leadRequest(t, g))})
	}
}

// dueLeads returns the pages within a scope that need a lead, heaviest first.
// It leaves only those, and the ones outside the scope, recorded as owed.
func (s Store) dueLeads(ctx context.Context, scope Scope, g Guidance) ([]dueLead, error) {
	owed, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) []string { return c.Leads.Owed() })
	if err != nil || len(owed) == 0 {
		return nil, err
	}
	survey, err := s.surveyLeads(ctx, owed, g, everything)
	if err != nil {
		return nil, err
	}
	for _, t := range slices.SortedFunc(maps.Keys(survey.moved), func(a, b *LeadTask) int { return cmp.Compare(a.Page.Key, b.Page.Key) }) {
		if err := s.saveLead(t, survey.moved[t]); err != nil {
			return nil, err
		}
	}
	err = s.update(func(c *catalog.Catalog) {
		c.Leads.SettleAll()
		c.Leads.Owe(lists.Map(survey.due, func(due dueLead) string { return due.key }))
	})
	if err != nil {
		return nil, err
	}
	return catalog.Get(s.Ledger, func(c *catalog.Catalog) []dueLead { return scope.leads(c, survey.due) })
}

// unwrittenLead returns the task for a due page, or nil if the journal holds its
// lead already, which a crash or a merge kept from the ledger.
func (s Store) unwrittenLead(key string) (*LeadTask, error) {
	t, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) *LeadTask {
		if p := c.Pages.Get(key); p != nil {
			return NewLeadTask(c, p)
		}
		return nil
	})
	if t == nil {
		return nil, err
	}
	records, err := journal.Leads.About(s.Journal, key)
	for _, record := range slices.Backward(records) {
		if record.Event.Basis == t.basis.Hash {
			return nil, s.fileLead(&record.Event)
		}
	}
	return t, err
}

// NextLead leases the heaviest page that needs a lead, and says how many others do. It returns nil if none is free.
func (s Store) NextLead(ctx context.Context, now time.Time) (t *LeadTask, left int, err error) {
	due, err := s.dueLeads(ctx, Scope{}, Guidance{})
	for _, next := range due {
		leased, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) bool { return c.Windows.Leased(leadLease+next.key, now) })
		if err == nil && !leased {
			t, err = s.unwrittenLead(next.key)
		}
		if err != nil {
			return nil, 0, err
		}
		if t != nil {
			return t, len(due) - 1, s.update(func(c *catalog.Catalog) { c.Windows.Lease(leadLease+next.key, now.Add(LeaseTime)) })
		}
	}
	return nil, 0, err
}
