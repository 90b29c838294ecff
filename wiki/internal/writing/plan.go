package writing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Choice is a page that a writer finds worth having, and the passages of a window, numbered from 1, that are evidence for it.
type Choice struct {
	Title, Type string
	Passages    []int
	// Replaces are the titles of other pages on the same subject, which are merged into it.
	Replaces []string
}

// Planned is what became of some choices.
type Planned struct {
	Pages []Target
	// Warnings say what was asked for and not done.
	Warnings []string
}

// filing is a page, and the claims of a window that go to it.
type filing struct {
	Target
	claims []provenance.Claim
}

// SavePlan journals that a window has been read, and where its passages belong. The caller is the workspace's writer.
func (s Store) SavePlan(ctx context.Context, w *Window, choices []Choice, by journal.Writing, g Guidance) (planned Planned, err error) {
	var filings []filing
	var merges [][2]Target
	err = s.Inspect(func(c *catalog.Catalog) {
		for _, choice := range choices {
			f, err := s.choose(c, w, choice, g)
			if err != nil {
				planned.Warnings = append(planned.Warnings, fmt.Sprintf("the page %q is not planned: %v", choice.Title, err))
				continue
			}
			for _, path := range f.keepToNamed(c, w) {
				planned.Warnings = append(planned.Warnings, fmt.Sprintf("%s is not filed under %q, which it never names", path, f.Title))
			}
			for _, title := range choice.Replaces {
				from, _ := s.find(c, title, "concept")
				if terms := lex.Terms(f.Title); from.Type == "" || !slices.ContainsFunc(lex.Terms(from.Title), func(term string) bool { return slices.Contains(terms, term) }) {
					planned.Warnings = append(planned.Warnings, fmt.Sprintf("%q is not merged into %q, as no page has that title or the two share no word", title, f.Title))
				} else {
					merges = append(merges, [2]Target{from, f.Target})
				}
			}
			filings, planned.Pages = append(filings, f), append(planned.Pages, f.Target)
		}
		filings = append(filings, architecture(w, filings)...)
		filings = append(filings, byName(c, w, filings)...)
	})
	for _, merge := range merges {
		if failed := s.Merge(merge[0], merge[1], by); errors.Is(failed, files.ErrInvalid) {
			planned.Warnings = append(planned.Warnings, failed.Error())
		} else {
			err = errors.Join(err, failed)
		}
	}
	if err != nil {
		return planned, err
	}
	return planned, s.journalPlans(ctx, w, filings, by.Author)
}

func (s Store) choose(c *catalog.Catalog, w *Window, choice Choice, g Guidance) (f filing, err error) {
	for _, n := range slices.Compact(slices.Sorted(slices.Values(choice.Passages))) {
		if n >= 1 && n <= len(w.Passages) {
			f.claims = append(f.claims, w.Passages[n-1].Claims()...)
		}
	}
	if len(f.claims) == 0 {
		return f, errors.New("it names no passage of the window")
	}
	kind := strings.ToLower(strings.TrimSpace(choice.Type))
	if kind == "source" {
		f.Target = TargetOf(c, f.claims[0].Source().PageKey())
		f.claims = lists.Filter(f.claims, func(claim provenance.Claim) bool { return claim.Source().PageKey() == f.Key })
		return f, nil
	}
	if f.Target, err = s.Find(c, choice.Title, kind, g); err != nil {
		return f, err
	}
	if old := TargetOf(c, f.Key); c.Articles.Has(f.Key) || old.Title != "" && !directory.IsSharedKey(f.Key) {
		f.Target = old
		return f, nil
	}
	if old := TargetOf(c, f.Key); named(old.Type) && named(f.Type) { // rules tell a name from a term better than a small model does
		f.Type = old.Type
	}
	if f.Title = prose.Unwrap(choice.Title); f.Key != directory.OverviewKey {
		if reason := gate.Topic(f.Title, w.Claims()); reason != "" {
			return f, errors.New(gate.Clause(reason))
		}
	}
	return f, nil
}

// architecture gives code an overview if the writer has planned none. Its evidence is the comments and signatures at the head of each file.
func architecture(w *Window, chosen []filing) []filing {
	f := filing{Target: Target{Key: subject.Key("Architecture"), Title: "Architecture", Type: overview}}
	for _, p := range w.Passages {
		if p.Source.Format == chunk.SourceCode && p.ID < p.Source.First+2 {
			f.claims = append(f.claims, lists.Filter(p.Claims(), func(claim provenance.Claim) bool { return claim.Kind != chunk.Verbatim })...)
		}
	}
	planned := slices.ContainsFunc(chosen, func(f filing) bool { return f.Type == overview })
	if other := slices.ContainsFunc(w.Pages, func(t Target) bool { return t.Type == overview && t.Key != f.Key }); planned || other || len(f.claims) == 0 {
		return nil
	}
	return []filing{f}
}

// byName files each sentence whose grammatical subject has an article, or is to have one, wherever the writer put its passage.
func byName(c *catalog.Catalog, w *Window, chosen []filing) (filings []filing) {
	places := map[string]int{}
	for _, claim := range w.Claims() {
		for s, about := range claim.PossibleSubjects() {
			key := c.Names.Canonical(s.Key)
			at := slices.IndexFunc(chosen, func(f filing) bool { return f.Key == key })
			if subject.Role(about.Role) < subject.Topic || at < 0 && !c.Articles.Has(key) {
				continue
			}
			if _, seen := places[key]; !seen {
				if places[key], filings = len(filings), append(filings, filing{Target: TargetOf(c, key)}); at >= 0 {
					filings[places[key]].Target = chosen[at].Target
				}
			}
			filings[places[key]].claims = append(filings[places[key]].claims, claim)
		}
	}
	return filings
}

// journalPlans writes a plan for each source of a window, so that each can go with its source.
func (s Store) journalPlans(ctx context.Context, w *Window, filings []filing, author string) error {
	staged := s.Root.Batch()
	var records []journal.Record[journal.Plan]
	for _, source := range slices.Compact(lists.Map(w.Passages, func(p *provenance.Passage) *provenance.Source { return p.Source })) {
		ids := func(claims []provenance.Claim) []string {
			return lists.Sorted(lists.Map(lists.Filter(claims, func(claim provenance.Claim) bool { return claim.Source() == source }), provenance.Claim.ID))
		}
		plan := journal.Plan{Author: author, Path: source.Path, Hash: source.Hash, Read: ids(w.Claims())}
		for _, f := range filings {
			if claims := ids(f.claims); len(claims) > 0 {
				plan.Pages = append(plan.Pages, journal.Planned{Page: f.Key, Title: f.Title, Type: f.Type, Claims: claims})
			}
		}
		file := journal.Plans.Add(&staged, source.Path, &plan)
		records = append(records, journal.Record[journal.Plan]{File: file, Event: plan})
	}
	if err := staged.Commit(); err != nil {
		return err
	}
	err := s.Update(func(c *catalog.Catalog) {
		var sources []*provenance.Source
		for _, record := range records {
			sources = append(sources, c.Articles.AddPlan(record)...)
		}
		fileAgain(c, sources)
		for _, p := range w.Passages {
			c.Articles.Release(chunkLease(p))
		}
	})
	return errors.Join(err, s.Refresh(context.WithoutCancel(ctx)))
}

func named(kind string) bool { return kind == entity || kind == "concept" }

// keepToNamed takes from an entity's filing the sources that never name it, and returns their paths.
// Under its title, what they say of another party would be read as said of it.
func (f *filing) keepToNamed(c *catalog.Catalog, w *Window) (left []string) {
	if f.Type != entity {
		return nil
	}
	names, mentions := map[*provenance.Source]bool{}, c.Names.Mentions(f.Key)
	f.claims = lists.Filter(f.claims, func(claim provenance.Claim) bool {
		s := claim.Source()
		if _, known := names[s]; !known {
			own := lists.Filter(w.Claims(), func(other provenance.Claim) bool { return other.Source() == s })
			if names[s] = slices.ContainsFunc(mentions, func(m provenance.Mention) bool { return m.Source == s.ID }) || gate.Label(f.Title, own) == ""; !names[s] {
				left = append(left, s.Path)
			}
		}
		return names[s]
	})
	return left
}
