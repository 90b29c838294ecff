package writing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// These bound what is looked at, and shown, beside a window, however large the wiki.
const (
	locatedPages    = 12
	locatedNames    = 6 // whose other mentions are looked at
	mentionsPerName = 4
	locatedClaims   = 8
	longestLocated  = 70 // tokens, of one claim
)

// Task is some sentences to read, and what the wiki already holds near them.
type Task struct {
	Pack   Pack
	Claims []provenance.Claim
	// Pages and Known are the located pages and claims, most relevant first.
	Pages []*directory.Page
	Known []provenance.Claim
}

// newTask locates the pages and claims that bear on a pack: through the names
// that it uses, and through its chunks' neighbours in the vector index.
func newTask(c *catalog.Catalog, pack Pack) *Task {
	t := &Task{Pack: pack}
	for _, w := range pack {
		t.Claims = append(t.Claims, sentencesOf(c.Claims, w)...)
	}
	if len(t.Claims) == 0 {
		c.Damaged("a window has no sentences")
		return t
	}
	const named = 4 // a name in the text counts for more than one in a neighbour
	names, nearness := map[string]int{}, map[uint32]float64{}
	for _, claim := range t.Claims {
		for s := range claim.Subjects() {
			names[s.Key] += named
		}
	}
	for _, key := range heaviest(names, locatedNames) {
		mentions := slices.DeleteFunc(c.Names.Mentions(key), func(m provenance.Mention) bool { return t.covers(m.Chunk) })
		slices.SortFunc(mentions, provenance.ByRank)
		for _, m := range mentions[:min(len(mentions), mentionsPerName)] {
			nearness[m.Chunk] = 0
		}
	}
	for id := pack[0].First.Chunk; t.covers(id); id++ {
		for _, near := range c.Neighbours.Of(id) {
			if !t.covers(near.Chunk) {
				nearness[near.Chunk] = max(nearness[near.Chunk], near.Score)
			}
		}
	}
	t.Known = t.nearest(c.Claims, nearness)
	for _, claim := range t.Known {
		for s := range claim.Subjects() {
			if s.Kind != subject.Local {
				names[s.Key]++
			}
		}
		for written := range c.Written.In(claim.Ref(), claim.Ref()) {
			for _, about := range written.Subjects {
				names[about.Key]++
			}
		}
	}
	for _, key := range heaviest(names, 4*locatedPages) {
		if p := c.Pages.Of(key); p != nil && len(t.Pages) < locatedPages && !slices.Contains(t.Pages, p) {
			t.Pages = append(t.Pages, p)
		}
	}
	return t
}

func (t *Task) covers(chunk uint32) bool {
	return chunk >= t.Pack[0].First.Chunk && chunk <= t.Pack[len(t.Pack)-1].Last.Chunk
}

func heaviest(weights map[string]int, n int) []string {
	keys := slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
	return keys[:min(len(keys), n)]
}

// nearest picks, from the located chunks, the claims most like one of the task's.
func (t *Task) nearest(store *provenance.Claims, nearness map[uint32]float64) (known []provenance.Claim) {
	own, seen := make([]map[string]bool, len(t.Claims)), map[string]bool{}
	for i, claim := range t.Claims {
		own[i], seen[claim.ID()] = lex.WordStarts(claim.Text()), true
	}
	const alike = 0.25
	scores := map[provenance.Ref]float64{}
	for id, cosine := range nearness {
		p := store.Passage(id)
		if p == nil || !dispute.Comparable(p) {
			continue
		}
		for _, claim := range p.Claims() {
			best, words := 0.0, lex.WordStarts(claim.Text())
			for _, ours := range own {
				best = max(best, overlap(ours, words))
			}
			if score := best + cosine/2; score >= alike && best > 0 && sentenceTokens(claim) <= longestLocated {
				scores[claim.Ref()], known = score, append(known, claim)
			}
		}
	}
	slices.SortFunc(known, func(a, b provenance.Claim) int {
		return cmp.Or(cmp.Compare(scores[b.Ref()], scores[a.Ref()]), provenance.CompareClaims(a, b))
	})
	known = slices.DeleteFunc(known, func(claim provenance.Claim) (repeated bool) {
		repeated, seen[claim.ID()] = seen[claim.ID()], true
		return repeated
	})
	return known[:min(len(known), locatedClaims)]
}

// overlap is the share of two sets' words that are in both.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for word := range b {
		if a[word] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

func (t *Task) tokens() (n int) {
	for _, claim := range t.Claims {
		n += sentenceTokens(claim)
	}
	return n
}

// halves splits a task between windows or, if it has only one, between sentences.
func (t *Task) halves() [2]*Task {
	first, second, at := *t, *t, len(t.Claims)/2
	if half := len(t.Pack) / 2; half > 0 {
		first.Pack, second.Pack = t.Pack[:half], t.Pack[half:]
		at = slices.IndexFunc(t.Claims, func(claim provenance.Claim) bool { return claim.Ref() == second.Pack[0].First })
	}
	first.Claims, second.Claims = t.Claims[:at], t.Claims[at:]
	return [2]*Task{&first, &second}
}

// sourceTokens is the size of the sentences themselves, which is what reading is priced by.
func (t *Task) sourceTokens() (n int) {
	for _, claim := range t.Claims {
		n += llm.EstimateTokens(claim.Text())
	}
	return n
}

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

// seal is a checksum of a pack's source and windows, so that the ID of a task which has changed finds nothing.
func seal(s *provenance.Source, pack Pack) string {
	ids := lists.Map(pack, func(w written.Window) string { return w.ID })
	return provenance.ClaimID(strings.Join(append([]string{s.Path}, ids...), " "))[:6]
}

// FindTask returns the task with an ID, or nil.
func FindTask(c *catalog.Catalog, id string) *Task {
	if pack := findPack(c, id); pack != nil {
		return newTask(c, pack)
	}
	return nil
}

// wanted reports whether a task's windows are still as they were, and unread.
func (t *Task) wanted(c *catalog.Catalog) bool {
	pack := findPack(c, t.ID())
	return slices.ContainsFunc(pack, func(w written.Window) bool { return len(c.Windows.Readings(w.ID)) == 0 })
}

// findPack returns the windows that a task's ID names, or nil.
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
			t, left = newTask(c, pack), c.Windows.UnreadCount()-len(pack)
		})
		return t, left, err
	}
}
