package writing

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	// LeaseTime is how long an agent has a window or a lead to itself.
	LeaseTime = 10 * time.Minute
	// agentTokens is how much an agent is given at once.
	agentTokens = 2000

	leadLease = "lead " // followed by a page's key
)

// ID names the task's windows and their source. It holds in any process, for as long as they are unchanged.
func (t *Task) ID() string { return taskID(t.Claims[0].Source(), t.Pack) }

func taskID(s *provenance.Source, pack Pack) string {
	return fmt.Sprintf("%s-%d-%s", pack[0].ID, len(pack), seal(s, pack))
}

func seal(s *provenance.Source, pack Pack) string {
	parts := []string{s.Path}
	for _, w := range pack {
		parts = append(parts, w.ID)
	}
	return provenance.ClaimID(strings.Join(parts, " "))[:6]
}

// FindTask returns the task with an ID, or nil.
func FindTask(c *catalog.Catalog, id string) *Task {
	if pack := findPack(c, id); pack != nil {
		return NewTask(c, pack)
	}
	return nil
}

// wanted reports whether a task's windows are still as they were, and unread.
func (t *Task) wanted(c *catalog.Catalog) bool {
	pack := findPack(c, t.ID())
	return slices.ContainsFunc(pack, func(w written.Window) bool { return len(c.Windows.Readings(w.ID)) == 0 })
}

func findPack(c *catalog.Catalog, id string) Pack {
	var first, sealed string
	var count int
	if _, err := fmt.Sscanf(strings.ReplaceAll(id, "-", " "), "%s %d %s", &first, &count, &sealed); err != nil {
		return nil
	}
	for start := range c.Windows.Called(first) {
		source := c.Sources.Get(start.Source)
		if source == nil {
			continue
		}
		var pack Pack
		for w := range c.Windows.From(source, start.First) {
			if pack = append(pack, w); len(pack) >= count {
				break
			}
		}
		if seal(source, pack) == sealed {
			return pack
		}
	}
	return nil
}

// NextTask leases the first unread windows in a scope that nobody holds, and
// says how many windows of the workspace are unread besides. It returns nil if none is free.
func (s Store) NextTask(scope Scope, now time.Time) (t *Task, left int, err error) {
	for {
		pack, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) (pack Pack) {
			for w := range scope.unread(c) {
				if len(pack) > 0 && !pack.takes(w, agentTokens) {
					break
				}
				if !c.Windows.Leased(w.ID, now) && !slices.ContainsFunc(pack, func(taken written.Window) bool { return taken.ID == w.ID }) {
					pack = append(pack, w)
				}
			}
			return pack
		})
		if len(pack) == 0 {
			return nil, 0, err
		}
		_, found, err := s.unjournalled(pack)
		if err == nil && len(found) > 0 {
			if err = s.fileReadings(found); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, 0, err
		}
		err = s.update(func(c *catalog.Catalog) {
			for _, w := range pack {
				c.Windows.Lease(w.ID, now.Add(LeaseTime))
			}
			t, left = NewTask(c, pack), c.Windows.UnreadCount()-len(pack)
		})
		return t, left, err
	}
}
