package migrate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// distinctWindow is how many sentences another source must share with a window to count as having it too.
const distinctWindow = 3

// window is a reading in one source: the one that was read, or one with the same sentences.
type window struct {
	*reading
	source version
	copied bool
	// whole says that the source still has all its sentences, and start is about where.
	whole bool
	start int
}

// findWindows returns where the readings apply, oldest first.
func (m *migration) findWindows(ctx context.Context) (windows []*window, err error) {
	err = each(ctx, m, m.readings, func(c *catalog.Catalog, r *reading) {
		places := map[string][][]provenance.Claim{} // by path, those of each sentence that it has
		for _, id := range r.Sentences {
			bySource := map[string][]provenance.Claim{}
			for _, claim := range withID(c, id) {
				bySource[claim.Source().Path] = append(bySource[claim.Source().Path], claim)
			}
			for path, claims := range bySource {
				places[path] = append(places[path], claims)
			}
		}
		read, found := m.sources.tagged(r.Source, r.Time)
		own := &window{reading: r, source: read}
		if found {
			windows = append(windows, own)
		}
		for _, path := range slices.Sorted(maps.Keys(places)) {
			rarest := slices.MinFunc(places[path], func(a, b []provenance.Claim) int { return len(a) - len(b) })
			source, whole, start := rarest[0].Source(), len(places[path]) == len(r.Sentences), rarest[0].Start
			if path == read.now {
				own.whole, own.start = whole, start
			} else if whole && (len(r.Sentences) >= min(distinctWindow, source.Claims) || source.Hash == read.hash) {
				windows = append(windows, &window{reading: r, source: version{path, source.Hash, path}, copied: true, whole: true, start: start})
			}
		}
	})
	return windows, err
}

// find returns the source's sentences with some ids, each the nearest to the window, or nothing if any has gone.
func (w *window) find(c *catalog.Catalog, ids []string) (cited []provenance.Claim) {
	distance := func(claim provenance.Claim) int { return max(claim.Start-w.start, w.start-claim.Start) }
	for _, id := range ids {
		claims := inSource(withID(c, id), w.source.now)
		if len(claims) == 0 {
			return nil
		}
		cited = append(cited, slices.MinFunc(claims, func(a, b provenance.Claim) int { return cmp.Compare(distance(a), distance(b)) }))
	}
	return cited
}

// holders says, of a sentence in a source, which window's statements about it hold. A source that was edited was read again in other windows.
type holders map[[2]string]*window

// holdersOf takes windows oldest first. One that the source has whole outranks the rest, then the source's own, then the newest.
func holdersOf(windows []*window) holders {
	h := holders{}
	for _, w := range windows {
		for _, id := range w.Sentences {
			if at := [2]string{w.source.now, id}; h[at] == nil || w.rank() >= h[at].rank() {
				h[at] = w
			}
		}
	}
	return h
}

func (w *window) rank() int {
	switch {
	case !w.whole:
		return 0
	case w.copied:
		return 1
	}
	return 2
}

// replaced reports whether another window has taken over a sentence from w.
func (h holders) replaced(w *window, id string) bool {
	holder := h[[2]string{w.source.now, id}]
	return holder != nil && holder.Window != w.Window
}
