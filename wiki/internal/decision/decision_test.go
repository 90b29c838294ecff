package decision

import (
	"fmt"
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk/disktest"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

func TestParseSchema(t *testing.T) {
	for text, want := range map[string]string{
		"## Glossary\n- Purchase order: PO, order form\n":                   "map[PO:purchase order order form:purchase order] 0",
		"\ufeff# GLOSSARY\r\n### Buying\r\n1. **Purchase order**: `PO`\r\n": "map[PO:purchase order] 0",
		"## Glossary\n* 订单：采购单、定单\n":                                        "map[定单:订单 采购单:订单] 0",
		"## Glossary\n<!--\n- Carton: box\n-->\n## Other\n- Pallet: skid\n": "map[] 0",
		"## Glossary\n- Carton: box\n- Crate: box\n- box: case\n- Pallet\n": "map[box:carton] 3",
	} {
		s := ParseSchema(text)
		if got := fmt.Sprint((&Book{}).Merges(s.Glossary), len(s.Faults)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestWhatHolds(t *testing.T) {
	text := func(id, action string, replaces ...string) journal.Entry {
		return journal.Entry{ID: id, Item: "t", Kind: OfText, Action: action, Replaces: replaces}
	}
	merge := func(id, from, into string) journal.Entry {
		return journal.Entry{ID: id, Item: min(from, into) + max(from, into), Kind: OfMerge, Action: Merge, From: from, Into: into}
	}
	for name, c := range map[string]struct {
		entries []journal.Entry
		want    string
	}{
		"changed mind":    {[]journal.Entry{text("1", Approve), text("2", Reject, "1")}, "map[t:2] map[]"},
		"a slow clock":    {[]journal.Entry{text("2", Reject, "1"), text("1", Approve)}, "map[t:2] map[]"},
		"undone":          {[]journal.Entry{text("1", Approve), text("2", Undo, "1")}, "map[] map[]"},
		"clones agree":    {[]journal.Entry{text("1", Approve), text("2", Approve)}, "map[t:1] map[]"},
		"clones disagree": {[]journal.Entry{text("1", Approve), text("2", Reject)}, "map[] map[]"},
		"a chain":         {[]journal.Entry{merge("1", "a", "b"), merge("2", "b", "c")}, "map[] map[a:c b:c]"},
		"a circle":        {[]journal.Entry{merge("1", "a", "b"), merge("2", "b", "c"), merge("3", "c", "a")}, "map[] map[a:c b:c]"},
		"opposite merges": {[]journal.Entry{merge("1", "a", "b"), merge("2", "b", "a")}, "map[] map[]"},
	} {
		j := journal.Journal{Root: disktest.Root(t, t.TempDir())}
		batch := j.Root.Batch()
		for _, e := range c.entries {
			journal.Decisions.Add(&batch, journal.DecisionSubject, &journal.Decision{Entries: []journal.Entry{e}})
		}
		if err := batch.Commit(); err != nil {
			t.Fatal(err)
		}
		book, err := Load(j)
		if got := fmt.Sprint(book.Verdicts(), book.Merges(Glossary{})); got != c.want || err != nil {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}
