package catalog

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
)

// A statement's place is the Ref of its first citation, then its id.
const (
	writtenTable     ledger.Table = "written"          // place: Written
	writtenIDTable   ledger.Table = "written by id"    // id, place
	writtenPageTable ledger.Table = "written by page"  // page key, NUL, order: place
	heldTable        ledger.Table = "written held"     // place
	unjudgedTable    ledger.Table = "written unjudged" // place
	flagTable        ledger.Table = "written flags"    // id of a claim that it contradicts, place

	writtenIDLength = 12
)

// Written is a statement by a model, anchored to the sentences of one source.
type Written struct {
	// ID hashes Text and the cited sentences. Verdicts are recorded under it.
	ID string
	// Text is empty where the cited sentences stand in for a refused wording.
	Text, Author string
	Cites        []Ref
	Subjects     []WrittenSubject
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
func (s *Written) Hidden() bool { return s.Changed || s.Waits && s.Judge == "" }

// Void reports whether it failed the gate and was never this source's to show, so that there is nothing to review.
func (s *Written) Void() bool { return s.Doubt != "" && (s.Copied || s.Waits) }

// WrittenSubject is a subject that a statement is filed under.
type WrittenSubject struct {
	Key, Title, Kind, Description string
	Aliases                       []string
}

// Fields implements row.Record.
func (s *Written) Fields(c *row.Coder) {
	for _, field := range []*string{&s.ID, &s.Text, &s.Author, &s.Judge, &s.Doubt, &s.order} {
		row.String(c, field)
	}
	row.List(c, &s.Cites, func(ref *Ref) { codeWrittenRef(c, ref) })
	row.List(c, &s.Subjects, func(about *WrittenSubject) {
		for _, field := range []*string{&about.Key, &about.Title, &about.Kind, &about.Description} {
			row.String(c, field)
		}
		c.Strings(&about.Aliases)
	})
	c.Strings(&s.Repeats)
	c.Strings(&s.Contradicts)
	c.Flags(&s.Held, &s.Changed, &s.Unjudged, &s.Copied, &s.Waits)
}

func codeWrittenRef(c *row.Coder, ref *Ref) {
	row.Uint(c, &ref.Chunk)
	row.Uint(c, &ref.Index)
}

// WrittenID names a model's text together with the claims that it cites.
func WrittenID(text string, cites []string) string {
	return provenance.ClaimID(text + "\x00" + strings.Join(cites, " "))
}

func placeOf(ref Ref) []byte { return ledger.Key(ref.Chunk, ref.Index) }

func (s *Written) place() []byte { return append(placeOf(s.Cites[0]), s.ID...) }

func (s *Written) lookups() []lookup {
	place := s.place()
	entries := []lookup{{writtenIDTable, append([]byte(s.ID), place...), []byte{}}}
	if s.Changed {
		return entries
	}
	for _, about := range s.Subjects {
		entries = append(entries, lookup{writtenPageTable, slices.Concat([]byte(about.Key+"\x00"+s.order), place), place})
	}
	for _, id := range s.Contradicts {
		entries = append(entries, lookup{flagTable, append([]byte(id), place...), []byte{}})
	}
	if s.Unjudged {
		entries = append(entries, lookup{unjudgedTable, place, []byte{}})
	}
	if s.Held && !s.Hidden() {
		entries = append(entries, lookup{heldTable, place, []byte{}})
	}
	return entries
}

// Shows reports whether a model's text with an id may appear on pages.
func (c *Catalog) Shows(id string, held bool) bool {
	verdict := c.Verdict(id)
	return verdict == Approved || verdict == Undecided && !held
}

// Cited returns the claims at some places.
func (c *Catalog) Cited(refs []Ref) (claims []Claim) {
	for _, ref := range refs {
		if claim, ok := c.Claim(ref); ok {
			claims = append(claims, claim)
		}
	}
	return claims
}

// WrittenPageKeys returns the keys of the pages that may show a statement.
func (c *Catalog) WrittenPageKeys(s *Written) (keys []string) {
	for _, about := range s.Subjects {
		keys = append(keys, about.Key)
	}
	if p := c.Passage(s.Cites[0].Chunk); p != nil {
		keys = append(keys, p.PageKeys()...)
	}
	return keys
}

// ReplaceWritten makes statements the only ones whose first citation lies from
// first to last, and returns the keys of the pages that this may change.
func (c *Catalog) ReplaceWritten(first, last Ref, statements []*Written) (keys []string) {
	for _, old := range slices.Collect(c.WrittenIn(first, last)) {
		keys = append(keys, c.RemoveStatement(old)...)
	}
	for _, s := range statements {
		keys = append(keys, c.AddStatement(s)...)
	}
	return keys
}

// RemoveStatement removes a statement as it was read, and returns the keys of the pages that may have shown it.
func (c *Catalog) RemoveStatement(s *Written) (keys []string) {
	c.Tx.Delete(writtenTable, s.place())
	for _, l := range s.lookups() {
		c.Tx.Delete(l.table, l.key)
	}
	c.Tx.AddCount("written", -1)
	return c.WrittenPageKeys(s)
}

// AddStatement files a statement unless it is there, and returns the keys of the pages that this may change.
func (c *Catalog) AddStatement(s *Written) (keys []string) {
	claim, ok := c.Claim(s.Cites[0])
	if !ok || c.Tx.Get(writtenTable, s.place()) != nil {
		return nil
	}
	var rank uint8
	for _, about := range claim.About {
		rank = max(rank, about.Rank)
	}
	s.order = string(slices.Concat([]byte{^rank}, digest(claim.Source().Path, 4), ledger.Key(uint32(claim.Start))))
	c.Tx.Store(writtenTable, s.place(), s)
	for _, l := range s.lookups() {
		c.Tx.Put(l.table, l.key, l.value)
	}
	c.Tx.AddCount("written", 1)
	return c.WrittenPageKeys(s)
}

// WrittenCount counts the statements by models, stand-ins included.
func (c *Catalog) WrittenCount() int { return c.Tx.Count("written") }

func (c *Catalog) decodeWritten(data []byte) *Written {
	s := &Written{}
	if data == nil || !c.Tx.Decode(writtenTable, data, s) || len(s.Cites) == 0 {
		c.Tx.Damaged("a model's statement is missing or cites nothing")
		return nil
	}
	return s
}

// WrittenIn yields the statements whose first citation lies from first to last, in order.
func (c *Catalog) WrittenIn(first, last Ref) iter.Seq[*Written] {
	return func(yield func(*Written) bool) {
		end := placeOf(last)
		for place, data := range c.Tx.From(writtenTable, placeOf(first)) {
			if bytes.Compare(place[:min(len(place), len(end))], end) > 0 {
				return
			}
			if s := c.decodeWritten(data); s == nil || !yield(s) {
				return
			}
		}
	}
}

// WrittenFrom yields the statements made from a source, in order.
func (c *Catalog) WrittenFrom(s *Source) iter.Seq[*Written] { return c.WrittenIn(s.extent()) }

// extent returns places at or around the source's first and last claims.
func (s *Source) extent() (first, last Ref) { return Ref{Chunk: s.First}, Ref{s.Last - 1, ^uint32(0)} }

// writtenListed yields the statements that a table lists under prefix. Their
// place is the entry's value or, if it has none, its key after skip bytes.
func (c *Catalog) writtenListed(table ledger.Table, prefix string, skip int) iter.Seq[*Written] {
	return func(yield func(*Written) bool) {
		for key, place := range c.Tx.Scan(table, []byte(prefix)) {
			if len(place) == 0 {
				place = key[min(skip, len(key)):]
			}
			if s := c.decodeWritten(c.Tx.Get(writtenTable, place)); s == nil || !yield(s) {
				return
			}
		}
	}
}

// WrittenAbout yields the statements filed under exactly one key, best first.
func (c *Catalog) WrittenAbout(key string) iter.Seq[*Written] {
	return c.writtenListed(writtenPageTable, key+"\x00", 0)
}

// WrittenByID yields the statements whose id starts with prefix.
func (c *Catalog) WrittenByID(prefix string) iter.Seq[*Written] {
	return c.writtenListed(writtenIDTable, prefix, writtenIDLength)
}

// WrittenAgainst yields the statements that a model said contradict the claim with an id.
func (c *Catalog) WrittenAgainst(id string) iter.Seq[*Written] {
	return c.writtenListed(flagTable, id, len(id))
}

// WrittenHeld yields the statements that need approval, decided or not.
func (c *Catalog) WrittenHeld() iter.Seq[*Written] { return c.writtenListed(heldTable, "", 0) }

// WrittenUnjudged yields the statements that wait for a judge.
func (c *Catalog) WrittenUnjudged() iter.Seq[*Written] { return c.writtenListed(unjudgedTable, "", 0) }

// dropWritten removes what a model wrote from a source and returns the keys of the pages that showed it.
func (c *Catalog) dropWritten(s *Source) []string {
	if s.First >= c.Windowed() {
		return nil
	}
	first, last := s.extent()
	keys := c.ReplaceWritten(first, last, nil)
	c.dropWindows(s)
	c.OweLeads(append(pageKeys(s, c.Outline(s)), keys...))
	return keys
}
