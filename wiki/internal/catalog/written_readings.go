package catalog

import (
	"encoding/hex"
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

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
	First, Last Ref
	// Source is its source's ID, and Number its place among that source's windows.
	Source, Number uint32
	Tokens         int
}

// Fields implements row.Record.
func (w *Window) Fields(c *row.Coder) {
	row.String(c, &w.ID)
	codeWrittenRef(c, &w.First)
	codeWrittenRef(c, &w.Last)
	row.Uint(c, &w.Source)
	row.Uint(c, &w.Number)
	row.Uint(c, &w.Tokens)
}

// SourceTag stands for a source's path in what a model wrote.
func SourceTag(path string) string { return hex.EncodeToString(digest(path, 8)) }

// Windowed returns the first chunk that has not been cut into windows, or 0 if no model was ever used.
func (c *Catalog) Windowed() uint32 { return uint32(c.Tx.Count("windowed")) }

// SetWindowed records that the chunks before next have been cut into windows.
func (c *Catalog) SetWindowed(next uint32) { c.Tx.SetCount("windowed", int(next)) }

// AddWindow records a window as unread.
func (c *Catalog) AddWindow(w Window) {
	place := placeOf(w.First)
	c.Tx.Store(windowTable, place, &w)
	c.Tx.Put(windowIDTable, append([]byte(w.ID), place...), []byte{})
	c.Tx.Put(unreadTable, place, []byte{1})
	c.Tx.AddCount("unread", 1)
}

// MarkRead records that a window has been read.
func (c *Catalog) MarkRead(w Window) {
	if place := placeOf(w.First); c.Tx.Get(unreadTable, place) != nil {
		c.Tx.Delete(unreadTable, place)
		c.Tx.AddCount("unread", -1)
	}
}

func (c *Catalog) dropWindows(s *Source) {
	for _, w := range slices.Collect(c.Windows(s)) {
		c.MarkRead(w)
		c.Tx.Delete(windowTable, placeOf(w.First))
		c.Tx.Delete(windowIDTable, append([]byte(w.ID), placeOf(w.First)...))
	}
}

// windowsListed yields the windows whose place ends the keys of some entries, while they start before a chunk.
func (c *Catalog) windowsListed(entries iter.Seq2[[]byte, []byte], before uint32) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for key := range entries {
			var w Window
			if !c.Tx.Load(windowTable, key[max(0, len(key)-8):], &w) || w.First.Chunk >= before || !yield(w) {
				return
			}
		}
	}
}

// Windows yields the windows of a source in order.
func (c *Catalog) Windows(s *Source) iter.Seq[Window] { return c.WindowsFrom(s, Ref{Chunk: s.First}) }

// WindowsFrom yields the windows of a source that start at or after a place.
func (c *Catalog) WindowsFrom(s *Source, first Ref) iter.Seq[Window] {
	return c.windowsListed(c.Tx.From(windowTable, placeOf(first)), s.Last)
}

// WindowsCalled yields the windows, in any source, that have an id.
func (c *Catalog) WindowsCalled(id string) iter.Seq[Window] {
	return c.windowsListed(c.Tx.Scan(windowIDTable, []byte(id)), c.Index.Next())
}

// Unread yields the unread windows that start in the chunks first to last-1.
func (c *Catalog) Unread(first, last uint32) iter.Seq[Window] {
	return c.windowsListed(c.Tx.From(unreadTable, ledger.Key(first)), last)
}

// UnreadCount counts the unread windows.
func (c *Catalog) UnreadCount() int { return c.Tx.Count("unread") }

// eventKey orders the journal's events about one subject by time.
func eventKey(subject string, stamp journal.Stamp) []byte {
	micros := uint64(stamp.Time.UnixMicro())
	return append([]byte(subject+"\x00"), ledger.Key(uint32(micros>>32), uint32(micros))...)
}

func (c *Catalog) storeEvent(table ledger.Table, key []byte, event any) {
	data, err := json.Marshal(event)
	c.Tx.Fail(err)
	c.Tx.Put(table, key, data)
}

func (c *Catalog) decodeEvent(table ledger.Table, data []byte, event any) bool {
	err := json.Unmarshal(data, event)
	if err != nil {
		c.Tx.Damaged("%v in %s", err, table)
	}
	return err == nil
}

// AddReading mirrors a reading that is in the journal.
func (c *Catalog) AddReading(r *journal.Reading) {
	c.storeEvent(readingTable, eventKey(r.Window, r.Stamp), r)
	c.AddJudgements(r.Judgements)
	c.Tx.Put(readingPathTable, []byte(r.Source+r.Window), []byte{})
}

// Readings returns the readings of a window, oldest first.
func (c *Catalog) Readings(window string) (readings []*journal.Reading) {
	for _, data := range c.Tx.Scan(readingTable, []byte(window+"\x00")) {
		if r := new(journal.Reading); c.decodeEvent(readingTable, data, r) {
			readings = append(readings, r)
		}
	}
	return readings
}

// WindowsReadAt returns the ids of the windows that were read in any version of the source with a tag.
func (c *Catalog) WindowsReadAt(tag string) (ids []string) {
	for key := range c.Tx.Scan(readingPathTable, []byte(tag)) {
		ids = append(ids, string(key[len(tag):]))
	}
	return ids
}

// DropReadings forgets the readings of a window.
func (c *Catalog) DropReadings(window string) {
	for _, r := range c.Readings(window) {
		c.Tx.Delete(readingPathTable, []byte(r.Source+window))
	}
	c.Tx.DeletePrefix(readingTable, []byte(window+"\x00"))
}

// Leased reports whether an agent is working on a window or a page.
func (c *Catalog) Leased(what string, now time.Time) bool {
	return now.Unix() < int64(ledger.KeyPart(c.Tx.Get(leaseTable, []byte(what)), 0))
}

// Lease reserves a window or a page until a time.
func (c *Catalog) Lease(what string, until time.Time) {
	c.Tx.Put(leaseTable, []byte(what), ledger.Key(uint32(until.Unix())))
}

// Release ends a lease.
func (c *Catalog) Release(what string) { c.Tx.Delete(leaseTable, []byte(what)) }
