package page

import (
	"math/bits"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

const (
	hubClass       = 3 // the lightest class that can be a hub
	heaviestClass  = 8
	fewestMembers  = 3
	membersListed  = 60
	membersInTitle = 4
)

// Class rounds a page's weight to a power of two, up to a limit. Ties compare
// classes, so those around a page are worked out again only when it doubles or
// halves, and never once it is large.
func Class(p *directory.Page) int {
	if p == nil || !directory.IsSharedKey(p.Key) {
		return 0
	}
	if class := min(bits.Len(uint(p.Weight)), heaviestClass); class >= hubClass {
		return class
	}
	return 0
}

// TieOf returns the tie that a page should have: to the page of a heavier class
// that shares most of its passages, allowing for how common that page's subject is.
func TieOf(c *retrieve.Corpus, key string) (tie directory.Tie) {
	p := c.Pages.Get(key)
	if p == nil || !directory.IsSharedKey(key) || p.Weight < 2 || Class(p) == heaviestClass {
		return tie
	}
	best := 0
	for other, shared := range excerpt.Together(c, key, excerpt.Ranked(c, key)) {
		if Class(other) <= Class(p) || shared < 2 && p.Weight >= excerpt.ManyMentions {
			continue
		}
		if score := shared * shared * shared << (heaviestClass - Class(other)); score > best || score == best && other.Key < tie.Hub {
			tie, best = directory.Tie{Hub: other.Key, Weight: p.Weight}, score
		}
	}
	return tie
}

func planTopic(c *retrieve.Corpus, key string) *directory.Page {
	hub, members := excerpt.Topic(c, key, membersListed)
	if hub == nil || len(members) < fewestMembers {
		return nil
	}
	p := &directory.Page{Key: key, Name: "topics/around-" + md.Slug(hub.Title), Type: "topic", Title: "Around " + hub.Title, Weight: hub.Weight, Sources: hub.Sources}
	titles := []string{hub.Title}
	for i, member := range members {
		if p.Weight += member.Weight; i < membersInTitle {
			titles = append(titles, member.Title)
		}
	}
	if len(members) > membersInTitle {
		titles = append(titles, "others")
	}
	p.Description = prose.Clip(md.Series(titles), excerpt.DescriptionLength)
	return p
}

// topic writes the page of a hub and the pages that gather around it.
func (w *writer) topic() {
	hub, members := excerpt.Topic(w.c.Corpus, w.page.Key, membersListed)
	if hub == nil {
		return
	}
	w.writtenLead()
	w.paragraph("This topic gathers the pages whose subjects the sources mention most with " + w.link(hub) + ".")
	w.linked[hub.Key] = true
	for _, claim := range excerpt.MainAbout(w.c.Corpus, hub.Key, 1) {
		w.quote(excerpt.Run(w.c.Corpus, claim, excerpt.RunSentences-1)...)
	}
	w.writtenClaims()
	var others []*directory.Page
	around := w.c.Names.Mentions(hub.Key)
	for i, member := range members {
		var run []provenance.Claim
		if i < excerpt.MembersQuoted {
			run = excerpt.Introduction(w.c.Corpus, member, around)
		}
		if len(run) == 0 || w.shown[run[len(run)-1].Ref()] {
			others = append(others, member)
			continue
		}
		w.heading(w.link(member))
		w.linked[member.Key] = true
		w.quote(run...)
	}
	w.conflictsOver(w.order, "")
	w.row("Also in this topic", w.links(others))
}

// topics links to the topic that the page is the hub of and the one that it belongs to.
func (w *writer) topics() {
	var topics []*directory.Page
	for _, hub := range []string{w.page.Key, w.c.Pages.Tie(w.page.Key).Hub} {
		if p := w.c.Pages.Get(directory.TopicKey + hub); p != nil && hub != "" {
			topics = append(topics, p)
		}
	}
	w.row("Topics", w.links(topics))
}
