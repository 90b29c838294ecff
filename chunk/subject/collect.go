package subject

import (
	"cmp"
	"slices"
)

const maxAliases = 12

// collector gathers subjects and mentions in any order, with repeats.
type collector struct {
	Found
	byKey map[string]int
}

// subject returns the index of the subject with this key, adding it if it is new.
func (c *collector) subject(key, title string, kind Kind) int {
	if id, ok := c.byKey[key]; ok {
		return id
	}
	if c.byKey == nil {
		c.byKey = map[string]int{}
	}
	c.byKey[key] = len(c.Subjects)
	c.Subjects = append(c.Subjects, Subject{Key: key, Title: title, Kind: kind})
	return len(c.Subjects) - 1
}

func (c *collector) alias(id int, form string) {
	s := &c.Subjects[id]
	if form != "" && form != s.Title && len(s.Aliases) < maxAliases && !slices.Contains(s.Aliases, form) {
		s.Aliases = append(s.Aliases, form)
	}
}

// result keeps the closest mention of each subject in each sentence, and drops
// the subjects that nothing speaks of.
func (c *collector) result() Found {
	slices.SortStableFunc(c.Mentions, func(a, b Mention) int {
		if a.Sentence != b.Sentence {
			return a.Sentence - b.Sentence
		}
		return cmp.Or(a.Subject-b.Subject, int(b.Role)-int(a.Role), int(b.Rank)-int(a.Rank))
	})
	c.Mentions = slices.CompactFunc(c.Mentions, func(a, b Mention) bool {
		return a.Sentence == b.Sentence && a.Subject == b.Subject
	})
	for _, m := range c.Mentions {
		c.Subjects[m.Subject].Count++
	}
	moved := make([]int, len(c.Subjects))
	kept := c.Subjects[:0]
	for id, s := range c.Subjects {
		if s.Count > 0 {
			moved[id] = len(kept)
			kept = append(kept, s)
		}
	}
	for i := range c.Mentions {
		c.Mentions[i].Subject = moved[c.Mentions[i].Subject]
	}
	return Found{Subjects: kept, Mentions: c.Mentions}
}
