package written_test

import (
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/internal/fixture"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// withStores runs a test on two sources, whose only chunks are 1 and 2.
func withStores(t *testing.T, test func(*fixture.Ledger, written.Stores)) {
	l := fixture.New(t, "raw/a.md", "The ferry sails at dawn. It is never late.", "raw/b.md", "The ferry sails at noon.")
	l.Update(func() { test(l, written.Open(l.Tx, l.Records)) })
}

func statement(text string, chunk, index uint32) *written.Statement {
	return &written.Statement{
		ID: written.ID(text, nil), Text: text,
		Cites: []provenance.Ref{{Chunk: chunk, Index: index}}, Subjects: []written.Subject{{Key: "ferry"}},
	}
}

func texts(statements iter.Seq[*written.Statement]) string {
	var all []string
	for s := range statements {
		all = append(all, s.Text)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func stamp(second int64) journal.Stamp { return journal.Stamp{Time: time.Unix(second, 0)} }

func TestStatementsAreListedUntilTheirSourceGoes(t *testing.T) {
	withStores(t, func(l *fixture.Ledger, st written.Stores) {
		held, changed, other := statement("held", 1, 0), statement("changed", 1, 1), statement("other", 2, 0)
		held.Held, held.Unjudged, held.Contradicts = true, true, []string{"0123456789ab"}
		changed.Held, changed.Changed = true, true
		for _, s := range []*written.Statement{held, changed, other, other, statement("uncited", 9, 0)} {
			st.Written.Add(s)
		}
		a := l.Sources.At("raw/a.md")
		lists := func() []string {
			w := st.Written
			return []string{texts(w.From(a)), texts(w.About("ferry")), texts(w.Held()), texts(w.Unjudged()), texts(w.Against("0123456789ab")), texts(w.ByID(changed.ID[:6]))}
		}
		if got := lists(); !slices.Equal(got, []string{"changed held", "held other", "held", "held", "held", "changed"}) || st.Written.Count() != 3 {
			t.Errorf("got %q of %d", got, st.Written.Count())
		}
		st.Windows.SetReached(l.Claims.NextChunk())
		if pages := st.Drop(a, nil); !slices.Contains(pages, "ferry") || !slices.Contains(st.Leads.Owed(), a.PageKey()) {
			t.Errorf("the pages %q changed, and %q are due a lead", pages, st.Leads.Owed())
		}
		if got := lists(); !slices.Equal(got, []string{"", "other", "", "", "", ""}) || st.Written.Count() != 1 {
			t.Errorf("after the drop, got %q of %d", got, st.Written.Count())
		}
	})
}

func TestAWindowIsUnreadUntilItIsReadOrDropped(t *testing.T) {
	withStores(t, func(l *fixture.Ledger, stores written.Stores) {
		st := stores.Windows
		windows := []written.Window{{ID: "aa", First: provenance.Ref{Chunk: 1}}, {ID: "bb", First: provenance.Ref{Chunk: 1, Index: 1}}, {ID: "aa", First: provenance.Ref{Chunk: 2}}}
		for _, w := range windows {
			st.Add(w)
		}
		st.SetReached(3)
		st.MarkRead(windows[0])
		st.MarkRead(windows[0])
		if got := slices.Collect(st.Unread(1, 2)); !slices.Equal(got, windows[1:2]) || st.UnreadCount() != 2 {
			t.Errorf("unread: %v of %d", got, st.UnreadCount())
		}
		stores.Drop(l.Sources.At("raw/a.md"), nil)
		if got := slices.Collect(st.Called("aa")); !slices.Equal(got, windows[2:]) || st.UnreadCount() != 1 {
			t.Errorf("after the drop: %v, with %d unread", got, st.UnreadCount())
		}
	})
}

func TestReadingsComeOldestFirstAndLeadsNewestFirst(t *testing.T) {
	withStores(t, func(_ *fixture.Ledger, st written.Stores) {
		tag := written.SourceTag("raw/a.md")
		for _, second := range []int64{5000, 1, 9000} { // 5000 seconds are more microseconds than 32 bits hold
			st.Windows.AddReading(&journal.Reading{Stamp: stamp(second), Window: "aa", Source: tag})
			st.Leads.Add(&journal.Lead{Stamp: stamp(second), Page: "ferry", Basis: "basis", Sources: []string{tag}})
		}
		st.Leads.Drop(st.Leads.Of("ferry")[0])
		for _, leads := range [][]*journal.Lead{st.Leads.Of("ferry"), st.Leads.On("basis"), st.Leads.From(tag)} {
			if len(leads) != 2 || leads[0].Time.Unix() != 5000 || leads[1].Time.Unix() != 1 {
				t.Errorf("got the leads %+v", leads)
			}
		}
		if got := st.Windows.Readings("aa"); len(got) != 3 || got[0].Time.Unix() != 1 || !slices.Equal(st.Windows.ReadAt(tag), []string{"aa"}) {
			t.Errorf("got the readings %+v", got)
		}
		if st.Windows.DropReadings("aa"); len(st.Windows.Readings("aa"))+len(st.Windows.ReadAt(tag)) > 0 {
			t.Error("dropped readings are still found")
		}
	})
}

func TestALeaseEnds(t *testing.T) {
	withStores(t, func(_ *fixture.Ledger, st written.Stores) {
		end := time.Unix(1e9, 0)
		st.Windows.Lease("aa", end)
		if !st.Windows.Leased("aa", end.Add(-time.Second)) || st.Windows.Leased("aa", end) {
			t.Error("the lease does not last until its end")
		}
		if st.Windows.Release("aa"); st.Windows.Leased("aa", end.Add(-time.Second)) {
			t.Error("the lease outlasts its release")
		}
	})
}

func TestARefusalHoldsInAnyOrder(t *testing.T) {
	withStores(t, func(_ *fixture.Ledger, st written.Stores) {
		for _, order := range []string{"+-+", "-++", "++-"} {
			for _, sign := range order {
				st.Verdicts.AddJudgements([]journal.Judgement{{Key: order, Judge: string(sign), Stands: sign == '+'}})
			}
			if got, found := st.Verdicts.Judgement(order); !found || got.Stands || got.Judge != "-" {
				t.Errorf("%s: got %+v", order, got)
			}
		}
	})
}

func TestHeldTextIsShownOnlyOnceApproved(t *testing.T) {
	withStores(t, func(_ *fixture.Ledger, st written.Stores) {
		for verdict, want := range map[written.Verdict][2]bool{written.Undecided: {true, false}, written.Approved: {true, true}, written.Rejected: {false, false}} {
			st.Verdicts.Set("id", verdict)
			if got := [2]bool{st.Verdicts.Shows("id", false), st.Verdicts.Shows("id", true)}; got != want {
				t.Errorf("verdict %d: free and held text show %v, want %v", verdict, got, want)
			}
		}
	})
}
