package excerpt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
)

// MembersQuoted is how many of its members a topic introduces.
const MembersQuoted = 12

// Topic returns a topic's hub, or nil if it has no page, and its heaviest members.
func Topic(c *retrieve.Corpus, key string, n int) (hub *directory.Page, members []*directory.Page) {
	key = strings.TrimPrefix(key, directory.TopicKey)
	return c.Pages.Get(key), FirstOf(c.Pages.Members(key), n)
}

// Introduction returns what a topic says of a member: what it is, or else what ties it to the hub.
func Introduction(c *retrieve.Corpus, member *directory.Page, hub []provenance.Mention) []provenance.Claim {
	mentions := allowed(c, c.Names.Mentions(member.Key))
	if definition, ok := DefinitionOf(c, mentions); ok {
		return Run(c, definition, 1)
	}
	if shared := sharedRuns(c, mentions, hub, 1); len(shared) > 0 {
		return shared[0]
	}
	return nil
}

func mainOfTopic(c *retrieve.Corpus, key string, n int) []provenance.Claim {
	hub, members := Topic(c, key, min(n, MembersQuoted))
	if hub == nil {
		return nil
	}
	claims, around := MainAbout(c, hub.Key, 1), c.Names.Mentions(hub.Key)
	for _, member := range members {
		claims = append(claims, Introduction(c, member, around)...)
	}
	return FirstDistinct(claims, n)
}

// sharedRuns returns up to n short runs that speak of two subjects together,
// best first. Both lists of mentions are in order of chunk.
func sharedRuns(c *retrieve.Corpus, ours, theirs []provenance.Mention, n int) (runs [][]provenance.Claim) {
	type meeting struct {
		provenance.Mention
		other provenance.Mention
		run   []provenance.Claim
		score int
	}
	var meetings []meeting
	for _, m := range ours {
		at, found := slices.BinarySearchFunc(theirs, m.Chunk, func(other provenance.Mention, id uint32) int { return cmp.Compare(other.Chunk, id) })
		if found && !m.Minor {
			meetings = append(meetings, meeting{Mention: m, other: theirs[at], score: int(m.Rank) + int(theirs[at].Rank)})
		}
	}
	byScore := func(a, b meeting) int { return cmp.Or(b.score-a.score, provenance.ByRank(a.Mention, b.Mention)) }
	slices.SortFunc(meetings, byScore)
	meetings = meetings[:min(len(meetings), 4+12*n)]
	for i := range meetings {
		m := &meetings[i]
		m.run, m.score = closest(c.Claims.Passage(m.Chunk), m.Key, m.other.Key)
	}
	slices.SortFunc(meetings, byScore)
	for _, m := range meetings {
		if len(runs) < n && len(m.run) > 0 {
			runs = append(runs, InOrder(append(Run(c, m.run[0], 1), m.run...)))
		}
	}
	return runs
}

// closest returns the best run of a passage that starts with one subject and
// ends with the other, and its score. One sentence with both is best.
func closest(p *provenance.Passage, key, other string) (run []provenance.Claim, best int) {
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
func rankIn(claim provenance.Claim, key string) int {
	for s, about := range claim.Subjects() {
		if s.Key == key {
			return int(about.Rank)
		}
	}
	return 0
}
