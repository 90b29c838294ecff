package writing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// nearMatch is how like an edited sentence a statement must be to be listed as changed.
const nearMatch = 0.6

// anchorer ties the journal's statements to the sentences of one window.
type anchorer struct {
	c      *catalog.Catalog
	window written.Window
	tags   []string // of its source's paths
	claims []provenance.Claim
	byID   map[string]provenance.Claim
	filed  []*written.Statement
}

func newAnchorer(c *catalog.Catalog, w written.Window, tags []string) *anchorer {
	a := &anchorer{c: c, window: w, tags: tags, claims: sentencesOf(c.Claims, w), byID: map[string]provenance.Claim{}}
	for _, claim := range slices.Backward(a.claims) {
		a.byID[claim.ID()] = claim
	}
	return a
}

// find returns the claims with some ids: the first in the window, and the others there or nearest to it in its source.
func (a *anchorer) find(ids []string) (cited []provenance.Claim) {
	distance := func(claim provenance.Claim) int {
		return max(claim.Start-a.claims[0].Start, a.claims[0].Start-claim.Start)
	}
	for i, id := range ids {
		claim, ok := a.byID[id]
		if !ok {
			others := slices.DeleteFunc(a.c.Claims.ByID(id), func(other provenance.Claim) bool { return other.Source().ID != a.window.Source })
			if i == 0 || len(others) == 0 {
				return nil
			}
			claim = slices.MinFunc(others, func(x, y provenance.Claim) int { return cmp.Compare(distance(x), distance(y)) })
		}
		cited = append(cited, claim)
	}
	return cited
}

// add files a statement of a reading if its sentences are there. It meets the vetoes
// again, as the same sentences may now stand under another name.
func (a *anchorer) add(s journal.Statement, r *journal.Reading) {
	cited := a.find(s.Cites)
	if len(cited) == 0 {
		return
	}
	if s.Text == "" && r.Held && len(s.Contradicts) == 0 {
		return // there is no wording to approve, and the sentences are claims already
	}
	written := &written.Statement{
		ID: written.ID(s.Text, s.Cites), Text: s.Text, Author: r.Author, Held: r.Held, Waits: s.Waits, Copied: !slices.Contains(a.tags, r.Source),
		Subjects: fileUnder(s, cited), Repeats: s.Repeats, Contradicts: s.Contradicts,
	}
	if setStanding(a.c, written, cited); written.Void() {
		return
	}
	written.Cites = lists.Map(cited, provenance.Claim.Ref)
	a.filed = append(a.filed, written)
}

// borrow files what was written from earlier versions of an unread window.
// earlier is newest first, and the newest reading of a sentence holds.
func (a *anchorer) borrow(earlier []*journal.Reading) {
	taken := map[string]string{} // sentence: window
	for _, r := range earlier {
		newest := len(taken) == 0
		for _, id := range r.Sentences {
			if _, here := a.byID[id]; here && taken[id] == "" {
				taken[id] = r.Window
			}
		}
		for _, s := range r.Statements {
			if len(s.Cites) == 0 {
				continue
			}
			if from := taken[s.Cites[0]]; from == r.Window {
				a.add(s, r)
			} else if from == "" && newest && s.Text != "" && !s.Waits {
				a.addChanged(s, r)
			}
		}
	}
}

// addChanged lists a statement whose sentence is gone beside a new sentence that is much like it.
func (a *anchorer) addChanged(s journal.Statement, r *journal.Reading) {
	for _, claim := range a.claims {
		if !slices.Contains(r.Sentences, claim.ID()) && conflict.Similarity(s.Text, claim.Text()) >= nearMatch {
			a.filed = append(a.filed, &written.Statement{
				ID: written.ID(s.Text, s.Cites), Text: s.Text, Author: r.Author, Cites: []provenance.Ref{claim.Ref()}, Changed: true,
			})
			return
		}
	}
}

// commit makes what was filed the window's statements, and returns the keys of the pages that this may change.
func (a *anchorer) commit() []string {
	worded := map[provenance.Ref]bool{}
	for _, s := range a.filed {
		for _, ref := range s.Cites {
			worded[ref] = worded[ref] || s.Text != "" && !s.Changed && !s.Waits
		}
	}
	filed := slices.DeleteFunc(a.filed, func(s *written.Statement) bool {
		return s.Text == "" && len(s.Contradicts) == 0 && !slices.ContainsFunc(s.Cites, func(ref provenance.Ref) bool { return !worded[ref] })
	})
	const copies = 8 // bounds the work for a sentence that thousands of sources repeat
	for _, s := range filed {
		for _, id := range s.Contradicts {
			others := a.c.Claims.ByID(id)
			for _, other := range others[:min(len(others), copies)] {
				a.c.Disputes.Flag(a.c.Claims.Cited(s.Cites), other, s.Author)
			}
		}
	}
	return a.c.Written.Replace(a.window.First, a.window.Last, filed)
}

// fileWindow files a window's own readings, and reports whether it has any.
func fileWindow(c *catalog.Catalog, w written.Window, tags []string) (keys []string, read bool) {
	readings := c.Windows.Readings(w.ID)
	if len(readings) == 0 {
		return nil, false
	}
	a := newAnchorer(c, w, tags)
	for _, r := range readings {
		for _, s := range r.Statements {
			a.add(s, r)
		}
	}
	c.Windows.MarkRead(w)
	return a.commit(), true
}

// fileSource cuts a new source into windows and files what the journal holds
// for them. tags stand for the paths that the source has had.
func fileSource(c *catalog.Catalog, s *provenance.Source, tags []string) (keys []string) {
	var unread []written.Window
	current := map[string]bool{}
	for _, w := range cut(c.Claims, s) {
		c.Windows.Add(w)
		filed, read := fileWindow(c, w, tags)
		if keys, current[w.ID] = append(keys, filed...), true; !read {
			unread = append(unread, w)
		}
	}
	earlier := map[string][]*journal.Reading{} // by sentence
	for _, tag := range tags {
		for _, id := range c.Windows.ReadAt(tag) {
			if current[id] || len(unread) == 0 {
				continue
			}
			for _, r := range c.Windows.Readings(id) {
				for _, sentence := range r.Sentences {
					earlier[sentence] = append(earlier[sentence], r)
				}
			}
		}
	}
	for _, w := range unread {
		if len(earlier) == 0 {
			break
		}
		a := newAnchorer(c, w, tags)
		var readings []*journal.Reading
		for id := range a.byID {
			readings = append(readings, earlier[id]...)
		}
		slices.SortFunc(readings, func(x, y *journal.Reading) int {
			return cmp.Or(y.Time.Compare(x.Time), cmp.Compare(x.Window, y.Window))
		})
		a.borrow(slices.Compact(readings))
		keys = append(keys, a.commit()...)
	}
	for p := range c.Claims.Passages(s) {
		for _, claim := range p.Claims() {
			for _, against := range slices.Collect(c.Written.Against(claim.ID())) {
				c.Disputes.Flag(c.Claims.Cited(against.Cites), claim, against.Author)
			}
		}
	}
	return keys
}

// describing is the case of a subject's description, which need not be a sentence.
func describing(name, description string, cited []provenance.Claim) gate.Case {
	if description = strings.TrimRight(description, ".。"); !strings.Contains(fold.Lower(description), fold.Lower(name)) {
		description = name + " is " + description
	}
	return gate.Kept(description+".", cited, true)
}

// setStanding sets how a statement stands, and takes from it the descriptions that do not.
func setStanding(c *catalog.Catalog, s *written.Statement, cited []provenance.Claim) {
	if s.Text != "" {
		s.Checked = gate.Standing(c.Verdicts, gate.Kept(s.Text, cited, true))
	}
	s.Held, s.Unjudged = s.Held || s.Doubt != "", s.Text != "" && s.Judge == ""
	for i := range s.Subjects {
		about := &s.Subjects[i]
		if s.Held { // a reviewer sees only the statement
			about.Description, about.Aliases = "", nil
		}
		if about.Description == "" {
			continue
		}
		standing := gate.Standing(c.Verdicts, describing(about.Title, about.Description, cited))
		if s.Unjudged = s.Unjudged || standing.Judge == ""; standing.Doubt != "" {
			about.Description = ""
		}
	}
}

// Unjudged returns those of a statement's sentence and descriptions that wait for a judge.
func Unjudged(c *catalog.Catalog, s *written.Statement) (cases []gate.Case) {
	cited := c.Claims.Cited(s.Cites)
	add := func(text string, kept gate.Case) {
		if text != "" && gate.Standing(c.Verdicts, kept).Judge == "" {
			cases = append(cases, kept)
		}
	}
	add(s.Text, gate.Kept(s.Text, cited, true))
	for _, about := range s.Subjects {
		add(about.Description, describing(about.Title, about.Description, cited))
	}
	return cases
}

// Restate files a statement again after new verdicts, unless they make it Void, and owes its pages.
func Restate(c *catalog.Catalog, s *written.Statement) {
	if !s.Unjudged {
		return
	}
	keys := c.Written.Remove(s)
	if setStanding(c, s, c.Claims.Cited(s.Cites)); !s.Void() {
		keys = append(keys, c.Written.Add(s)...)
	}
	c.Owed.Add(keys)
}
