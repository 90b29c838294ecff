package writing

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// LeaseTime is how long an agent has a window or a page to itself.
const LeaseTime = 10 * time.Minute

// Window is some unread passages, of one source or several, for a writer to sort into pages.
type Window struct {
	Passages []*provenance.Passage
	// Pages are those that the passages may belong on, the likeliest first.
	Pages []Target
}

// Claims returns the sentences of its passages.
func (w *Window) Claims() []provenance.Claim {
	return slices.Concat(lists.Map(w.Passages, (*provenance.Passage).Claims)...)
}

// ID names the window's chunks, as runs, and ends in a checksum of their text.
func (w *Window) ID() string {
	var id, text strings.Builder
	for i, p := range w.Passages {
		if text.WriteString(p.Source.Path + p.Text); i == 0 || w.Passages[i-1].ID+1 != p.ID {
			fmt.Fprintf(&id, "%d-", p.ID)
		}
		if i == len(w.Passages)-1 || w.Passages[i+1].ID != p.ID+1 {
			fmt.Fprintf(&id, "%d.", p.ID)
		}
	}
	return id.String() + provenance.ClaimID(text.String())[:6]
}

// FindWindow returns the passages of the window with an ID, or nil if any has changed.
func FindWindow(c *catalog.Catalog, id string) *Window {
	const mostPassages = 5000
	w := new(Window)
	for run := range strings.SplitSeq(id, ".") {
		var first, last uint32
		if _, err := fmt.Sscanf(run, "%d-%d", &first, &last); err != nil {
			break
		}
		for at := first; at <= last && len(w.Passages) < mostPassages; at++ {
			if !c.Claims.HasChunk(at) {
				return nil
			}
			w.Passages = append(w.Passages, c.Claims.Passage(at))
		}
	}
	if len(w.Passages) == 0 || w.ID() != id {
		return nil
	}
	return w
}

// nextWindow takes the first unread passages in scope that are free, as many as there is room for. It returns nil if there are none.
func nextWindow(ctx context.Context, c *catalog.Catalog, index retrieve.Index, scope Scope, room Room, free func(*provenance.Passage) bool) (*Window, error) {
	const label = 20 // tokens
	w, left := new(Window), room.Evidence
	for id := range scope.unread(c) {
		if p := c.Claims.Passage(id); p != nil && free(p) && !slices.ContainsFunc(w.Passages, func(taken *provenance.Passage) bool { return isCopy(p, taken) }) {
			if left -= tokens(p.Text) + label; left < 0 && len(w.Passages) > 0 {
				break
			}
			w.Passages = append(w.Passages, p)
		}
	}
	if len(w.Passages) == 0 {
		return nil, nil
	}
	var err error
	w.Pages, err = locate(ctx, c, index, w.Passages, min(max(room.Evidence/150, 8), 60))
	return w, err
}

func isCopy(a, b *provenance.Passage) bool {
	return a.Source != b.Source && a.Source.Hash == b.Source.Hash
}

func chunkLease(p *provenance.Passage) string { return "\x00" + strconv.Itoa(int(p.ID)) }

// NextWindow leases a window to an agent, and counts the passages that are unread besides. It returns nil if none is free.
func (s Store) NextWindow(ctx context.Context, scope Scope, now time.Time) (w *Window, left int, err error) {
	err = s.Search(func(c *catalog.Catalog, index retrieve.Index) (err error) {
		w, err = nextWindow(ctx, c, index, scope, AgentRoom, func(p *provenance.Passage) bool { return now.After(c.Articles.Lease(chunkLease(p)).Until) })
		return err
	})
	if w == nil || err != nil {
		return nil, 0, err
	}
	err = s.Update(func(c *catalog.Catalog) {
		for _, p := range w.Passages {
			c.Articles.SetLease(chunkLease(p), article.Lease{Until: now.Add(LeaseTime)})
		}
		left = c.Articles.UnreadCount() - len(w.Passages)
	})
	return w, left, err
}
