package walk

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/retrieve"
)

const (
	longestName = 10 // words
	homesTried  = 6
)

// name is a stretch of text that stands for a subject.
type name struct {
	key, text string
	start     int
	capital   bool
}

// knownNames finds the longest stretches of text that some source is the home
// of. They must start with a capital or a digit, unless anyCase is set.
func knownNames(c *retrieve.Corpus, text string, anyCase bool) (names []name) {
	spans, reached := prose.Words(text), 0
	for i, first := range spans {
		capital := startsCapital(text[first.Start:])
		if !capital && !anyCase {
			continue
		}
		for last := furthest(text, spans, i, anyCase); last >= max(i, reached); last-- {
			stretch := text[first.Start:spans[last].End]
			if key := subject.Key(stretch); len(key) > 1 && len(homesOf(c, key)) > 0 {
				names, reached = append(names, name{key, stretch, first.Start, strings.ToLower(stretch) != stretch || capital}), last+1
				break
			}
		}
	}
	return names
}

func startsCapital(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(r) || unicode.IsDigit(r)
}

// furthest returns the last word that a name from the first can reach. In
// prose it ends one word after its last capital, as "Kessock plant" does, and
// has at most three small words in a row.
func furthest(text string, words []chunk.Span, first int, anyCase bool) int {
	limit := min(first+longestName, len(words)) - 1
	if anyCase {
		return limit
	}
	capital := first
	for i := first + 1; i <= limit && i-capital <= 4; i++ {
		if strings.ContainsAny(text[words[i-1].End:words[i].Start], `;()"`) {
			limit = i - 1
		} else if startsCapital(text[words[i].Start:]) {
			capital = i
		}
	}
	return min(capital+1, limit)
}

// homesOf returns the first chunk of each source that is about a name, under that or another of its forms.
func homesOf(c *retrieve.Corpus, key string) []uint32 {
	chunks := c.Names.Homes(key)
	if len(chunks) == 0 {
		for _, other := range append(c.Names.AlsoCalled(key), c.Names.Canonical(key)) {
			if other != key {
				chunks = append(chunks, c.Names.Homes(other)...)
			}
		}
	}
	return chunks
}

// homeChunks returns the first chunks of each of a name's homes.
func (s *search) homeChunks(key string) (bySource [][]uint32) {
	const sourcesTried, chunksTried = 50, 200
	firsts, known := s.firsts[key]
	if !known {
		firsts = homesOf(s.c, key)
		s.firsts[key] = firsts
	}
	for _, first := range firsts[:min(len(firsts), sourcesTried)] {
		source := s.c.Claims.Chunk(first).Source
		own := []uint32{first}
		for id := first + 1; id < first+chunksTried && s.c.Claims.Chunk(id).Source == source; id++ {
			own = append(own, id)
		}
		bySource = append(bySource, own)
	}
	return bySource
}

// homes returns the passages of a name's homes that suit the question best.
func (s *search) homes(key string) (found []*candidate) {
	var chunks []uint32
	for _, own := range s.homeChunks(key) {
		chunks = append(chunks, s.mostWanted(own, 2)...)
	}
	for _, id := range s.mostWanted(chunks, homesTried) {
		if d := s.consider(id); d != nil {
			found = append(found, d)
		}
	}
	return found
}

// mostWanted returns the n chunks that would add most to what is covered.
func (s *search) mostWanted(chunks []uint32, n int) []uint32 {
	if len(chunks) <= n {
		return chunks
	}
	hits := make([]retrieve.Hit, 0, len(chunks))
	for _, id := range chunks {
		if d := s.candidates[id]; (d == nil || !d.isPicked) && s.c.Allows(id) {
			weights := s.matches[id].Weights
			hits = append(hits, retrieve.Hit{Chunk: id, Score: s.gain(weights, s.covered) + sum(weights)/s.bestScore/4 + s.nearness(id)/10})
		}
	}
	retrieve.Sort(hits)
	return retrieve.Chunks(hits[:min(n, len(hits))])
}

// gain is what weights add to covered, as a share of the best score.
func (s *search) gain(weights, covered []float64) (gain float64) {
	for i, weight := range weights {
		gain += max(0, weight-covered[i])
	}
	return gain / s.bestScore
}

// namesIn returns the names in each of a passage's sentences: its claim's
// subjects, known titles that the rules for names do not catch, and, in the
// first, what the source is about.
func (s *search) namesIn(d *candidate) [][]name {
	for _, claim := range d.Claims()[len(d.names):] {
		names := knownNames(s.c, claim.Quote(), false)
		add := func(n name) {
			if !slices.ContainsFunc(names, func(other name) bool { return other.key == n.key }) {
				names = append(names, n)
			}
		}
		for about, at := range claim.Subjects() {
			if at.Name.End > at.Name.Start {
				add(name{key: about.Key, text: d.Cut(at.Name), start: at.Name.Start - claim.Start})
			}
		}
		if claim.Index == 0 {
			for _, home := range d.Outline.Homes() {
				add(name{key: home.Key, text: home.Title})
			}
		}
		d.names = append(d.names, names)
	}
	return d.names
}

// spellsOut reports whether a question has a declaration's name, with or
// without its type, written so that it cannot be a plain word.
func spellsOut(question, declared string) bool {
	member := declared[strings.LastIndexByte(declared, '.')+1:]
	isIdentifier := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' }
	for i, word := range strings.FieldsFunc(question, func(r rune) bool { return !isIdentifier(r) }) {
		if word = strings.Trim(word, "."); word == "" || word != member && word != declared && !strings.HasSuffix(word, "."+declared) {
			continue
		}
		compound := strings.ContainsAny(word, "_.") || strings.ContainsFunc(word[1:], unicode.IsUpper)
		if compound || i > 0 && word == declared && startsCapital(word) {
			return true
		}
	}
	return false
}

// identifiers returns the first few words of a question that have a capital or an underscore inside them.
func identifiers(question string) (found []string) {
	const most = 3
	for word := range strings.FieldsFuncSeq(question, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		if len(found) < most && strings.ContainsFunc(word[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) {
			found = append(found, word)
		}
	}
	return found
}
