// Package decision works out what holds from people's decisions and from the glossary in SCHEMA.md.
//
// It reads the journal and nothing else, and imports no other package under wiki.
package decision

import (
	"cmp"
	"os/user"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// The actions that an entry records.
const (
	Approve = "approve"
	Reject  = "reject"
	Resolve = "resolve"
	Merge   = "merge"
	Undo    = "undo"
)

// The kinds of item that an entry is about.
const (
	OfConflict = "conflict"
	OfTimeline = "timeline"
	OfText     = "text"
	OfMerge    = "merge"
)

// Entry is a decision on one item.
type Entry struct {
	journal.Entry
	By, Why string
	Time    time.Time
	File    string
	// InForce says that it is no undo and that nothing has replaced it.
	InForce bool
}

// Book is every decision, oldest first.
type Book struct {
	Entries        []*Entry
	byItem, bySide map[string][]*Entry
	replacing      map[string][]*Entry // by the ID that they replace
}

// Load reads the journal's decisions.
func Load(j journal.Journal) (*Book, error) {
	records, err := journal.Decisions.About(j, journal.DecisionSubject)
	b := &Book{byItem: map[string][]*Entry{}, bySide: map[string][]*Entry{}, replacing: map[string][]*Entry{}}
	for _, r := range records {
		for _, recorded := range r.Event.Entries {
			e := &Entry{Entry: recorded, By: r.Event.By, Why: r.Event.Why, Time: r.Event.Time, File: r.File}
			b.Entries, b.byItem[e.Item] = append(b.Entries, e), append(b.byItem[e.Item], e)
			for _, side := range e.Sides {
				b.bySide[side] = append(b.bySide[side], e)
			}
			for _, id := range e.Replaces {
				b.replacing[id] = append(b.replacing[id], e)
			}
		}
	}
	for _, e := range b.Entries {
		e.InForce = e.Action != Undo && len(b.replacing[e.ID]) == 0 && e.ID != "" && e.Item != ""
	}
	return b, err
}

// about returns the entries that are about an item, or that name so many of some sides.
func (b *Book) about(item string, sides []string, many int) []*Entry {
	entries, named := slices.Clone(b.byItem[item]), map[*Entry]int{}
	for _, side := range sides {
		for _, e := range b.bySide[side] {
			if named[e]++; named[e] == many && e.Item != item {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// InForce returns the entries in force that are about an item, or about two of its sides.
func (b *Book) InForce(item string, sides []string) []*Entry {
	return slices.DeleteFunc(b.about(item, sides, 2), func(e *Entry) bool { return !e.InForce })
}

// History returns the entries about an item or any of its sides, and those that replaced them, oldest first.
func (b *Book) History(item string, sides []string) []*Entry {
	entries := b.about(item, sides, 1)
	for _, e := range entries {
		entries = append(entries, b.replacing[e.ID]...)
	}
	slices.SortFunc(entries, func(x, y *Entry) int { return cmp.Or(x.Time.Compare(y.Time), cmp.Compare(x.ID, y.ID)) })
	return slices.Compact(entries)
}

// UndoLatest returns the entries that undo what is still in force of the latest decision.
func (b *Book) UndoLatest() (undoing []journal.Entry) {
	file := ""
	for _, e := range slices.Backward(b.Entries) {
		if e.InForce && (file == "" || e.File == file) {
			file, undoing = e.File, append(undoing, journal.Entry{Item: e.Item, Kind: e.Kind, Action: Undo, Replaces: []string{e.ID}})
		}
	}
	return undoing
}

// Settled returns the latest entry in force about a text or a merge. If those in
// force disagree it returns nil and true: the item is open again.
func (b *Book) Settled(item string) (latest *Entry, reopened bool) {
	for _, e := range b.InForce(item, nil) {
		if latest != nil && (e.Action != latest.Action || e.Into != latest.Into) {
			return nil, true
		}
		latest = e
	}
	return latest, false
}

// Verdicts returns what holds of model-written texts, by id.
func (b *Book) Verdicts() map[string]written.Verdict {
	verdicts := map[string]written.Verdict{}
	for item := range b.byItem {
		switch e, _ := b.Settled(item); {
		case e == nil || e.Kind != OfText:
		case e.Action == Approve:
			verdicts[item] = written.Approved
		default:
			verdicts[item] = written.Rejected
		}
	}
	return verdicts
}

// Rulings returns the decisions in force on conflicts, by side.
func (b *Book) Rulings() map[string][]dispute.Ruling {
	rulings := map[string][]dispute.Ruling{}
	for side, entries := range b.bySide {
		for _, e := range entries {
			if !e.InForce {
				continue
			}
			rulings[side] = append(rulings[side], dispute.Ruling{
				ID: e.ID, By: e.By, When: e.Time.Format(time.DateOnly), Why: e.Why, Kept: slices.Contains(e.Kept, side),
			})
		}
	}
	return rulings
}

// Merges returns, for each key that the glossary or a person merged away, the key that it ends up in.
func (b *Book) Merges(g Glossary) map[string]string {
	into := map[string]string{}
	final := func(key string) string {
		for into[key] != "" {
			key = into[key]
		}
		return key
	}
	merge := func(from, to string) {
		if from, to = final(from), final(to); from != to && from != "" && to != "" {
			into[from] = to
		}
	}
	for _, term := range g.Terms {
		for _, key := range term.OtherKeys {
			merge(key, term.Key)
		}
	}
	for _, e := range b.Entries {
		if settled, _ := b.Settled(e.Item); settled == e && e.Action == Merge {
			merge(e.From, e.Into)
		}
	}
	for key := range into {
		into[key] = final(key)
	}
	return into
}

// KindOf returns OfConflict or OfTimeline.
func KindOf(g *dispute.Group) string {
	if g.Timeline {
		return OfTimeline
	}
	return OfConflict
}

// Someone is the name of whoever runs the program.
func Someone() string {
	if current, err := user.Current(); err == nil && current.Username != "" {
		return current.Username
	}
	return "someone"
}

// MergeID is the id of the review item for merging two pages.
func MergeID(a, b string) string { return dispute.Hash(Merge, min(a, b), max(a, b)) }
