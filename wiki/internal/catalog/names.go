package catalog

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
)

// The first byte of a term in the names index says what follows it.
const (
	mentionTerm  = "m" // a subject's key; the value is a packed Mention
	homeTerm     = "h" // a subject's key, at the first chunk of a source about it
	aliasTerm    = "a" // the key of another form of a name; the value is the subject's index
	declaredTerm = "d" // as aliasTerm, for an alias in frontmatter
	claimTerm    = "c" // the first digits of a claim's id
	matterTerm   = "k" // a conflict.Key; see addMatters

	claimDigits = 4
)

func digest(text string, size int) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:size]
}

// Mention says that a chunk speaks of a subject.
type Mention struct {
	Chunk, Source uint32
	// Key is the subject's key in that source, which may be merged into another.
	Key string
	// Rank and Role are the best among the chunk's sentences.
	Rank uint8
	Role subject.Role
	// Notable, Home and Unsure are the source's view of the subject.
	Notable, Home, Unsure bool
	// Minor marks tests, generated code and apparatus.
	Minor bool

	order uint32
}

func (m Mention) pack() uint32 {
	value := uint32(m.Rank) | uint32(m.Role)<<8
	if m.Notable {
		value |= 1 << 10
	}
	if m.Home {
		value |= 1 << 11
	}
	if m.Unsure {
		value |= 1 << 12
	}
	return value
}

// ByRank orders mentions best first, the same way whatever the order of ingest.
func ByRank(a, b Mention) int {
	return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(a.order, b.order), cmp.Compare(a.Chunk, b.Chunk))
}

// Mentions returns the chunks that speak of a subject, under any key merged
// into it, in order of chunk.
func (c *Catalog) Mentions(key string) []Mention {
	keys := c.Keys(key)
	var mentions []Mention
	for _, key := range keys {
		mentions = append(mentions, c.MentionsOf(key)...)
	}
	if len(keys) > 1 {
		slices.SortStableFunc(mentions, func(a, b Mention) int {
			return cmp.Or(cmp.Compare(a.Chunk, b.Chunk), ByRank(a, b), cmp.Compare(a.Key, b.Key))
		})
		mentions = slices.CompactFunc(mentions, func(a, b Mention) bool { return a.Chunk == b.Chunk })
	}
	return mentions
}

// MentionsOf is Mentions for exactly one key.
func (c *Catalog) MentionsOf(key string) []Mention {
	list := c.names.Lookup(mentionTerm + key)
	mentions := make([]Mention, len(list))
	for i, p := range list {
		entry := c.Index.Entry(p.Chunk)
		mentions[i] = Mention{
			Chunk: p.Chunk, Source: entry.Source, Key: key, Rank: uint8(p.Value), Role: subject.Role(p.Value >> 8 & 3),
			Notable: p.Value&(1<<10) != 0, Home: p.Value&(1<<11) != 0, Unsure: p.Value&(1<<12) != 0,
			Minor: entry.Minor, order: entry.Order,
		}
	}
	return mentions
}

// Homes returns the first chunk of each source that is about a subject as a whole.
func (c *Catalog) Homes(key string) []uint32 { return c.chunksOf(homeTerm + key) }

func (c *Catalog) chunksOf(term string) (chunks []uint32) {
	for _, p := range c.names.Lookup(term) {
		chunks = append(chunks, p.Chunk)
	}
	return chunks
}

// AlsoCalled returns the keys of the subjects that some source also calls by this key.
func (c *Catalog) AlsoCalled(key string) []string { return c.subjectsAt(aliasTerm + key) }

func (c *Catalog) subjectsAt(term string) (keys []string) {
	const enough = 16
	list := c.names.Lookup(term)
	for _, p := range list[:min(len(list), enough)] {
		if s := c.Source(c.Index.Entry(p.Chunk).Source); s != nil && int(p.Value) < len(c.Outline(s).Subjects) {
			keys = append(keys, c.Outline(s).Subjects[p.Value].Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// ClaimsByID returns every sentence whose id starts with prefix, which needs four digits.
func (c *Catalog) ClaimsByID(prefix string) (claims []Claim) {
	if len(prefix) < claimDigits {
		return nil
	}
	for _, id := range c.chunksOf(claimTerm + prefix[:claimDigits]) {
		if p := c.Passage(id); p != nil {
			claims = append(claims, slices.DeleteFunc(p.Claims(), func(claim Claim) bool { return !strings.HasPrefix(claim.ID(), prefix) })...)
		}
	}
	slices.SortFunc(claims, CompareClaims)
	return claims
}
