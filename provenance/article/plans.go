package article

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

const (
	planTable     ledger.Table = "plans"           // place: journal.Plan
	planHashTable ledger.Table = "plans by hash"   // the source's hash, NUL, place
	unreadTable   ledger.Table = "passages unread" // chunk
	filedTable    ledger.Table = "filed"           // key, NUL, Ref
	filedAtTable  ledger.Table = "filed at"        // Ref, key
	briefTable    ledger.Table = "briefs"          // key: Brief
	leaseTable    ledger.Table = "article leases"  // what is leased: Lease
)

// Brief is what a plan says of a page that may have yet to be written.
type Brief struct{ Title, Type string }

// AddPlan mirrors a plan that is in the journal. It returns the sources that are to be filed again.
func (st *Store) AddPlan(record journal.Record[journal.Plan]) []*provenance.Source {
	place := pair(record.Event.Path, record.File)
	st.tx.Put(fileTable, []byte(record.File), place)
	st.put(planTable, place, record.Event)
	st.tx.Put(planHashTable, pair(record.Event.Hash, string(place)), []byte{})
	return st.plannedBy(&record.Event)
}

func (st *Store) dropPlan(place []byte) []*provenance.Source {
	plan := decode[journal.Plan](st, planTable, st.tx.Get(planTable, place))
	st.tx.Delete(planTable, place)
	st.tx.Delete(planHashTable, pair(plan.Hash, string(place)))
	return st.plannedBy(plan)
}

func (st *Store) plannedBy(plan *journal.Plan) []*provenance.Source {
	sources := slices.Collect(st.Sources.Holding(plan.Hash))
	if s := st.Sources.At(st.PathOf(plan.Path, plan.Hash)); s != nil && !slices.Contains(sources, s) {
		sources = append(sources, s)
	}
	return slices.DeleteFunc(sources, func(s *provenance.Source) bool { return s.First >= st.Reached() })
}

// Readable reports whether a chunk is for a writer to read. Apparatus, tests and long tables of data stay as quotes.
func (st *Store) Readable(s *provenance.Source, id uint32) bool {
	const shortTable = 8 // chunks
	return !st.Claims.Chunk(id).Minor && (s.Format != chunk.Table || s.Last-s.First <= shortTable)
}

// File works out, from the plans for all of a source's versions, which of its passages are unread and which pages its claims are evidence for.
// A chapter that has been read is evidence for its own page. A copy of a source that has been read is read too, and filed nowhere.
func (st *Store) File(s *provenance.Source) {
	st.unfile(s)
	read, copied, pages := map[string]bool{}, map[string]bool{}, map[string][]*journal.Planned{}
	for _, path := range st.pathsOf(s.Path) {
		for _, data := range st.tx.Scan(planTable, pair(path, "")) {
			plan := decode[journal.Plan](st, planTable, data)
			if st.PathOf(plan.Path, plan.Hash) != s.Path {
				continue
			}
			for _, id := range plan.Read {
				read[id] = true
			}
			for i, planned := range plan.Pages {
				if kind, at, rest := splitKey(planned.Page); at == plan.Path {
					plan.Pages[i].Page = kind + s.Path + rest
				}
				for _, id := range planned.Claims {
					pages[id] = append(pages[id], &plan.Pages[i])
				}
			}
		}
	}
	for _, place := range st.after(planHashTable, s.Hash+"\x00") {
		for _, id := range decode[journal.Plan](st, planTable, st.tx.Get(planTable, []byte(place))).Read {
			copied[id] = true
		}
	}
	touched := map[string]bool{}
	for p := range st.Claims.Passages(s) {
		unread, part := false, p.Part()
		for _, claim := range p.Claims() {
			id := claim.ID()
			if unread = unread || !read[id] && !copied[id]; read[id] && part.Up != nil && st.Readable(s, p.ID) {
				st.file(part.PageKey(), claim, touched)
			}
			for _, planned := range pages[id] {
				if !touched[planned.Page] {
					st.put(briefTable, []byte(planned.Page), Brief{planned.Title, planned.Type})
				}
				st.file(planned.Page, claim, touched)
			}
		}
		if unread && st.Readable(s, p.ID) {
			st.tx.Put(unreadTable, ledger.Key(p.ID), []byte{})
			st.tx.AddCount("unread", 1)
		}
	}
}

func (st *Store) file(key string, claim provenance.Claim, touched map[string]bool) {
	if entry := append(pair(key, ""), claim.Ref().Key()...); st.tx.Get(filedTable, entry) == nil {
		st.tx.Put(filedTable, entry, []byte{1})
		st.tx.Put(filedAtTable, append(claim.Ref().Key(), key...), []byte{})
		if !touched[key] {
			touched[key] = true
			st.Stale(key)
		}
	}
}

// fileAbove makes what a chapter's summary cites the evidence for the summary of the part above it.
func (st *Store) fileAbove(a *Article) {
	if part := st.Sources.Part(a.Key); part != nil && part.Up != nil {
		touched := map[string]bool{}
		for _, claim := range st.everCited(a) {
			st.file(part.Up.PageKey(), claim, touched)
		}
	}
}

func (st *Store) unfile(s *provenance.Source) {
	var entries []ledger.Entry
	keys := map[string]bool{}
	for entry := range st.tx.From(filedAtTable, ledger.Key(s.First)) {
		if ledger.KeyPart(entry, 0) >= s.Last {
			break
		}
		key := string(entry[8:])
		entries = append(entries, ledger.Entry{Table: filedAtTable, Key: slices.Clone(entry)}, ledger.Entry{Table: filedTable, Key: append(pair(key, ""), entry[:8]...)})
		keys[key] = true
	}
	for id := range st.Unread(s.First, s.Last) {
		entries = append(entries, ledger.Entry{Table: unreadTable, Key: ledger.Key(id)})
	}
	st.tx.DeleteAll(entries)
	st.tx.AddCount("unread", -len(slices.DeleteFunc(entries, func(e ledger.Entry) bool { return e.Table != unreadTable })))
	var stale []string
	for key := range keys {
		stale = append(stale, key)
	}
	st.Stale(stale...)
}

// Unread yields those of the chunks first to last-1 that no plan covers.
func (st *Store) Unread(first, last uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for key := range st.tx.From(unreadTable, ledger.Key(first)) {
			if id := ledger.KeyPart(key, 0); id >= last || !yield(id) {
				return
			}
		}
	}
}

// UnreadCount counts the unread chunks of the sources that have arrived.
func (st *Store) UnreadCount() int { return st.tx.Count("unread") }

// Brief returns what a page was planned as, which is zero if it was not.
func (st *Store) Brief(key string) Brief {
	if data := st.tx.Get(briefTable, []byte(key)); data != nil {
		return *decode[Brief](st, briefTable, data)
	}
	return Brief{}
}

// FiledAt returns the keys of the pages that a chunk is evidence for, with repeats.
func (st *Store) FiledAt(id uint32) (keys []string) {
	for _, rest := range st.after(filedAtTable, string(ledger.Key(id))) {
		keys = append(keys, rest[4:])
	}
	return keys
}

func (st *Store) filed(key string) (claims []provenance.Claim) {
	for _, own := range st.Names.Keys(key) {
		for _, ref := range st.after(filedTable, own+"\x00") {
			if claim, ok := st.Claims.Get(provenance.RefAt([]byte(ref), 0)); ok {
				claims = append(claims, claim)
			}
		}
	}
	return gate.InOrder(claims)
}

// Evidence returns, in order, the claims that were filed for a page or that its article has ever cited.
func (st *Store) Evidence(key string) []provenance.Claim {
	return gate.InOrder(append(st.filed(key), st.everCited(st.Latest(key))...))
}

// Seen is how a revision records that its writer was shown a claim. A file's name is no part of it.
func Seen(claim provenance.Claim) string {
	under := claim.Passage.Headings()
	if !claim.Source().Untitled {
		under = append(under, claim.Source().Title)
	}
	return provenance.ClaimID(claim.ID() + strings.Join(under, " "))[:10]
}

// Fresh returns, in order, the claims filed for a page that no writer of it has been shown.
func (st *Store) Fresh(key string) []provenance.Claim {
	a, seen := st.Latest(key), map[string]bool{}
	for _, r := range a.revisions {
		for _, mark := range r.Read {
			seen[mark] = true
		}
	}
	for _, claim := range Cited(a.Sections...) {
		seen[Seen(claim)] = true
	}
	return slices.DeleteFunc(st.filed(key), func(claim provenance.Claim) bool { return seen[Seen(claim)] })
}

func (st *Store) due(key string) bool {
	a := st.Latest(key)
	return len(st.Fresh(key)) > 0 || slices.ContainsFunc(a.Sections, func(s Section) bool { return s.Withdrawn > 0 }) && len(st.Evidence(key)) > 0
}

// Due returns the keys of the pages that have fresh evidence, or a section that has lost a sentence.
func (st *Store) Due() []string { return st.after(dueTable, "") }

// IsDue reports whether Due has a key.
func (st *Store) IsDue(key string) bool {
	found, _ := st.tx.Seek(dueTable, []byte(key))
	return string(found) == key
}

// Lease is an agent's hold on a page or a passage.
type Lease struct {
	Until time.Time
	// Seen marks the evidence that it was given for a page.
	Seen []string
}

// Lease returns the last lease on something, which is zero if it has been released.
func (st *Store) Lease(what string) Lease {
	if data := st.tx.Get(leaseTable, []byte(what)); data != nil {
		return *decode[Lease](st, leaseTable, data)
	}
	return Lease{}
}

// SetLease records a lease.
func (st *Store) SetLease(what string, lease Lease) { st.put(leaseTable, []byte(what), lease) }

// Release ends a lease.
func (st *Store) Release(what string) { st.tx.Delete(leaseTable, []byte(what)) }
