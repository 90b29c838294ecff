package article

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// Store holds the articles of one transaction. A change only marks articles as stale; Refresh then brings what is derived from them up to date.
type Store struct {
	tx *ledger.Tx
	*provenance.Records
	disputes *dispute.Store
	verdicts *written.Verdicts
	articles map[string]*Article
}

// Open returns the articles that were written from some records.
func Open(tx *ledger.Tx, of *provenance.Records, disputes *dispute.Store) *Store {
	return &Store{tx, of, disputes, written.OpenVerdicts(tx), map[string]*Article{}}
}

// The ledger mirrors the journal. An event's place is its subject, NUL and its file.
const (
	fileTable     ledger.Table = "article files"    // file: place
	revisionTable ledger.Table = "revisions"        // place: journal.Revision
	pathTable     ledger.Table = "articles by path" // a path that it cites, NUL, key
	staleTable    ledger.Table = "articles stale"   // key
)

// These are derived from each article as it stands.
const (
	entryTable   ledger.Table = "article entries"  // key: its entries in the other tables
	citingTable  ledger.Table = "articles citing"  // chunk, key
	linkTable    ledger.Table = "articles linking" // the key linked to, NUL, key
	idTable      ledger.Table = "articles by id"   // id of a sentence or a revision, NUL, key
	shownTable   ledger.Table = "articles shown"   // key
	waitingTable ledger.Table = "articles waiting" // key
	dueTable     ledger.Table = "articles due"     // key
)

func pair(first, second string) []byte { return []byte(first + "\x00" + second) }

func (st *Store) put(table ledger.Table, key []byte, value any) {
	data, err := json.Marshal(value)
	st.tx.Fail(err)
	st.tx.Put(table, key, data)
}

func decode[T any](st *Store, table ledger.Table, data []byte) *T {
	value := new(T)
	if err := json.Unmarshal(data, value); err != nil {
		st.tx.Damaged("%v in %s", err, table)
	}
	return value
}

// after returns what follows a prefix in each key of a table that has it.
func (st *Store) after(table ledger.Table, prefix string) (rests []string) {
	for key := range st.tx.From(table, []byte(prefix)) {
		rest, ok := strings.CutPrefix(string(key), prefix)
		if !ok {
			break
		}
		rests = append(rests, rest)
	}
	return rests
}

// Any reports whether anything was ever written.
func (st *Store) Any() bool { return st.tx.Count("revisions") > 0 }

// Files returns the journal's files that are mirrored.
func (st *Store) Files() []string { return st.after(fileTable, "") }

// AddRevision mirrors a revision that is in the journal.
func (st *Store) AddRevision(record journal.Record[journal.Revision]) {
	r, place := record.Event, pair(record.Event.Page, record.File)
	if st.tx.Get(fileTable, []byte(record.File)) != nil {
		return
	}
	st.tx.Put(fileTable, []byte(record.File), place)
	st.put(revisionTable, place, r)
	st.tx.AddCount("revisions", 1)
	st.verdicts.AddJudgements(r.Judgements)
	st.tx.PutAll(pathEntries(&r))
	st.Stale(st.keyOf(&r))
}

// Anchors returns all that a revision cites.
func Anchors(r *journal.Revision) (anchors []journal.Anchor) {
	for s := range Sentences(r.Sections...) {
		anchors = append(anchors, s.Cites...)
	}
	for _, sides := range r.Disagreements {
		anchors = append(anchors, sides[:]...)
	}
	return anchors
}

func pathEntries(r *journal.Revision) (entries []ledger.Entry) {
	for _, anchor := range Anchors(r) {
		entries = append(entries, ledger.Entry{Table: pathTable, Key: pair(anchor.Path, r.Page), Value: []byte{}})
	}
	return entries
}

// DropFile forgets an event that has left the journal. It returns the sources that are to be filed again.
func (st *Store) DropFile(file string) []*provenance.Source {
	place := slices.Clone(st.tx.Get(fileTable, []byte(file)))
	if st.tx.Delete(fileTable, []byte(file)); place == nil {
		return nil
	}
	data := st.tx.Get(revisionTable, place)
	if data == nil {
		return st.dropPlan(place)
	}
	r := decode[journal.Revision](st, revisionTable, data)
	st.tx.Delete(revisionTable, place)
	st.tx.AddCount("revisions", -1)
	st.tx.DeleteAll(pathEntries(r))
	for _, other := range st.scanRevisions(r.Page) {
		st.tx.PutAll(pathEntries(other.Revision))
	}
	st.Stale(st.keyOf(r))
	return nil
}

// Drop forgets what is derived from a source that is about to be removed.
func (st *Store) Drop(s *provenance.Source) {
	if s.First < st.Reached() {
		st.unfile(s)
		st.Stale(st.CitingIn(s.First, s.Last)...)
	}
}

// Stale records that some pages' articles may have changed, and owes those pages.
func (st *Store) Stale(keys ...string) {
	for _, key := range keys {
		st.tx.Put(staleTable, []byte(key), []byte{})
	}
	st.Owed.Add(keys)
	clear(st.articles)
}

// Refresh works out again up to so many stale articles' entries, and reports whether any are left.
func (st *Store) Refresh(most int) (more bool) {
	for ; most > 0; most-- {
		key, _ := st.tx.Seek(staleTable, []byte{0})
		if key == nil {
			return false
		}
		name := string(key)
		st.tx.Delete(staleTable, []byte(name))
		st.refresh(name)
	}
	return st.IsStale()
}

// IsStale reports whether Refresh has anything to do.
func (st *Store) IsStale() bool {
	key, _ := st.tx.Seek(staleTable, []byte{0})
	return key != nil
}

func entryRecord(entries *[]ledger.Entry) row.Func {
	return func(c *row.Coder) {
		row.List(c, entries, func(e *ledger.Entry) {
			key := string(e.Key)
			row.String(c, &e.Table)
			row.String(c, &key)
			e.Key = []byte(key)
		})
	}
}

func (st *Store) refresh(key string) {
	var entries []ledger.Entry
	if st.tx.Load(entryTable, []byte(key), entryRecord(&entries)) {
		st.tx.DeleteAll(entries)
		st.tx.Delete(entryTable, []byte(key))
	}
	if filed, _ := st.tx.Seek(filedTable, pair(key, "")); !strings.HasPrefix(string(filed), key+"\x00") {
		st.tx.Delete(briefTable, []byte(key))
	}
	if into := st.Names.Canonical(key); into != key {
		st.Stale(into)
		return
	}
	a := st.Get(key)
	if entries = st.entries(key, a); len(entries) > 0 {
		st.tx.PutAll(entries)
		st.tx.Store(entryTable, []byte(key), entryRecord(&entries))
	}
	if a == nil {
		return
	}
	st.fileAbove(a)
	for _, r := range a.revisions {
		for _, sides := range r.Disagreements {
			if claims := st.resolve(sides[:]); len(claims) == 2 {
				st.disputes.Flag(claims[0], claims[1], r.Author)
			}
		}
	}
}

func (st *Store) entries(key string, a *Article) (entries []ledger.Entry) {
	add := func(table ledger.Table, key []byte) {
		entries = append(entries, ledger.Entry{Table: table, Key: key, Value: []byte{}})
	}
	if st.due(key) {
		add(dueTable, []byte(key))
	}
	if a == nil {
		return entries
	}
	chunks := map[uint32]bool{}
	for _, claim := range st.everCited(a) {
		if !chunks[claim.Passage.ID] {
			chunks[claim.Passage.ID] = true
			add(citingTable, append(ledger.Key(claim.Passage.ID), key...))
		}
	}
	for s := range Sentences(a.Sections...) {
		if s.Wording != "" {
			add(idTable, pair(s.ID(), key))
		}
	}
	for _, r := range a.revisions {
		if r.Held || r.Item != "" {
			add(idTable, pair(r.ID, key))
		}
	}
	for _, target := range a.links() {
		add(linkTable, pair(target, key))
	}
	if len(a.Waiting) > 0 {
		add(waitingTable, []byte(key))
	}
	if a.Shows() {
		add(shownTable, []byte(key))
		entries = append(entries, index(a)...)
	}
	return entries
}

// Citing returns the keys of the articles that cite a chunk, or once did.
func (st *Store) Citing(chunk uint32) []string { return st.CitingIn(chunk, chunk+1) }

// CitingIn is Citing for the chunks first to last-1, with repeats.
func (st *Store) CitingIn(first, last uint32) (keys []string) {
	for key := range st.tx.From(citingTable, ledger.Key(first)) {
		if ledger.KeyPart(key, 0) >= last {
			break
		}
		keys = append(keys, string(key[4:]))
	}
	return keys
}

// Linking returns the keys of the articles that link to a page, which need not exist.
func (st *Store) Linking(key string) (keys []string) {
	for _, own := range st.Names.Keys(key) {
		keys = append(keys, st.after(linkTable, own+"\x00")...)
	}
	return keys
}

// Holding returns the keys of the articles with a sentence or a held revision whose id starts with prefix.
func (st *Store) Holding(prefix string) (keys []string) {
	for _, rest := range st.after(idTable, prefix) {
		_, key, _ := strings.Cut(rest, "\x00")
		keys = append(keys, key)
	}
	return slices.Compact(keys)
}

// Keys returns the keys of the articles that have anything to show.
func (st *Store) Keys() []string { return st.after(shownTable, "") }

// Waiting yields the articles with a revision that waits for approval.
func (st *Store) Waiting() iter.Seq[*Article] {
	return func(yield func(*Article) bool) {
		for _, key := range st.after(waitingTable, "") {
			if a := st.Get(key); a != nil && !yield(a) {
				return
			}
		}
	}
}

// Waits reports whether Waiting has the article with a key.
func (st *Store) Waits(key string) bool {
	found, _ := st.tx.Seek(waitingTable, []byte(key))
	return string(found) == key
}

// Has reports whether a page has been planned or written.
func (st *Store) Has(key string) bool {
	found, _ := st.tx.Seek(revisionTable, pair(key, ""))
	return st.tx.Get(briefTable, []byte(key)) != nil || strings.HasPrefix(string(found), key+"\x00")
}

// Some returns the keys of up to so many articles, and as many planned pages, that belong to no one source.
func (st *Store) Some(most int) (keys []string) {
	for _, table := range []ledger.Table{shownTable, briefTable} {
		n := 0
		for key := range st.tx.From(table, nil) {
			if _, path, _ := splitKey(string(key)); path == "" {
				if keys, n = append(keys, string(key)), n+1; n == most {
					break
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}
