package journal

import "slices"

// History holds the Versions of every path, oldest first.
type History map[string][]Record[Version]

// History reads all Versions.
func (j Journal) History() (History, error) {
	h := History{}
	for record, err := range Versions.All(j) {
		if err != nil {
			return nil, err
		}
		h[record.Event.Path] = append(h[record.Event.Path], record)
	}
	return h, nil
}

// Latest returns the last of a path's events, which is zero if there are none.
func Latest(events []Record[Version]) Version {
	if len(events) == 0 {
		return Version{}
	}
	return events[len(events)-1].Event
}

// Lineage returns the events of the source that is, or was last, at path: its
// own, and those under each name that it had before. Events of other sources
// that once had one of those names are left out.
func (h History) Lineage(path string) []Record[Version] {
	return h.lineage(path, len(h[path]), map[string]bool{})
}

// lineage is Lineage for the source that the first end events of path lead up to.
func (h History) lineage(path string, end int, seen map[string]bool) []Record[Version] {
	start := end
	for start > 0 && h[path][start-1].Event.MovedTo == "" {
		start--
	}
	own := h[path][start:end]
	lineage := slices.Clone(own)
	for _, arrival := range own {
		// A move is recorded just after the arrival at the new path.
		former := arrival.Event.RenamedFrom
		for i, move := range h[former] {
			if move.Event.MovedTo != path || !move.Event.Time.After(arrival.Event.Time) {
				continue
			}
			if !seen[move.File] && (end == len(h[path]) || move.Event.Time.Before(h[path][end].Event.Time)) {
				seen[move.File] = true
				lineage = slices.Concat(h.lineage(former, i, seen), []Record[Version]{move}, lineage)
			}
			break
		}
	}
	return lineage
}
