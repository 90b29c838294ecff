package publish

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

// planTopics ties the pages with these keys to their hubs, then plans the
// topics that this touches and the overview. It follows the planning of all
// other pages, since a tie depends on their weights. It returns the keys to write.
func (s Site) planTopics(ctx context.Context, keys, owedTopics []string) ([]string, error) {
	ties, err := gather(ctx, s.Ledger, keys, retie)
	if err != nil {
		return nil, err
	}
	topics := owedTopics
	for _, t := range ties {
		topics = append(topics, t.topics...)
	}
	topics = distinct(topics)
	if ties = slices.DeleteFunc(ties, func(t tying) bool { return !t.changed }); len(ties) > 0 {
		slices.SortFunc(ties, func(a, b tying) int { return strings.Compare(a.key, b.key) })
		err = catalog.Update(s.Ledger, func(c *catalog.Catalog) {
			for _, t := range ties {
				c.Pages.SetTie(t.key, t.tie)
			}
			c.Owed.Add(topics) // a later run could not tell which topic a page has left
		})
		if err != nil {
			return nil, err
		}
	}
	pages, linking, err := s.plan(ctx, slices.DeleteFunc(topics, func(key string) bool { return key == directory.OverviewKey }))
	if err != nil {
		return nil, err
	}
	overview, moved, err := s.plan(ctx, []string{directory.OverviewKey})
	return distinct(pages, linking, overview, moved), err
}

// tying is a page's new tie, and the topics that it is in, was in or is the hub of.
type tying struct {
	key     string
	tie     directory.Tie
	changed bool
	topics  []string
}

func retie(c *catalog.Catalog, key string) []tying {
	if !directory.IsSharedKey(key) {
		return nil
	}
	old, t := c.Pages.Tie(key), tying{key: key, tie: page.TieOf(c.Corpus, key)}
	t.changed = old != t.tie
	for _, hub := range []string{old.Hub, t.tie.Hub} {
		if hub != "" {
			t.topics = append(t.topics, directory.TopicKey+hub)
		}
	}
	if c.Pages.Get(directory.TopicKey+key) != nil {
		t.topics = append(t.topics, directory.TopicKey+key)
	}
	if len(t.topics) == 0 {
		return nil
	}
	return []tying{t}
}
