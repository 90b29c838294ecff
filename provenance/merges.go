package provenance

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
func (st *Names) Canonical(key string) string {
	return ledger.Cached(st.same, key, func() string {
		owner := key
		if st.tx.Count("declared aliases") > 0 {
			if owners := st.subjectsAt(declaredTerm + key); len(owners) == 1 && len(st.Homes(key)) == 0 {
				owner = owners[0]
			}
		}
		if into := st.tx.Get(mergeTable, []byte(owner)); into != nil {
			return string(into)
		}
		return owner
	})
}

// Keys returns a canonical key and, after it, those whose Canonical it is.
func (st *Names) Keys(key string) []string {
	keys := []string{key}
	for entry := range st.tx.Scan(mergedTable, []byte(key+"\x00")) {
		keys = append(keys, string(entry[len(key)+1:]))
	}
	if st.tx.Count("declared aliases") == 0 {
		return keys
	}
	for _, named := range keys {
		for _, home := range st.Homes(named) {
			for _, alias := range st.sources.Outline(st.sources.Get(st.claims.Chunk(home).Source)).Aliases {
				if other := subject.Key(alias); !slices.Contains(keys, other) && st.Canonical(other) == key {
					keys = append(keys, other)
				}
			}
		}
	}
	return keys
}

// SetMerges replaces the merges, from key to final key, and owes the pages that this changes.
func (st *Names) SetMerges(merges map[string]string) {
	old := map[string]string{}
	for key, into := range st.tx.From(mergeTable, nil) {
		old[string(key)] = string(into)
	}
	var changed []string
	for key, into := range old {
		if merges[key] != into {
			st.tx.Delete(mergeTable, []byte(key))
			st.tx.Delete(mergedTable, []byte(into+"\x00"+key))
			changed = append(changed, key, into)
		}
	}
	for key, into := range merges {
		if old[key] != into {
			st.tx.Put(mergeTable, []byte(key), []byte(into))
			st.tx.Put(mergedTable, []byte(into+"\x00"+key), []byte{})
			changed = append(changed, key, into)
		}
	}
	clear(st.same)
	for _, key := range changed {
		for _, m := range st.MentionsOf(key) {
			changed = append(changed, st.claims.Passage(m.Chunk).PageKeys()...)
		}
	}
	st.owed.Add(changed)
}

// GlossaryTitle returns the name that the glossary gives the page with a key, or "".
func (st *Names) GlossaryTitle(key string) string { return string(st.tx.Get(titleTable, []byte(key))) }

// SetGlossaryTitles replaces the glossary's names, by key, and owes the pages that this changes.
func (st *Names) SetGlossaryTitles(titles map[string]string) {
	var changed []string
	for key := range st.tx.From(titleTable, nil) {
		if titles[string(key)] == "" {
			changed = append(changed, string(key))
		}
	}
	for _, key := range changed {
		st.tx.Delete(titleTable, []byte(key))
	}
	for key, title := range titles {
		if st.GlossaryTitle(key) != title {
			st.tx.Put(titleTable, []byte(key), []byte(title))
			changed = append(changed, key)
		}
	}
	st.owed.Add(changed)
}

// MergedInto returns the keys that others were merged into, with repeats.
func (st *Names) MergedInto() (keys []string) {
	for _, into := range st.tx.From(mergeTable, nil) {
		keys = append(keys, string(into))
	}
	return keys
}
