package postings

import (
	"bytes"
	"iter"
)

// fanIn segments of like size merge into one, so a posting is rewritten once
// for each eightfold growth of the index.
const fanIn = 8

func (x *Index) mergeTiers() {
	for len(x.segments) >= fanIn {
		first := len(x.segments) - fanIn
		if x.segments[first].size > x.sizeFrom(first+1) {
			return
		}
		x.merge(first)
	}
}

func (x *Index) sizeFrom(first int) (size int) {
	for _, s := range x.segments[first:] {
		size += s.size
	}
	return size
}

// Settle merges the newest segments as far back as those that they outweigh.
// After a bulk load that is all of them; after a small one it costs little.
// With purge it rewrites them all, without the terms of removed chunks.
func (x *Index) Settle(purge bool) {
	if purge && len(x.segments) > 0 {
		x.merge(0)
		x.save()
	}
	for first := range len(x.segments) - 1 {
		if x.segments[first].size <= 4*x.sizeFrom(first+1) {
			x.merge(first)
			x.save()
			return
		}
	}
}

// cursor reads one segment in term order. term is nil at its end.
type cursor struct {
	next       func() ([]byte, []byte, bool)
	term, data []byte
}

func (c *cursor) advance() { c.term, c.data, _ = c.next() }

func (x *Index) all(s segment) iter.Seq2[[]byte, []byte] {
	return func(yield func(term, data []byte) bool) {
		for _, block := range x.tx.From(s.table, nil) {
			for term, data := range entries(block) {
				if !yield(term, data) {
					return
				}
			}
		}
	}
}

// merge replaces the segments from first on with one.
func (x *Index) merge(first int) {
	old := x.segments[first:]
	cursors := make([]cursor, len(old))
	for i, s := range old {
		next, stop := iter.Pull2(x.all(s))
		defer stop()
		cursors[i].next = next
		cursors[i].advance()
	}
	w := x.newSegment()
	var (
		term   []byte
		found  []Posting
		merged list
	)
	for {
		var least []byte
		for _, c := range cursors {
			if c.term != nil && (least == nil || bytes.Compare(c.term, least) < 0) {
				least = c.term
			}
		}
		if least == nil {
			break
		}
		term, found = append(term[:0], least...), found[:0]
		for i := range cursors {
			if c := &cursors[i]; c.term != nil && bytes.Equal(c.term, term) {
				found = decode(c.data, found)
				c.advance()
			}
		}
		merged = list{data: merged.data[:0]}
		for _, p := range x.keepLive(found) {
			merged.add(p)
		}
		if len(merged.data) > 0 {
			w.add(term, merged.data)
		}
	}
	for _, s := range old {
		x.tx.Drop(s.table)
	}
	x.segments = append(x.segments[:first], w.finish())
}
