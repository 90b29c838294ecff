package broad

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

const (
	summaryClaims = 8
	profileClaims = 4
	sourcesRead   = 40
)

// Reply is the answer to a broad question.
type Reply struct {
	Claims []provenance.Claim
	// Pages say more; the first is the one that the answer comes from.
	Pages []*directory.Page
	// Warning, if any, says which of several things the question was taken to mean.
	Warning string
	// Missing says that the question has no answer, for the reason in Warning, and must not go on to the search.
	Missing bool

	// about is the page of just what is summarised, if it has one.
	about *directory.Page
}

// asker looks up what a question names.
type asker struct{ *retrieve.Corpus }

// Answer replies to the question. A reply without claims means that it names nothing that the wiki has.
func (q Question) Answer(ctx context.Context, c *retrieve.Corpus, index retrieve.Index) (reply Reply, err error) {
	a := asker{c}
	for _, r := range q {
		switch r.intent {
		case summary:
			reply = a.summary(r.names[0])
		case themes:
			reply = a.themes(r.names[0])
		case relation:
			reply = a.relation(a.subject(r.names[0]), a.subject(r.names[1]))
		case usage, calls:
			if reply, err = a.uses(ctx, index, r); err != nil {
				return reply, err
			}
		case identity:
			reply = a.identity(a.subject(r.names[0]))
		}
		if len(reply.Claims) > 0 || reply.Missing {
			break
		}
	}
	reply.Claims = slices.DeleteFunc(excerpt.FirstDistinct(reply.Claims, len(reply.Claims)), func(claim provenance.Claim) bool { return !c.Allows(claim.Passage.ID) })
	reply.Pages = slices.DeleteFunc(reply.Pages, func(p *directory.Page) bool { return p == nil })
	return reply, nil
}

// named returns the pages called by a name, with or without its article, that
// have anything in scope: one of exactly that title first, then the heaviest.
func (a asker) named(name string) (pages []*directory.Page) {
	names := []string{name}
	if article, rest, _ := strings.Cut(name, " "); slices.Contains([]string{"the", "a", "an", "package"}, strings.ToLower(article)) {
		names = append(names, rest, strings.TrimSuffix(strings.TrimSuffix(rest, " package"), " type"))
	}
	add := func(p *directory.Page) {
		if p != nil && len(pages) < sourcesRead && p.Type != "answer" && !slices.Contains(pages, p) && a.inScope(p) {
			pages = append(pages, p)
		}
	}
	for _, name := range names {
		add(a.Pages.Of(subject.Key(name)))
		for p := range a.Pages.Named(name) {
			add(p)
		}
	}
	exact := func(p *directory.Page) int { return min(slices.Index(names, p.Title), 0) }
	slices.SortStableFunc(pages, func(p, q *directory.Page) int { return cmp.Or(exact(q)-exact(p), q.Weight-p.Weight) })
	return pages
}

func (a asker) inScope(p *directory.Page) bool {
	if !a.Filter.Limited {
		return true
	}
	if part := a.Sources.Part(p.Key); part != nil {
		return a.Filter.Has(part.Source.ID)
	}
	return slices.ContainsFunc(a.Names.Mentions(p.Key), func(m provenance.Mention) bool { return a.Filter.Has(m.Source) })
}

// subject returns the page of the name, term, type or package that a name means,
// or nil. A term that several contracts each define means none of them.
func (a asker) subject(name string) *directory.Page {
	pages := slices.DeleteFunc(a.named(name), func(p *directory.Page) bool {
		return p.Type != "entity" && p.Type != "concept" && p.Package() == ""
	})
	if len(pages) == 0 || len(pages) > 1 && pages[0].Type == "concept" && !directory.IsSharedKey(pages[0].Key) {
		return nil
	}
	return pages[0]
}

// sources returns the main sources in scope, longest first.
func (a asker) sources() (sources []*provenance.Source) {
	if a.Filter.Limited {
		sources = a.Selected()
	} else {
		for _, p := range excerpt.Heaviest(a.Corpus, "sources", sourcesRead) {
			if whole := a.Sources.Part(p.Key); whole != nil { // during an ingest a page may outlive its source
				sources = append(sources, whole.Source)
			}
		}
	}
	slices.SortFunc(sources, func(s, t *provenance.Source) int { return cmp.Or(t.Size-s.Size, strings.Compare(s.Path, t.Path)) })
	return sources[:min(len(sources), sourcesRead)]
}

func (a asker) summary(name string) Reply {
	if s := a.document(name); s != nil && s.Format != chunk.SourceCode {
		return a.aboutSource(s)
	}
	if all, one := meansAll(name); all && !one {
		return a.overview(name)
	}
	if parts := a.chapters(name); len(parts) > 0 {
		reply := a.summarise(parts[0])
		if len(parts) > 1 {
			reply.Warning = fmt.Sprintf("%d sections fit %q; this is %s in %s. Name the book or part too for another",
				len(parts), name, strings.Join(parts[0].Outline.Headings(parts[0].Section), " > "), parts[0].Source.Path)
		}
		return reply
	}
	if labels, rest := cutLabels(name); len(labels) == 1 && labels[0].kind == "chapter" && len(a.chapters("chapter 1 of "+rest)) > 0 {
		return Reply{Missing: true, Warning: fmt.Sprintf("there is no %s; the source's page lists the chapters", name)}
	}
	if p := a.subject(name); p != nil {
		return a.profile(p, summaryClaims)
	}
	return a.whichDocument(name)
}

// chapters returns the sections that a name such as "chapter 3 of book two", or a section's title, may mean.
func (a asker) chapters(name string) (parts []*provenance.Part) {
	if at := lastChapter().FindStringIndex(name); at != nil {
		for _, first := range a.chapters("chapter 1" + name[at[1]:]) {
			if len(parts) == 0 || parts[len(parts)-1].Source != first.Source {
				all := labelled(a.Corpus, first.Source, []label{{"chapter", anyNumber}})
				parts = append(parts, all[max(len(all)-1, 0):]...)
			}
		}
		return parts
	}
	labels, rest := cutLabels(name)
	if len(labels) == 0 {
		for _, p := range a.named(name) {
			if part := a.Sources.Part(p.Key); part != nil && part.Up != nil {
				parts = append(parts, part)
			}
		}
		return parts
	}
	sources := a.sources()
	if all, _ := meansAll(rest); !all {
		sources = []*provenance.Source{a.document(rest)}
	}
	for _, s := range sources {
		if s != nil && s.Format != chunk.SourceCode {
			parts = append(parts, labelled(a.Corpus, s, labels)...)
		}
	}
	return parts
}

// summarise answers with a part's main sentences, in the order of the text.
func (a asker) summarise(part *provenance.Part) Reply {
	claims := excerpt.InContext(a.Corpus, excerpt.Summary(a.Corpus, part, summaryClaims-2))
	slices.SortFunc(claims, provenance.CompareClaims)
	reply := Reply{Claims: claims}
	if len(claims) > 0 {
		within := claims[0].Passage.Part()
		for within.Up != nil && (within.Start > part.Start || within.End < part.End) {
			within = within.Up
		}
		reply.Pages = append(reply.Pages, a.Pages.Get(within.PageKey()))
		if within.Start == part.Start && within.End == part.End {
			reply.about = reply.Pages[0]
		}
	}
	return reply
}

// aboutSource summarises a source. For one with chapters it first says who or what its main subjects are.
func (a asker) aboutSource(s *provenance.Source) Reply {
	const introduced = 3
	whole := a.Sources.Whole(s)
	reply := a.summarise(whole)
	if len(whole.Parts()) == 0 {
		return reply
	}
	a.Corpus = a.Within(provenance.Only(s.ID))
	var leads []provenance.Claim
	for _, p := range excerpt.MainSubjects(a.Corpus, s, introduced) {
		leads = append(leads, excerpt.Profile(a.Corpus, p, 1)...)
	}
	reply.Claims = append(leads, reply.Claims...)
	return reply
}

// themes answers with the leading claim of each main topic, or of each main subject of one source.
func (a asker) themes(name string) (reply Reply) {
	var pages []*directory.Page
	all, one := meansAll(name)
	switch s := a.document(name); {
	case s != nil:
		a.Corpus = a.Within(provenance.Only(s.ID))
		pages = excerpt.MainSubjects(a.Corpus, s, summaryClaims)
		reply.Pages = append(reply.Pages, a.Pages.Get(s.PageKey()))
		if a.Pages.Count("sources") == 1 {
			reply.Pages = append(reply.Pages, a.Pages.Get(directory.OverviewKey))
		}
	case all && !one:
		pages = excerpt.Themes(a.Corpus)
		reply.Pages = append(reply.Pages, a.Pages.Get(directory.OverviewKey))
	default:
		return a.whichDocument(name)
	}
	for _, p := range pages {
		if claims := excerpt.Gist(a.Corpus, p); len(claims) > 0 && len(reply.Claims) < summaryClaims {
			reply.Claims, reply.Pages = append(reply.Claims, claims...), append(reply.Pages, p)
		}
	}
	const enough = 3
	if len(reply.Claims) < enough && all {
		for _, s := range a.sources() {
			if len(reply.Claims) < summaryClaims {
				reply.Claims = append(reply.Claims, excerpt.GistOfSource(a.Corpus, s)...)
			}
		}
	}
	reply.Claims = excerpt.InContext(a.Corpus, reply.Claims)
	return reply
}

// identity answers "Who is X?" if a source says so, or says so much of X that no one passage would do.
func (a asker) identity(p *directory.Page) Reply {
	const muchSaid = 40 // passages
	if p == nil {
		return Reply{}
	}
	if _, defined := excerpt.Definition(a.Corpus, p); !defined && (p.Weight < muchSaid || p.Weight < 4*p.Sources) {
		return Reply{}
	}
	return a.profile(p, profileClaims)
}

func (a asker) profile(p *directory.Page, n int) Reply {
	return Reply{Claims: excerpt.Profile(a.Corpus, p, n), Pages: []*directory.Page{p}, about: p}
}

// relation answers with the passages that have both subjects, or else with those that tie each to a third.
func (a asker) relation(from, to *directory.Page) Reply {
	if from == nil || to == nil || from == to {
		return Reply{}
	}
	if claims := excerpt.Between(a.Corpus, from, to, profileClaims); len(claims) > 0 {
		return Reply{Claims: claims, Pages: []*directory.Page{from, to}}
	}
	for _, via := range excerpt.InCommon(a.Corpus, from, to) {
		there, onward := excerpt.Between(a.Corpus, from, via, 1), excerpt.Between(a.Corpus, via, to, 1)
		if len(there) > 0 && len(onward) > 0 {
			return Reply{Claims: append(there, onward...), Pages: []*directory.Page{from, via, to}}
		}
	}
	return Reply{}
}
