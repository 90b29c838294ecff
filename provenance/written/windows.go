package written

import (
	"encoding/hex"
	"iter"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Windows holds the runs of sentences that are given to a writer, and what came of each.
type Windows struct {
	tx       *ledger.Tx
	claims   *provenance.Claims
	verdicts *Verdicts
}

// The ledger mirrors the journal's readings, so that a new source finds them without opening a file.
const (
	windowTable      ledger.Table = "windows"            // first Ref: Window
	windowIDTable    ledger.Table = "windows by id"      // id, first Ref
	unreadTable      ledger.Table = "windows unread"     // first Ref
	readingTable     ledger.Table = "readings"           // window id, time: journal.Reading
	readingPathTable ledger.Table = "readings by source" // SourceTag, window id
	leaseTable       ledger.Table = "leases"             // what is leased: when that ends
)

// Window is a run of a source's sentences that a model reads together.
type Window struct {
	// ID hashes the sentences and nothing else.
	ID          string
	First, Last provenance.Ref
	// Source is its source's ID, and Number its place among that source's windows.
	Source, Number uint32
	Tokens         int
}

// Fields implements row.Record.
func (w *Window) Fields(c *row.Coder) {
	row.String(c, &w.ID)
	w.First.Fields(c)
	w.Last.Fields(c)
	row.Uint(c, &w.Source)
	row.Uint(c, &w.Number)
	row.Uint(c, &w.Tokens)
}

// SourceTag stands for a source's path in what a model wrote.
func SourceTag(path string) string { return hex.EncodeToString(ledger.Hash(path, 8)) }

// Reached returns the first chunk that has not been cut into windows, or 0 if no model was ever used.
func (st *Windows) Reached() uint32 { return uint32(st.tx.Count("windowed")) }

// SetReached records that the chunks before next have been cut into windows.
func (st *Windows) SetReached(next uint32) { st.tx.SetCount("windowed", int(next)) }

// Add records a window as unread.
func (st *Windows) Add(w Window) {
	place := w.First.Key()
	st.tx.Store(windowTable, place, &w)
	st.tx.Put(windowIDTable, append([]byte(w.ID), place...), []byte{})
	st.tx.Put(unreadTable, place, []byte{1})
	st.tx.AddCount("unread", 1)
}

// MarkRead records that a window has been read.
func (st *Windows) MarkRead(w Window) {
	if place := w.First.Key(); st.tx.Get(unreadTable, place) != nil {
		st.tx.Delete(unreadTable, place)
		st.tx.AddCount("unread", -1)
	}
}

func (st *Windows) drop(s *provenance.Source) {
	for _, w := range slices.Collect(st.Of(s)) {
		st.MarkRead(w)
		st.tx.Delete(windowTable, w.First.Key())
		st.tx.Delete(windowIDTable, append([]byte(w.ID), w.First.Key()...))
	}
}

// listed yields the windows whose place ends the keys of some entries, while they start before a chunk.
func (st *Windows) listed(entries iter.Seq2[[]byte, []byte], before uint32) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for key := range entries {
			var w Window
			if !st.tx.Load(windowTable, key[max(0, len(key)-8):], &w) || w.First.Chunk >= before || !yield(w) {
				return
			}
		}
	}
}

// Of yields the windows of a source in order.
func (st *Windows) Of(s *provenance.Source) iter.Seq[Window] {
	return st.From(s, provenance.Ref{Chunk: s.First})
}

// From yields the windows of a source that start at or after a place.
func (st *Windows) From(s *provenance.Source, first provenance.Ref) iter.Seq[Window] {
	return st.listed(st.tx.From(windowTable, first.Key()), s.Last)
}

// Called yields the windows, in any source, that have an id.
func (st *Windows) Called(id string) iter.Seq[Window] {
	return st.listed(st.tx.Scan(windowIDTable, []byte(id)), st.claims.NextChunk())
}

// Unread yields the unread windows that start in the chunks first to last-1.
func (st *Windows) Unread(first, last uint32) iter.Seq[Window] {
	return st.listed(st.tx.From(unreadTable, ledger.Key(first)), last)
}

// UnreadCount counts the unread windows.
func (st *Windows) UnreadCount() int { return st.tx.Count("unread") }

// AddReading mirrors a reading that is in the journal.
func (st *Windows) AddReading(r *journal.Reading) {
	storeEvent(st.tx, readingTable, eventKey(r.Window, r.Stamp), r)
	st.verdicts.AddJudgements(r.Judgements)
	st.tx.Put(readingPathTable, []byte(r.Source+r.Window), []byte{})
}

// Readings returns the readings of a window, oldest first.
func (st *Windows) Readings(window string) (readings []*journal.Reading) {
	for _, data := range st.tx.Scan(readingTable, []byte(window+"\x00")) {
		if r := new(journal.Reading); decodeEvent(st.tx, readingTable, data, r) {
			readings = append(readings, r)
		}
	}
	return readings
}

// ReadAt returns the ids of the windows that were read in any version of the source with a tag.
func (st *Windows) ReadAt(tag string) (ids []string) {
	for key := range st.tx.Scan(readingPathTable, []byte(tag)) {
		ids = append(ids, string(key[len(tag):]))
	}
	return ids
}

// DropReadings forgets the readings of a window.
func (st *Windows) DropReadings(window string) {
	for _, r := range st.Readings(window) {
		st.tx.Delete(readingPathTable, []byte(r.Source+window))
	}
	st.tx.DeletePrefix(readingTable, []byte(window+"\x00"))
}

// Leased reports whether an agent is working on a window or a page.
func (st *Windows) Leased(what string, now time.Time) bool {
	return now.Unix() < int64(ledger.KeyPart(st.tx.Get(leaseTable, []byte(what)), 0))
}

// Lease reserves a window or a page until a time.
func (st *Windows) Lease(what string, until time.Time) {
	st.tx.Put(leaseTable, []byte(what), ledger.Key(uint32(until.Unix())))
}

// Release ends a lease.
func (st *Windows) Release(what string) { st.tx.Delete(leaseTable, []byte(what)) }
