package migrate

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// sources finds the sources that the old events name by a tag, the hash of a path.
type sources struct {
	history journal.History
	paths   map[string]string // by tag
	// removed holds the paths that `ibid rm` has emptied, and that may have been filled again.
	removed map[string]bool
	// readIn holds the readings that had a sentence, by its id.
	readIn map[string][]*reading
}

func loadSources(j journal.Journal, all []*reading) (s *sources, err error) {
	s = &sources{paths: map[string]string{}, removed: map[string]bool{}, readIn: map[string][]*reading{}}
	if s.history, err = j.History(); err != nil {
		return nil, err
	}
	for path := range s.history {
		s.paths[hex.EncodeToString(ledger.Hash(path, 8))] = path
	}
	withdrawals, err := load(j, journal.Withdrawals)
	for _, w := range withdrawals {
		s.removed[w.Path] = true
	}
	for _, r := range all {
		for _, id := range r.Sentences {
			s.readIn[id] = append(s.readIn[id], r)
		}
	}
	return s, err
}

// version is a source as it was when something was written from it.
type version struct {
	path, hash string
	// now is its present path, which is empty if it has been pruned.
	now string
}

// anchor names a sentence of the version, which the source may no longer have.
func (v version) anchor(id string) journal.Anchor {
	return journal.Anchor{Claim: id, Path: v.path, Hash: v.hash}
}

// tagged is at for the path with a tag.
func (s *sources) tagged(tag string, when time.Time) (version, bool) { return s.at(s.paths[tag], when) }

// at returns the version that a path held at a time. It reports false if that has been removed.
func (s *sources) at(path string, when time.Time) (v version, found bool) {
	events := s.history[path]
	i := lastBy(events, when)
	if len(events) == 0 || i < 0 && s.removed[path] {
		return v, false
	}
	i = max(i, 0)
	v = version{path: path, hash: events[i].Event.Hash}
	for followed := map[string]bool{}; i < len(events); i++ {
		if move := events[i]; move.Event.MovedTo != "" && !followed[move.File] {
			followed[move.File], path, events = true, move.Event.MovedTo, s.history[move.Event.MovedTo]
			i = lastBy(events, move.Event.Time)
		}
	}
	if len(events) > 0 && !journal.Latest(events).Ended() {
		v.now = path
	}
	return v, true
}

// lastBy returns the place of the last event up to a time, or -1.
func lastBy(events []journal.Record[journal.Version], when time.Time) int {
	if later := slices.IndexFunc(events, func(r journal.Record[journal.Version]) bool { return r.Event.Time.After(when) }); later >= 0 {
		return later - 1
	}
	return len(events) - 1
}

// formerly anchors a sentence that no source has now to a version that it was read in, which is of one of some tags if any are given.
func (s *sources) formerly(id string, tags []string) (journal.Anchor, bool) {
	for _, r := range slices.Backward(s.readIn[id]) {
		if v, found := s.tagged(r.Source, r.Time); found && (tags == nil || slices.Contains(tags, r.Source)) {
			return v.anchor(id), true
		}
	}
	return journal.Anchor{}, false
}

// withID returns the sentences that have an id, in the same order in every clone.
func withID(c *catalog.Catalog, id string) []provenance.Claim {
	claims := slices.DeleteFunc(c.Claims.ByID(id), func(claim provenance.Claim) bool { return claim.ID() != id })
	slices.SortFunc(claims, provenance.CompareClaims)
	return claims
}

// inSource keeps the sentences of the source at a path.
func inSource(claims []provenance.Claim, path string) []provenance.Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(claim provenance.Claim) bool { return claim.Source().Path != path })
}
