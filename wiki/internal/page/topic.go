package page

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// TopicKey and the key of a hub make the key of a topic's page.
const TopicKey = "topic:"

const (
	hubClass       = 3 // the lightest class that can be a hub
	heaviestClass  = 8
	fewestMembers  = 3
	membersQuoted  = 12
	membersListed  = 60
	membersInTitle = 4
)

// Class rounds a page's weight to a power of two, up to a limit. Ties compare
// classes, so those around a page are worked out again only when it doubles or
// halves, and never once it is large.
func Class(p *catalog.Page) int {
	if p == nil || !Clusters(p.Key) {
		return 0
	}
	if class := min(bits.Len(uint(p.Weight)), heaviestClass); class >= hubClass {
		return class
	}
	return 0
}

// Clusters reports whether a key is a name's or a term's that sources share.
// Every other kind of key has a prefix, and a name's key has no colon.
func Clusters(key string) bool { return !strings.Contains(key, ":") }

// TieOf returns the tie that a page should have: to the page of a heavier class
// that shares most of its passages, allowing for how common that page's subject is.
func TieOf(c *catalog.Catalog, key string) (tie catalog.Tie) {
	p := c.Page(key)
	if p == nil || !Clusters(key) || p.Weight < 2 || Class(p) == heaviestClass {
		return tie
	}
	best := 0
	for other, shared := range together(c, key, ranked(c, key)) {
		if Class(other) <= Class(p) || shared < 2 && p.Weight >= manyMentions {
			continue
		}
		if score := shared * shared * shared << (heaviestClass - Class(other)); score > best || score == best && other.Key < tie.Hub {
			tie, best = catalog.Tie{Hub: other.Key, Weight: p.Weight}, score
		}
	}
	return tie
}

func firstOf(pages iter.Seq[*catalog.Page], n int) (first []*catalog.Page) {
	for p := range pages {
		if len(first) == n {
			break
		}
		first = append(first, p)
	}
	return first
}

// circle returns a topic's hub, or nil if it has no page, and its heaviest members.
func circle(c *catalog.Catalog, key string, n int) (hub *catalog.Page, members []*catalog.Page) {
	key = strings.TrimPrefix(key, TopicKey)
	return c.Page(key), firstOf(c.Members(key), n)
}

func planTopic(c *catalog.Catalog, key string) *catalog.Page {
	hub, members := circle(c, key, membersListed)
	if hub == nil || len(members) < fewestMembers {
		return nil
	}
	p := &catalog.Page{Key: key, Name: "topics/around-" + md.Slug(hub.Title), Type: "topic", Title: "Around " + hub.Title, Weight: hub.Weight, Sources: hub.Sources}
	titles := []string{hub.Title}
	for i, member := range members {
		if p.Weight += member.Weight; i < membersInTitle {
			titles = append(titles, member.Title)
		}
	}
	if len(members) > membersInTitle {
		titles = append(titles, "others")
	}
	p.Description = prose.Clip(md.Series(titles), descriptionLength)
	return p
}

// topic writes the page of a hub and the pages that gather around it.
func (w *writer) topic() {
	hub, members := circle(w.c, w.page.Key, membersListed)
	if hub == nil {
		return
	}
	w.writtenLead()
	w.paragraph("This topic gathers the pages whose subjects the sources mention most with " + w.link(hub) + ".")
	w.linked[hub.Key] = true
	for _, claim := range mainAbout(w.c, hub.Key, 1) {
		w.quote(runFrom(w.c, claim, runSentences-1)...)
	}
	w.writtenClaims()
	var others []*catalog.Page
	around := w.c.Mentions(hub.Key)
	for i, member := range members {
		var run []catalog.Claim
		if i < membersQuoted {
			run = introduction(w.c, member, around)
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

// introduction returns what a topic says of a member: what it is, or else what ties it to the hub.
func introduction(c *catalog.Catalog, member *catalog.Page, hub []catalog.Mention) []catalog.Claim {
	mentions := allowed(c, c.Mentions(member.Key))
	if definition, ok := definitionOf(c, mentions); ok {
		return runFrom(c, definition, 1)
	}
	if shared := sharedRuns(c, mentions, hub, 1); len(shared) > 0 {
		return shared[0]
	}
	return nil
}

func mainOfTopic(c *catalog.Catalog, key string, n int) []catalog.Claim {
	hub, members := circle(c, key, min(n, membersQuoted))
	if hub == nil {
		return nil
	}
	claims, around := mainAbout(c, hub.Key, 1), c.Mentions(hub.Key)
	for _, member := range members {
		claims = append(claims, introduction(c, member, around)...)
	}
	return firstDistinct(claims, n)
}

// topics links to the topic that the page is the hub of and the one that it belongs to.
func (w *writer) topics() {
	var topics []*catalog.Page
	for _, hub := range []string{w.page.Key, w.c.Tie(w.page.Key).Hub} {
		if p := w.c.Page(TopicKey + hub); p != nil && hub != "" {
			topics = append(topics, p)
		}
	}
	w.row("Topics", w.links(topics))
}

// sharedRuns returns up to n short runs that speak of two subjects together,
// best first. Both lists of mentions are in order of chunk.
func sharedRuns(c *catalog.Catalog, ours, theirs []catalog.Mention, n int) (runs [][]catalog.Claim) {
	type meeting struct {
		catalog.Mention
		other catalog.Mention
		run   []catalog.Claim
		score int
	}
	var meetings []meeting
	for _, m := range ours {
		at, found := slices.BinarySearchFunc(theirs, m.Chunk, func(other catalog.Mention, id uint32) int { return cmp.Compare(other.Chunk, id) })
		if found && !m.Minor {
			meetings = append(meetings, meeting{Mention: m, other: theirs[at], score: int(m.Rank) + int(theirs[at].Rank)})
		}
	}
	byScore := func(a, b meeting) int { return cmp.Or(b.score-a.score, catalog.ByRank(a.Mention, b.Mention)) }
	slices.SortFunc(meetings, byScore)
	meetings = meetings[:min(len(meetings), 4+12*n)]
	for i := range meetings {
		m := &meetings[i]
		m.run, m.score = closest(c.Passage(m.Chunk), m.Key, m.other.Key)
	}
	slices.SortFunc(meetings, byScore)
	for _, m := range meetings {
		if len(runs) < n && len(m.run) > 0 {
			runs = append(runs, inOrder(append(runFrom(c, m.run[0], 1), m.run...)))
		}
	}
	return runs
}

// closest returns the best run of a passage that starts with one subject and
// ends with the other, and its score. One sentence with both is best.
func closest(p *catalog.Passage, key, other string) (run []catalog.Claim, best int) {
	const perSentence, perOther = 90, 12
	claims := p.Claims()
	for i, ours := range claims {
		for j := max(0, i-2); j < min(len(claims), i+3) && rankIn(ours, key) > 0; j++ {
			score := 10_000 + rankIn(ours, key) + rankIn(claims[j], other) - perSentence*(max(i, j)-min(i, j))
			score -= perOther*len(ours.About) + max(0, ours.End-ours.Start-runBytes/2)/10
			if rankIn(claims[j], other) > 0 && score > best {
				run, best = claims[min(i, j):max(i, j)+1], score
			}
		}
	}
	return run, best
}

// rankIn returns a claim's rank on a subject's page, or 0 if it is not about the subject.
func rankIn(claim catalog.Claim, key string) int {
	for s, about := range claim.Subjects() {
		if s.Key == key {
			return int(about.Rank)
		}
	}
	return 0
}
