package excerpt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// A story seldom defines its people. It brings them in and describes them, and
// these two passages stand in for a definition.

// earliest returns the first n mentions in the long source that says most of a subject, if it says much.
func earliest(c *retrieve.Corpus, mentions []provenance.Mention, n int) []provenance.Mention {
	if len(mentions) <= PassagesShown || !IsLong(c.Sources.Get(mentions[0].Source)) {
		return nil
	}
	early := slices.DeleteFunc(slices.Clone(mentions), func(m provenance.Mention) bool { return m.Source != mentions[0].Source || m.Minor })
	slices.SortFunc(early, func(a, b provenance.Mention) int { return cmp.Compare(a.Chunk, b.Chunk) })
	return early[:min(len(early), n)]
}

// narrated returns the sentences in which the narrator, not a speaker, names a mention's subject.
func narrated(c *retrieve.Corpus, m provenance.Mention) (claims []provenance.Claim) {
	const lowestRank = 55 // names within a longer speech rank below this
	for _, claim := range c.Claims.Passage(m.Chunk).Claims() {
		for s, about := range claim.Subjects() {
			if s.Key == m.Key && about.Name.End > about.Name.Start && about.Rank >= lowestRank && !isSpeech(claim) {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

// Entrance returns the passage that first names a subject, from the start of
// its paragraph: people are often described before they are named.
func Entrance(c *retrieve.Corpus, mentions []provenance.Mention) []provenance.Claim {
	const tried, reach = 4, 900
	for _, m := range earliest(c, mentions, tried) {
		named := narrated(c, m)
		if len(named) == 0 {
			continue
		}
		run := Run(c, named[0], 2)
		for {
			before, ok := Beside(c, run[0], -1)
			if !ok || named[0].Start-before.Start > reach || FindName(before.Quote(), "I").End > 0 {
				return run
			}
			run = append([]provenance.Claim{before}, run...)
		}
	}
	return nil
}

// Portrait returns the early passage that names a subject and then dwells on
// it longest, in sentences such as "He looked like ..." and "Her masts were ...".
func Portrait(c *retrieve.Corpus, mentions []provenance.Mention) (best []provenance.Claim) {
	const tried, followed, reach, least = 32, 6, 1000, 2
	most := least - 1
	for _, m := range earliest(c, mentions, min(tried, len(mentions)/3)) {
		for _, named := range narrated(c, m) {
			if namesOthers(named, m.Key) && named.End-named.Start < runBytes/2 || isSetting(named, m.Key) {
				continue // the pronouns may be another's
			}
			run, traits, end := []provenance.Claim{named}, 0, 1
			for len(run) <= followed {
				next, ok := adjoining(c, run[len(run)-1], +1)
				if !ok || next.Passage.Section != named.Passage.Section || isSpeech(next) || concerns(next, m.Key) && !RefersBack(next) {
					break
				}
				if run = append(run, next); describes(next) {
					if traits++; next.End-named.Start <= reach {
						end = len(run)
					}
				} else if namesOthers(next, m.Key) && traits == 0 {
					break
				}
			}
			if traits > most && end > 1 {
				best, most = InOrder(append(Run(c, named, 1), run[:end]...)), traits
			}
		}
	}
	return best
}

// isSetting reports whether a sentence names a subject after "in", "at" or the like.
func isSetting(claim provenance.Claim, key string) bool {
	for s, about := range claim.Subjects() {
		if s.Key == key {
			before := strings.Fields(claim.Passage.Cut(chunk.Span{Start: claim.Start, End: about.Name.Start}))
			return len(before) > 0 && slices.Contains([]string{"in", "at", "to", "from", "near", "of"}, strings.ToLower(before[len(before)-1]))
		}
	}
	return false
}

// namesOthers reports whether the last name in a sentence is not that of the subject with a key.
func namesOthers(claim provenance.Claim, key string) bool {
	last, lastKey := 0, key
	for s, about := range claim.Subjects() {
		if about.Name.End > last {
			last, lastKey = about.Name.End, s.Key
		}
	}
	return lastKey != key
}

// describes reports whether a sentence opens with a pronoun and tells a state, not an action.
func describes(claim provenance.Claim) bool {
	text := claim.Quote()
	words := strings.Fields(text[:min(len(text), 60)])
	if len(words) < 3 {
		return false
	}
	isState := func(word string) bool {
		return slices.Contains([]string{"was", "were", "is", "are", "seemed", "wore"}, word)
	}
	switch words[0] {
	case "He", "She":
		return isState(words[1]) && !strings.HasSuffix(words[2], "ing") && !strings.HasSuffix(words[2], "ed") || words[1] == "looked" && words[2] == "like"
	case "His", "Her":
		return slices.ContainsFunc(words[2:], func(word string) bool { return isState(word) || word == "looked" })
	}
	return false
}

// FindName returns the first place where name stands in text as a whole word, or an empty span.
func FindName(text, name string) chunk.Span {
	joins := func(r rune, _ int) bool { return r < 0x2E80 && (unicode.IsLetter(r) || unicode.IsDigit(r)) } // CJK has no spaces
	for at := 0; name != ""; {
		n := strings.Index(text[at:], name)
		if n < 0 {
			break
		}
		start, end := at+n, at+n+len(name)
		// An underscore joins the parts of an identifier; before or after a word it is emphasis.
		if !(joins(utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:start], "_"))) && joins(utf8.DecodeRuneInString(name))) &&
			!(joins(utf8.DecodeRuneInString(strings.TrimPrefix(text[end:], "_"))) && joins(utf8.DecodeLastRuneInString(name))) {
			return chunk.Span{Start: start, End: end}
		}
		at = end
	}
	return chunk.Span{}
}
