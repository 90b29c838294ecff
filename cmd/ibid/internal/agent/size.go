package agent

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/wiki"
)

// resultBytes is about the most that a result holds, so that it takes little of an agent's context.
const resultBytes = 12_000

// paging is the argument of a tool whose result comes in parts.
type paging struct {
	Offset int `json:"offset,omitempty" jsonschema:"the next_offset of the last result, to go on from there"`
}

// part says where a result lies in the whole.
type part struct {
	Total      int `json:"total,omitempty"`
	NextOffset int `json:"next_offset,omitempty"`
}

// take returns the items from offset on that fit in a result, and always one if there is one.
func take[T any](items []T, offset int) ([]T, part, error) {
	if offset < 0 || offset > len(items) {
		return nil, part{}, fmt.Errorf("offset %d is outside the %d results; leave it out to start again", offset, len(items))
	}
	taken, size := []T{}, 0
	for i := offset; i < len(items); i++ {
		text, err := encode(items[i])
		if err != nil {
			return nil, part{}, err
		}
		if size += len(text); size > resultBytes && i > offset {
			return taken, part{Total: len(items), NextOffset: i}, nil
		}
		taken = append(taken, items[i])
	}
	return taken, part{Total: len(items)}, nil
}

// mostShown is how many conflicts an answer shows, and how many sides a conflict.
const mostShown = 6

// ends keeps the start and the end of a long list: of a conflict's sides, the oldest and the newest.
func ends[T any](list []T) []T {
	if len(list) <= mostShown {
		return list
	}
	return slices.Concat(list[:mostShown/2], list[len(list)-mostShown/2:])
}

// fewConflicts shortens an answer's conflicts, and says so in its warnings.
func fewConflicts(a *wiki.Answer) {
	if n := len(a.Conflicts); n > mostShown {
		a.Conflicts, a.Warnings = a.Conflicts[:mostShown], append(a.Warnings, fmt.Sprintf("%d of %d conflicts are shown; lint lists them all", mostShown, n))
	}
	for i := range a.Conflicts {
		c := &a.Conflicts[i]
		if len(c.Citations) > mostShown {
			a.Warnings = append(a.Warnings, fmt.Sprintf("conflict %s has %d sides; the oldest and newest are shown", c.ID, len(c.Citations)))
			c.Citations, c.Sides = ends(c.Citations), ends(c.Sides)
		}
		for j, side := range c.Sides {
			if len(side.Also) > 1 {
				a.Warnings = append(a.Warnings, fmt.Sprintf("claim %s also stands in %d other places; one is shown", side.Claim, len(side.Also)))
				c.Sides[j].Also = side.Also[:1]
			}
		}
	}
}
