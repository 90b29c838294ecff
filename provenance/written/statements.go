package written

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
)

// Statements holds the statements that were written from windows.
type Statements struct {
	tx     *ledger.Tx
	claims *provenance.Claims
}

// A statement's place is the Ref of its first citation, then its id.
const (
	writtenTable     ledger.Table = "written"          // place: Statement
	writtenIDTable   ledger.Table = "written by id"    // id, place
	writtenPageTable ledger.Table = "written by page"  // page key, NUL, order: place
	heldTable        ledger.Table = "written held"     // place
	unjudgedTable    ledger.Table = "written unjudged" // place
	flagTable        ledger.Table = "written flags"    // id of a claim that it contradicts, place

	writtenIDLength = 12
)

// Statement is a statement by a model, anchored to the sentences of one source.
type Statement struct {
	// ID hashes Text and the cited sentences. Verdicts are recorded under it.
	ID string
	// Text is empty where the cited sentences stand in for a refused wording.
	Text, Author string
	Cites        []provenance.Ref
	Subjects     []Subject
	// Repeats and Contradicts are the ids of claims elsewhere.
	Repeats, Contradicts []string
	// Held text needs approval. Changed text lost a sentence to an edit and
	// cites the nearest match; it is on no page.
	Held, Changed bool
	// Checked is how Text stands. It is Held if it is in doubt.
	Checked
	// Unjudged says that Text or a description waits for a judge, and Copied
	// that it was written from another source with the same sentences.
	Unjudged, Copied bool
	// Waits says that it was journalled with no verdict, and is on no page until it has one.
	Waits bool

	// order ranks it on its pages, the same way whatever the order of ingest.
	order string
}

// Hidden reports whether the statement is on no page, whatever a person decides.
func (s *Statement) Hidden() bool { return s.Changed || s.Waits && s.Judge == "" }

// Void reports whether it failed the gate and was never this source's to show, so that there is nothing to review.
func (s *Statement) Void() bool { return s.Doubt != "" && (s.Copied || s.Waits) }

// Subject is a subject that a statement is filed under.
type Subject struct {
	Key, Title, Kind, Description string
	Aliases                       []string
}

// Fields implements row.Record.
func (s *Statement) Fields(c *row.Coder) {
	for _, field := range []*string{&s.ID, &s.Text, &s.Author, &s.Judge, &s.Doubt, &s.order} {
		row.String(c, field)
	}
	row.List(c, &s.Cites, func(ref *provenance.Ref) { ref.Fields(c) })
	row.List(c, &s.Subjects, func(about *Subject) {
		for _, field := range []*string{&about.Key, &about.Title, &about.Kind, &about.Description} {
			row.String(c, field)
		}
		c.Strings(&about.Aliases)
	})
	c.Strings(&s.Repeats)
	c.Strings(&s.Contradicts)
	c.Flags(&s.Held, &s.Changed, &s.Unjudged, &s.Copied, &s.Waits)
}

// ID names a model's text together with the claims that it cites.
func ID(text string, cites []string) string {
	return provenance.ClaimID(text + "\x00" + strings.Join(cites, " "))
}

func (s *Statement) place() []byte { return append(s.Cites[0].Key(), s.ID...) }

func (s *Statement) lookups() []ledger.Entry {
	place := s.place()
	entries := []ledger.Entry{{Table: writtenIDTable, Key: append([]byte(s.ID), place...), Value: []byte{}}}
	if s.Changed {
		return entries
	}
	for _, about := range s.Subjects {
		entries = append(entries, ledger.Entry{Table: writtenPageTable, Key: slices.Concat([]byte(about.Key+"\x00"+s.order), place), Value: place})
	}
	for _, id := range s.Contradicts {
		entries = append(entries, ledger.Entry{Table: flagTable, Key: append([]byte(id), place...), Value: []byte{}})
	}
	if s.Unjudged {
		entries = append(entries, ledger.Entry{Table: unjudgedTable, Key: place, Value: []byte{}})
	}
	if s.Held && !s.Hidden() {
		entries = append(entries, ledger.Entry{Table: heldTable, Key: place, Value: []byte{}})
	}
	return entries
}

// PageKeys returns the keys of the pages that may show a statement.
func (st *Statements) PageKeys(s *Statement) (keys []string) {
	for _, about := range s.Subjects {
		keys = append(keys, about.Key)
	}
	if p := st.claims.Passage(s.Cites[0].Chunk); p != nil {
		keys = append(keys, p.PageKeys()...)
	}
	return keys
}

// Replace makes statements the only ones whose first citation lies from
// first to last, and returns the keys of the pages that this may change.
func (st *Statements) Replace(first, last provenance.Ref, statements []*Statement) (keys []string) {
	for _, old := range slices.Collect(st.In(first, last)) {
		keys = append(keys, st.Remove(old)...)
	}
	for _, s := range statements {
		keys = append(keys, st.Add(s)...)
	}
	return keys
}

// Remove removes a statement as it was read, and returns the keys of the pages that may have shown it.
func (st *Statements) Remove(s *Statement) (keys []string) {
	st.tx.Delete(writtenTable, s.place())
	st.tx.DeleteAll(s.lookups())
	st.tx.AddCount("written", -1)
	return st.PageKeys(s)
}

// Add files a statement unless it is there, and returns the keys of the pages that this may change.
func (st *Statements) Add(s *Statement) (keys []string) {
	claim, ok := st.claims.Get(s.Cites[0])
	if !ok || st.tx.Get(writtenTable, s.place()) != nil {
		return nil
	}
	var rank uint8
	for _, about := range claim.About {
		rank = max(rank, about.Rank)
	}
	s.order = string(slices.Concat([]byte{^rank}, ledger.Hash(claim.Source().Path, 4), ledger.Key(uint32(claim.Start))))
	st.tx.Store(writtenTable, s.place(), s)
	st.tx.PutAll(s.lookups())
	st.tx.AddCount("written", 1)
	return st.PageKeys(s)
}

// Count counts the statements by models, stand-ins included.
func (st *Statements) Count() int { return st.tx.Count("written") }

func (st *Statements) decode(data []byte) *Statement {
	s := &Statement{}
	if data == nil || !st.tx.Decode(writtenTable, data, s) || len(s.Cites) == 0 {
		st.tx.Damaged("a model's statement is missing or cites nothing")
		return nil
	}
	return s
}

// In yields the statements whose first citation lies from first to last, in order.
func (st *Statements) In(first, last provenance.Ref) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		end := last.Key()
		for place, data := range st.tx.From(writtenTable, first.Key()) {
			if bytes.Compare(place[:min(len(place), len(end))], end) > 0 {
				return
			}
			if s := st.decode(data); s == nil || !yield(s) {
				return
			}
		}
	}
}

// From yields the statements made from a source, in order.
func (st *Statements) From(s *provenance.Source) iter.Seq[*Statement] { return st.In(extent(s)) }

// extent returns places at or around the source's first and last claims.
func extent(s *provenance.Source) (first, last provenance.Ref) {
	return provenance.Ref{Chunk: s.First}, provenance.Ref{Chunk: s.Last - 1, Index: ^uint32(0)}
}

// listed yields the statements that a table lists under prefix. Their
// place is the entry's value or, if it has none, its key after skip bytes.
func (st *Statements) listed(table ledger.Table, prefix string, skip int) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		for key, place := range st.tx.Scan(table, []byte(prefix)) {
			if len(place) == 0 {
				place = key[min(skip, len(key)):]
			}
			if s := st.decode(st.tx.Get(writtenTable, place)); s == nil || !yield(s) {
				return
			}
		}
	}
}

// About yields the statements filed under exactly one key, best first.
func (st *Statements) About(key string) iter.Seq[*Statement] {
	return st.listed(writtenPageTable, key+"\x00", 0)
}

// ByID yields the statements whose id starts with prefix.
func (st *Statements) ByID(prefix string) iter.Seq[*Statement] {
	return st.listed(writtenIDTable, prefix, writtenIDLength)
}

// Against yields the statements that a model said contradict the claim with an id.
func (st *Statements) Against(id string) iter.Seq[*Statement] {
	return st.listed(flagTable, id, len(id))
}

// Held yields the statements that need approval, decided or not.
func (st *Statements) Held() iter.Seq[*Statement] { return st.listed(heldTable, "", 0) }

// Unjudged yields the statements that wait for a judge.
func (st *Statements) Unjudged() iter.Seq[*Statement] { return st.listed(unjudgedTable, "", 0) }
