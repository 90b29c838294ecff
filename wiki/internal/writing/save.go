package writing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// ErrChanged says that a source changed while a draft that cites it was being checked.
var ErrChanged = files.NotFound("a source changed while the draft was checked, so nothing was saved; fetch its claims and write again")

// Save journals a checked Edit, unless it changes nothing. The caller is the workspace's writer, and publishes afterwards.
func (s Store) Save(ctx context.Context, e *Edit) error {
	revision, wanted := new(journal.Revision), false
	err := s.View(func(c *catalog.Catalog) (err error) {
		wanted, err = s.revise(c, e, revision)
		return err
	})
	if err != nil || !wanted {
		return err
	}
	staged := s.Root.Batch()
	file := journal.Revisions.Add(&staged, e.Key, revision)
	if err := staged.Commit(); err != nil {
		return err
	}
	err = s.Update(func(c *catalog.Catalog) {
		c.Articles.AddRevision(journal.Record[journal.Revision]{File: file, Event: *revision})
		c.Articles.Release(e.Key)
		e.Lead = leadOf(c.Articles.Latest(e.Key))
	})
	return cmp.Or(err, s.Refresh(context.WithoutCancel(ctx)))
}

func leadOf(a *article.Article) (text string) {
	for s := range article.Sentences(a.Section(article.SectionID(""))) {
		text = prose.Join(text, s.Text)
	}
	return strings.TrimSpace(text)
}

// revise settles the draft beside the article as it now stands, and fills in the revision and the Outcome.
func (s Store) revise(c *catalog.Catalog, e *Edit, r *journal.Revision) (wanted bool, err error) {
	base := c.Articles.Latest(e.Key)
	if shown := c.Articles.Get(e.Key); e.ByHand && shown != nil {
		base = shown
	}
	e.Replaces, e.Lead = leadOf(base), leadOf(base)
	drafted := func(section article.Section) bool { return slices.ContainsFunc(e.Sections, sameSection(section)) }
	others := lists.Filter(base.Sections, func(section article.Section) bool { return e.Keep && !drafted(section) })
	s.resolveLinks(c, e)
	sections, refused := article.Settle(e.Sections, others)
	e.Refused = append(e.Refused, refused...)
	for sentence := range article.Sentences(sections...) {
		if sentence.Text != "" {
			if e.Accepted = append(e.Accepted, sentence.Statement()); !sentence.Recalled {
				e.Fresh++
			}
		}
	}
	if len(e.Accepted) == 0 && len(refused) > 0 && !slices.ContainsFunc(slices.Collect(article.Sentences(sections...)), func(s *article.Sentence) bool { return s.Waits }) {
		sections, others, e.Keep = nil, base.Sections, true // quotes alone do not displace what is there
		e.warn("no sentence passed, so the text of %s stays as it was", e.Title)
	}
	order := orderOf(base.Sections, sections, e.Keep)
	for _, old := range base.Sections {
		if !slices.Contains(order, old.ID) && Unshown(c, old) {
			order = append(order, old.ID)
		} else if !slices.Contains(order, old.ID) {
			sections = append(sections, article.Section{ID: old.ID})
		} else if slices.Contains(e.Settles, old.ID) && !slices.ContainsFunc(sections, sameSection(old)) {
			sections = append(sections, old)
		}
	}
	*r = journal.Revision{Writing: e.By, Page: e.Key, Title: e.Title, Type: e.Type, Read: e.Read}
	if !c.Articles.Revise(r, base, sections, order) {
		return false, ErrChanged
	}
	if err := s.name(c, e, r, article.Cited(slices.Concat(sections, others)...)); err != nil {
		return false, err
	}
	for _, sides := range e.disagreeing {
		if reason := c.Disputes.Refute(sides[0], sides[1]); reason != "" {
			e.warnUnfiled(sides[0], sides[1], reason)
		} else {
			r.Disagreements = append(r.Disagreements, [2]journal.Anchor{c.Articles.Anchor(sides[0]), c.Articles.Anchor(sides[1])})
		}
	}
	for _, section := range sections {
		if old := base.Section(section.ID); len(section.Blocks) == 0 && len(old.Blocks) > 0 {
			e.Removed = append(e.Removed, old.Heading)
		} else if !article.Same(old, section) {
			e.Revised = append(e.Revised, section.Heading)
		}
	}
	reordered := !slices.Equal(order, lists.Map(base.Sections, func(s article.Section) string { return s.ID }))
	changes := len(r.Sections)+len(r.Aliases) > 0 || base.Shows() && (r.Renames || reordered)
	// What is built on a revision that waits would otherwise publish it.
	r.Held = changes && (r.Held && len(e.Revised)+len(e.Removed)+len(r.Aliases) > 0 || r.Held && r.Renames || len(base.Waiting) > 0 && !e.ByHand)
	e.By.Held = r.Held
	return changes || len(r.Read)+len(r.Disagreements) > 0, nil
}

// Unshown reports whether a section has only links to pages that are not there yet. A draft made from the page's file lacks it, and does not mean to remove it.
func Unshown(c *catalog.Catalog, section article.Section) bool {
	return len(section.Blocks) > 0 && !slices.ContainsFunc(section.Blocks, func(b article.Block) bool { return b.Kind != journal.SeeAlso || c.Pages.Of(b.Label) != nil })
}

func sameSection(a article.Section) func(article.Section) bool {
	return func(b article.Section) bool { return a.ID == b.ID }
}

// orderOf is the draft's order or, with keep, the article's with each new section after the one that it follows in the draft.
func orderOf(base, drafted []article.Section, keep bool) (order []string) {
	for i := 0; keep && i < len(base); i++ {
		order = append(order, base[i].ID)
	}
	for i, section := range drafted {
		switch {
		case slices.Contains(order, section.ID):
		case section.ID == article.SectionID(""):
			order = slices.Insert(order, 0, section.ID)
		case i > 0 && drafted[i-1].ID != article.SectionID(""):
			order = slices.Insert(order, slices.Index(order, drafted[i-1].ID)+1, section.ID)
		default:
			order = append(order, section.ID)
		}
	}
	return order
}

// name checks a new title and aliases against what the page cites, and puts them in the revision.
func (s Store) name(c *catalog.Catalog, e *Edit, r *journal.Revision, cited []provenance.Claim) error {
	now := TargetOf(c, e.Key)
	if p := c.Pages.Get(e.Key); p != nil {
		now.Title, now.Type = p.Title, p.Type
	}
	if e.Title != now.Title {
		if reason := gate.Topic(e.Title, cited); reason != "" && now.Title == "" {
			return files.Invalid("the title %q is refused, as %s; choose one that the cited sentences bear out", e.Title, gate.Clause(reason))
		} else if reason != "" {
			e.Refused, r.Title = append(e.Refused, article.Refusal{Text: e.Title, Reason: reason, Judge: gate.ByRules}), now.Title
		}
	}
	r.Renames = e.Renames && (r.Title != now.Title || r.Type != now.Type)
	for _, alias := range e.Aliases {
		if alias = prose.Unwrap(alias); !article.IsAlias(alias, cited) {
			e.Refused = append(e.Refused, article.Refusal{Text: alias, Reason: "is an alias that no cited sentence has", Judge: gate.ByRules})
		} else if !slices.Contains(c.Articles.Latest(e.Key).Aliases, alias) {
			r.Aliases = append(r.Aliases, alias)
		}
	}
	return nil
}

// resolveLinks gives each link of the draft the key of its page. One to a page that is not there becomes a link when that is written.
func (s Store) resolveLinks(c *catalog.Catalog, e *Edit) {
	resolve := func(target *string) {
		key, found := s.linkKey(c, e.Target, *target)
		if !found {
			e.warn("there is no page %q yet, so the link to it is not shown until there is", *target)
		}
		*target = key
	}
	for _, section := range e.Sections {
		for i := range section.Blocks {
			if block := &section.Blocks[i]; block.Kind == journal.SeeAlso {
				resolve(&block.Label)
			}
		}
	}
	for sentence := range article.Sentences(e.Sections...) {
		for i := range sentence.Marks {
			if m := &sentence.Marks[i]; m.Kind == journal.Link && sentence.Text != "" {
				resolve(&m.Target)
			}
		}
		sentence.Marks = slices.DeleteFunc(sentence.Marks, func(m journal.Mark) bool {
			wrong := m.Kind == journal.Link && sentence.Text != "" && namesAnother(c, m.Text, m.Target)
			if wrong {
				e.warn("%q is not linked to %q, as it is the name of another page", m.Text, TargetOf(c, m.Target).Title)
			}
			return wrong
		})
	}
}
