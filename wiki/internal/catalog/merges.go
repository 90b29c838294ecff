package catalog

import (
	"slices"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/ledger"
)

const (
	mergeTable  ledger.Table = "merges" // key: the key it is merged into
	mergedTable ledger.Table = "merged" // key merged into, NUL, key
	titleTable  ledger.Table = "titles" // key: the name that the glossary gives it
)

// Canonical returns the key of the page that a subject belongs on: its own,
// unless a person merged it into another or one note declares it as an alias.
func (c *Catalog) Canonical(key string) string {
	return remember(c.same, key, func() string {
		owner := key
		if c.Tx.Count("declared aliases") > 0 {
			if owners := c.subjectsAt(declaredTerm + key); len(owners) == 1 && len(c.Homes(key)) == 0 {
				owner = owners[0]
			}
		}
		if into := c.Tx.Get(mergeTable, []byte(owner)); into != nil {
			return string(into)
		}
		return owner
	})
}

// Keys returns a canonical key and, after it, those whose Canonical it is.
func (c *Catalog) Keys(key string) []string {
	keys := []string{key}
	for entry := range c.Tx.Scan(mergedTable, []byte(key+"\x00")) {
		keys = append(keys, string(entry[len(key)+1:]))
	}
	if c.Tx.Count("declared aliases") == 0 {
		return keys
	}
	for _, named := range keys {
		for _, home := range c.Homes(named) {
			for _, alias := range c.Outline(c.Source(c.Index.Entry(home).Source)).Aliases {
				if other := subject.Key(alias); !slices.Contains(keys, other) && c.Canonical(other) == key {
					keys = append(keys, other)
				}
			}
		}
	}
	return keys
}

// SetMerges replaces the merges, from key to final key, and owes the pages that this changes.
func (c *Catalog) SetMerges(merges map[string]string) {
	old := map[string]string{}
	for key, into := range c.Tx.From(mergeTable, nil) {
		old[string(key)] = string(into)
	}
	var changed []string
	for key, into := range old {
		if merges[key] != into {
			c.Tx.Delete(mergeTable, []byte(key))
			c.Tx.Delete(mergedTable, []byte(into+"\x00"+key))
			changed = append(changed, key, into)
		}
	}
	for key, into := range merges {
		if old[key] != into {
			c.Tx.Put(mergeTable, []byte(key), []byte(into))
			c.Tx.Put(mergedTable, []byte(into+"\x00"+key), []byte{})
			changed = append(changed, key, into)
		}
	}
	clear(c.same)
	for _, key := range changed {
		for _, m := range c.MentionsOf(key) {
			changed = append(changed, c.Passage(m.Chunk).PageKeys()...)
		}
	}
	c.Owe(changed)
}

// GlossaryTitle returns the name that the glossary gives the page with a key, or "".
func (c *Catalog) GlossaryTitle(key string) string { return string(c.Tx.Get(titleTable, []byte(key))) }

// SetGlossaryTitles replaces the glossary's names, by key, and owes the pages that this changes.
func (c *Catalog) SetGlossaryTitles(titles map[string]string) {
	var changed []string
	for key := range c.Tx.From(titleTable, nil) {
		if titles[string(key)] == "" {
			changed = append(changed, string(key))
		}
	}
	for _, key := range changed {
		c.Tx.Delete(titleTable, []byte(key))
	}
	for key, title := range titles {
		if c.GlossaryTitle(key) != title {
			c.Tx.Put(titleTable, []byte(key), []byte(title))
			changed = append(changed, key)
		}
	}
	c.Owe(changed)
}
