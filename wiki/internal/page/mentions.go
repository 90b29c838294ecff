package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// A page reads a bounded number of passages, however often its subject is named.
const (
	passagesShown   = 14
	mentionsRead    = 48  // for companions and figures
	mentionsWeighed = 256 // for the choice of passages
	companionsShown = 12
	manyMentions    = 8
)

// ranked returns a subject's mentions, best first. Those in tests, contents and
// licences come last, and a source about the subject leads among the rest.
func ranked(c *catalog.Catalog, key string) []catalog.Mention {
	mentions := c.Mentions(key)
	slices.SortFunc(mentions, byWorth)
	return mentions
}

func byWorth(a, b catalog.Mention) int {
	if order := cmp.Or(count(a.Minor)-count(b.Minor), count(b.Home)-count(a.Home)); order != 0 {
		return order
	}
	return catalog.ByRank(a, b)
}

// perSource returns each source's best mention, best first.
func perSource(mentions []catalog.Mention) (best []catalog.Mention) {
	places := map[uint32]int{}
	for _, m := range mentions {
		if at, seen := places[m.Source]; !seen {
			places[m.Source], best = len(best), append(best, m)
		} else if byWorth(m, best[at]) < 0 {
			best[at] = m
		}
	}
	slices.SortFunc(best, byWorth)
	return best
}

// definitionOf returns the sentence that best says what a subject is.
func definitionOf(c *catalog.Catalog, mentions []catalog.Mention) (catalog.Claim, bool) {
	var best *catalog.Mention
	for i, m := range mentions {
		if m.Role == subject.Definition && !m.Minor && (best == nil || byWorth(m, *best) < 0) {
			best = &mentions[i]
		}
	}
	if best == nil {
		return catalog.Claim{}, false
	}
	return pastDecoration(c, bestClaim(c, *best))
}

// Definition returns the sentence that says what a page's subject is, if a source has one.
func Definition(c *catalog.Catalog, p *catalog.Page) (catalog.Claim, bool) {
	return definitionOf(c, allowed(c, c.Mentions(p.Key)))
}

// allowed keeps the mentions within the scope of a question.
func allowed(c *catalog.Catalog, mentions []catalog.Mention) []catalog.Mention {
	return slices.DeleteFunc(mentions, func(m catalog.Mention) bool { return !c.Index.Allows(m.Chunk) })
}

// bestClaim returns the sentence of a mention's passage that serves its subject best.
func bestClaim(c *catalog.Catalog, m catalog.Mention) catalog.Claim {
	p := c.Passage(m.Chunk)
	best, rank := 0, uint8(0)
	for i := range p.Pointers {
		for _, about := range p.Pointers[i].About {
			if about.Rank > rank && p.Outline.Subjects[about.Subject].Key == m.Key {
				best, rank = i, about.Rank
			}
		}
	}
	return p.Claim(best)
}

// about returns the claims of a passage that concern a subject.
func about(p *catalog.Passage, key string) []catalog.Claim {
	return slices.DeleteFunc(p.Claims(), func(claim catalog.Claim) bool { return !concerns(claim, key) })
}

func concerns(claim catalog.Claim, key string) bool {
	for s := range claim.PossibleSubjects() {
		if s.Key == key {
			return true
		}
	}
	return false
}

// excerptOf returns what a page quotes for a mention: all of a short source
// about the subject, a run from a long source, else the sentences that concern it.
func excerptOf(c *catalog.Catalog, m catalog.Mention) (claims []catalog.Claim) {
	p := c.Passage(m.Chunk)
	if m.Home && isShort(p.Source) {
		return claimsIn(c, p.Source.First, p.Source.Last)
	}
	if best := bestClaim(c, m); isLong(p.Source) && best.Kind != chunk.Row {
		claims = runFrom(c, best, runSentences)
		if before, ok := beside(c, claims[0], -1); ok && judges(best, m.Key) {
			claims = append([]catalog.Claim{before}, claims...)
		}
		return claims
	}
	for _, claim := range about(p, m.Key) {
		claims = append(claims, runFrom(c, claim, 1)...)
	}
	claims = inOrder(claims)
	return claims[:min(len(claims), 2*runSentences)]
}

// judges reports whether a sentence opens "X was a". In mid-paragraph that is
// often someone's opinion, and the sentence before says whose.
func judges(claim catalog.Claim, key string) bool {
	for s, about := range claim.PossibleSubjects() {
		if s.Key == key && about.Name.Start == claim.Start {
			rest := strings.Fields(claim.Passage.Cut(chunk.Span{Start: about.Name.End, End: min(claim.End, about.Name.End+12)}))
			return len(rest) > 1 && (rest[0] == "was" || rest[0] == "is") && (rest[1] == "a" || rest[1] == "an")
		}
	}
	return false
}

// spread chooses up to n of the ranked mentions, best first. Each choice counts
// against its source and, more, against the chunks around it.
func spread(c *catalog.Catalog, mentions []catalog.Mention, n int) (chosen []catalog.Mention) {
	const sameSource, nearby, homeBonus = 12, 45, 60
	if at := slices.IndexFunc(mentions, func(m catalog.Mention) bool { return m.Minor }); at > 0 {
		mentions = mentions[:at]
	}
	if len(mentions) <= n {
		return mentions
	}
	// The best of each source are weighed too, lest one book crowd out the rest.
	others := perSource(mentions[min(len(mentions), mentionsWeighed):])
	mentions = slices.Concat(mentions[:min(len(mentions), mentionsWeighed)], others[:min(len(others), n)])
	scores := make([]int, len(mentions))
	for i, m := range mentions {
		scores[i] = int(m.Rank) + homeBonus*count(m.Home)
	}
	for range n {
		at := slices.Index(scores, slices.Max(scores))
		pick := mentions[at]
		chosen, scores[at] = append(chosen, pick), -1<<20
		s := c.Source(pick.Source)
		reach := max(1, int(s.Last-s.First)/(2*n))
		for i, m := range mentions {
			if m.Source == pick.Source {
				distance := int(max(m.Chunk, pick.Chunk) - min(m.Chunk, pick.Chunk))
				scores[i] -= sameSource + nearby*max(0, reach-distance)/reach
			}
		}
	}
	return chosen
}

// densest returns a chunk from each of the n stretches of a source that mention a subject most.
func densest(mentions []catalog.Mention, source uint32, n int) (centres []uint32) {
	const reach = 6 // chunks on either side
	var chunks []uint32
	for _, m := range mentions {
		if m.Source == source && !m.Minor {
			chunks = append(chunks, m.Chunk)
		}
	}
	slices.Sort(chunks)
	density := make([]int, len(chunks))
	for i, low, high := 0, 0, 0; i < len(chunks); i++ {
		for chunks[low]+reach < chunks[i] {
			low++
		}
		for high < len(chunks) && chunks[high] <= chunks[i]+reach {
			high++
		}
		density[i] = high - low
	}
	for len(centres) < n && len(density) > 0 && slices.Max(density) > 1 {
		centre := chunks[slices.Index(density, slices.Max(density))]
		centres = append(centres, centre)
		for i, id := range chunks {
			if max(id, centre)-min(id, centre) <= 3*reach {
				density[i] = 0
			}
		}
	}
	return centres
}

// together counts, for each other page, the best of a subject's passages that mention it too.
func together(c *catalog.Catalog, key string, mentions []catalog.Mention) map[*catalog.Page]int {
	counts := map[*catalog.Page]int{}
	for _, m := range mentions[:min(len(mentions), mentionsRead)] {
		if m.Minor {
			break
		}
		var seen []*catalog.Page
		p := c.Passage(m.Chunk)
		for i := range p.Pointers {
			if p.Pointers[i].Kind == chunk.Row && isLong(p.Source) && !concerns(p.Claim(i), m.Key) {
				continue // in an export, the next row is there by chance
			}
			for _, about := range p.Pointers[i].About {
				if other := c.PageOf(p.Outline.Subjects[about.Subject].Key); other != nil && other.Key != key && !slices.Contains(seen, other) {
					seen = append(seen, other)
					counts[other]++
				}
			}
		}
	}
	return counts
}

// companions returns the pages whose subjects share most passages with this one.
func companions(c *catalog.Catalog, key string, mentions []catalog.Mention) []*catalog.Page {
	counts := together(c, key, mentions)
	if len(mentions) >= mentionsRead/2 { // once is chance
		maps.DeleteFunc(counts, func(_ *catalog.Page, n int) bool { return n < 2 })
	}
	return mostFrequent(counts, companionsShown)
}

func mostFrequent(counts map[*catalog.Page]int, n int) []*catalog.Page {
	pages := slices.SortedFunc(maps.Keys(counts), func(a, b *catalog.Page) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a.Key, b.Key))
	})
	return pages[:min(len(pages), n)]
}

// chunksOf returns the chunks of ranked mentions, and all those of short sources about the subject.
func chunksOf(c *catalog.Catalog, mentions []catalog.Mention) (chunks []uint32) {
	seen := map[uint32]bool{}
	for _, m := range mentions {
		first, last := m.Chunk, m.Chunk+1
		if m.Home && isShort(c.Source(m.Source)) {
			first, last = c.Source(m.Source).First, c.Source(m.Source).Last
		}
		for id := first; id < last; id++ {
			if !seen[id] {
				seen[id], chunks = true, append(chunks, id)
			}
		}
	}
	return chunks
}

func subjectClaims(c *catalog.Catalog, key string) (claims []catalog.Claim) {
	whole := map[uint32]bool{}
	for _, m := range ranked(c, key) {
		switch s := c.Source(m.Source); {
		case whole[s.ID]:
		case m.Home && isShort(s):
			whole[s.ID], claims = true, append(claims, claimsIn(c, s.First, s.Last)...)
		default:
			claims = append(claims, about(c.Passage(m.Chunk), m.Key)...)
		}
	}
	slices.SortFunc(claims, catalog.CompareClaims)
	return claims
}

// mainAbout returns a subject's main claims: its definition, the best sentence
// of each main passage, then the other sentences of those passages.
func mainAbout(c *catalog.Catalog, key string, n int) (claims []catalog.Claim) {
	mentions := allowed(c, ranked(c, key))
	if definition, ok := definitionOf(c, mentions); ok {
		claims = append(claims, definition)
	} else if run := portrait(c, mentions); len(run) > 0 {
		claims = append(claims, run[0])
	}
	chosen := spread(c, mentions, n)
	for _, m := range chosen {
		claims = append(claims, bestClaim(c, m))
	}
	for _, m := range chosen {
		claims = append(claims, excerptOf(c, m)...)
	}
	return firstDistinct(claims, n)
}

func firstDistinct(claims []catalog.Claim, n int) []catalog.Claim {
	seen := map[catalog.Ref]bool{}
	claims = slices.DeleteFunc(claims, func(claim catalog.Claim) bool {
		repeated := seen[claim.Ref()]
		seen[claim.Ref()] = true
		return repeated
	})
	return claims[:min(len(claims), n)]
}
