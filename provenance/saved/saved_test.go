package saved_test

import (
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/internal/fixture"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/saved"
	"github.com/ibid-wiki/ibid/provenance/written"
)

const (
	question = "How high is the Orla Bridge?"
	fact     = "The Orla Bridge is 40 metres high."
)

var key = saved.Key(question)

func withStore(l *fixture.Ledger, test func(*saved.Store)) {
	l.Update(func() { test(saved.Open(l.Tx, l.Records, l.Disputes)) })
}

// answered has a source, and an answer in some words that cites its fact.
func answered(t *testing.T, source, words string) *fixture.Ledger {
	l := fixture.New(t, "raw/a.md", source)
	withStore(l, func(st *saved.Store) {
		sentence := journal.AnswerSentence{Text: words, Cites: []journal.Anchor{st.AnchorOf(l.Claim(fact))}}
		st.Set(key, st.Placed(key, journal.Answer{Question: question, Sentences: []journal.AnswerSentence{sentence}}))
		st.SetMark(1)
	})
	return l
}

func TestKeyIgnoresCaseSpacingAndTheClosingMark(t *testing.T) {
	if saved.Key("how  high is the ORLA bridge") != key || saved.Key("How long is the Orla Bridge?") == key {
		t.Error("the key does not follow the question's words")
	}
}

func TestAnAnswerFollowsItsSentence(t *testing.T) {
	for name, c := range map[string]struct {
		path, text               string
		changed, stale, disputed bool
	}{
		"another source":  {path: "raw/b.md", text: "Pets are welcome."},
		"an edit near it": {path: "raw/a.md", text: "It rained.\n\nThe Orla Bridge is\n40 metres high.", changed: true},
		"an edit of it":   {path: "raw/a.md", text: "The Orla Bridge is 45 metres high.", changed: true, stale: true},
		"a conflict":      {path: "raw/b.md", text: "The Orla Bridge is 45 metres high.", changed: true, disputed: true},
	} {
		l := answered(t, fact, "")
		l.Put(journal.Copy{Path: c.path}, c.text)
		withStore(l, func(st *saved.Store) {
			now, changed := st.Current(st.Get(key))
			if changed != c.changed || now.Stale != c.stale || (len(now.Against) == 2) != c.disputed {
				t.Errorf("%s: changed %t to %+v", name, changed, now)
			}
			if !c.stale && !slices.Equal(now.Anchored, []provenance.Ref{l.Claim(fact).Ref()}) {
				t.Errorf("%s: anchored at %v", name, now.Anchored)
			}
		})
	}
}

func TestARepeatedSentenceIsKnownByItsHeading(t *testing.T) {
	const north, south = "## North\n\n" + fact + "\n\n", "## South\n\n" + fact + "\n\n"
	l := answered(t, north+south, "")
	l.Put(journal.Copy{Path: "raw/a.md"}, south+north)
	withStore(l, func(st *saved.Store) {
		if got := provenance.CiteAll(st.Resolve(st.Get(key).Answer)[0].Claims); len(got) != 1 || got[0].Heading != "North" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAnAnswerFollowsARenameAndGoesWithItsSource(t *testing.T) {
	l := answered(t, fact, "")
	l.Delete("raw/a.md")
	l.Put(journal.Copy{Path: "raw/new.md", RenamedFrom: "raw/a.md"}, fact)
	withStore(l, func(st *saved.Store) {
		a, renamed := st.Renamed()[key]
		if !renamed || a.Sentences[0].Cites[0].Path != "raw/new.md" {
			t.Fatalf("got %+v", a)
		}
		if left := st.Without(a, l.Selected()); len(left.Sentences) > 0 || left.Withdrawn != 1 || len(a.Sentences[0].Cites) != 1 {
			t.Errorf("without its source, %+v is %+v", a, left)
		}
	})
}

func TestDoubtedWordsAreWithheldUntilApproved(t *testing.T) {
	const words = "The Orla Bridge is 90 metres high."
	l := answered(t, fact, words)
	withStore(l, func(st *saved.Store) {
		before := st.Resolve(st.Get(key).Answer)[0]
		written.OpenVerdicts(l.Tx).Set(before.ID, written.Approved)
		if after := st.Resolve(st.Get(key).Answer)[0]; before.Doubt == "" || before.Shown() != "" || after.Shown() != words {
			t.Errorf("shows %q, and %q once approved", before.Shown(), after.Shown())
		}
	})
}

func TestOnlyALikeQuestionIsSeeded(t *testing.T) {
	withStore(answered(t, fact, ""), func(st *saved.Store) {
		for asked, want := range map[string]int{question: 1, "How high is the old Orla Bridge?": 1, "How high is the Tay Bridge?": 0} {
			if got := st.Seeds(asked); len(got) != want {
				t.Errorf("%q: got %v", asked, got)
			}
		}
		if st.Set(key, nil); len(st.Seeds(question))+len(slices.Collect(st.All())) > 0 {
			t.Error("a removed answer is still found")
		}
	})
}
