package answer

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// This file finds the value that a question asks of code: a constant whose name is made
// of the question's words, or the default that a declaration's comment states.

var valueWording = sync.OnceValue(func() (w struct{ asks, asksNot, valued, computed, statesDefault *regexp.Regexp }) {
	w.asks = regexp.MustCompile(`(?i)^\W*(what('s| is| are| was)|how (many|much|long|large|big|often)|(the )?default)\b|\bdefault( to)?\W*$`)
	w.asksNot = regexp.MustCompile(`(?i)^\W*(what('s| is) an?|why|where|when|who|how (do|does|is|are|can|to))\b`)
	w.valued = regexp.MustCompile(`=[^>]|^#\s*define\b`)
	w.computed = regexp.MustCompile(`^[^=]*=\s*(require\(|(async |await )?(function|import|lambda)\b|[^{]*=>)`)
	w.statesDefault = regexp.MustCompile(`(?i)@default|\bdefaults? (to|is|value is)\b|\bdefault:|\(default\b`)
	return w
})

// Terms that a question and a name may have without the other.
var (
	askingTerms = lex.Terms("value constant setting set number many much long large big often")
	unitTerms   = lex.Terms("ms millis milliseconds sec secs seconds ns nanos bytes")
)

const defaultTerm = "default"

// valueQuestion is a question that asks for a value.
type valueQuestion struct {
	// words holds the terms of each word but "default".
	words     [][]string
	ofDefault bool
}

// setting is a declaration that may answer, with the claims that give its value.
type setting struct {
	claims []provenance.Claim
	fit    int
}

// values returns the declarations that best give the value which a question asks for, if the search led to code.
func values(ctx context.Context, engine retrieve.Engine, hits []walk.Hit) (claims []provenance.Claim, err error) {
	const chunksRead, filesRead, mostQuoted = 200, 40, 2
	q := hits[0].Reading.Question
	if !valueWording().asks.MatchString(q.Text) || valueWording().asksNot.MatchString(q.Text) ||
		!slices.ContainsFunc(hits, func(hit walk.Hit) bool { return hit.Source.Format == chunk.SourceCode }) {
		return nil, nil
	}
	asked := readValueQuestion(q.Text)
	var found []setting
	err = engine.View(func(c *retrieve.Corpus, index retrieve.Index) error {
		read := map[uint32]bool{}
		matching, err := retrieve.SearchOne(ctx, index, c.Filter, retrieve.Query{Terms: q.Terms, K: chunksRead})
		for _, hit := range matching {
			entry := c.Claims.Chunk(hit.Chunk)
			if s := c.Sources.Get(entry.Source); s != nil && !entry.Minor && !read[s.ID] && s.Format == chunk.SourceCode && len(read) < filesRead {
				read[s.ID], found = true, append(found, asked.settingsIn(c, s)...)
			}
		}
		return err
	})
	slices.SortStableFunc(found, func(a, b setting) int { return cmp.Compare(b.fit, a.fit) })
	for _, s := range found[:min(len(found), mostQuoted)] {
		if s.fit == found[0].fit {
			claims = append(claims, s.claims...)
		}
	}
	return claims, err
}

func readValueQuestion(question string) (w valueQuestion) {
	asked := lex.Terms(question)
	w.ofDefault = slices.Contains(asked, defaultTerm)
	for _, span := range prose.Words(question) {
		terms := slices.DeleteFunc(lex.Terms(question[span.Start:span.End]), func(term string) bool {
			return !slices.Contains(asked, term) || term == defaultTerm
		})
		if len(terms) > 0 {
			w.words = append(w.words, terms)
		}
	}
	return w
}

func (w valueQuestion) settingsIn(c *retrieve.Corpus, s *provenance.Source) (found []setting) {
	code, wording := c.Sources.Code(s), valueWording()
	for _, d := range code.Declarations {
		if d.Kind != "const" && d.Kind != "var" && d.Kind != "field" {
			continue
		}
		named := w.names(d.Name)
		if !named && (!w.ofDefault || d.Doc.End == d.Doc.Start) {
			continue
		}
		head, doc := c.Claims.Overlapping(s, d.Signature, math.MaxInt), c.Claims.Overlapping(s, d.Doc, math.MaxInt)
		stated := slices.IndexFunc(doc, func(c provenance.Claim) bool { return wording.statesDefault.MatchString(c.Quote()) })
		isSetting := w.ofDefault || d.Kind == "const" || d.Name == strings.ToUpper(d.Name)
		summary := doc[:min(len(doc), 1)] // it often gives the unit
		var claims []provenance.Claim
		switch {
		case len(head) == 0:
		case w.ofDefault && stated >= 0:
			claims = append([]provenance.Claim{doc[stated], head[0]}, summary...)
		case named && isSetting && wording.valued.MatchString(head[0].Quote()) && !wording.computed.MatchString(head[0].Quote()):
			claims = append([]provenance.Claim{head[0]}, summary...)
		}
		if len(claims) == 0 {
			continue
		}
		var said []string
		for _, claim := range summary {
			said = lex.Terms(claim.Quote())
		}
		if fit := w.fit(d.Name, said, lex.Terms(s.Path+" "+code.Package+" "+d.Owner)); fit > 0 {
			found = append(found, setting{claims, fit})
		}
	}
	return found
}

// partsOf returns the terms of a name's words, less "default" and units.
func partsOf(name string) []string {
	terms := lex.Terms(name)
	// The first term is all the words joined. It stays if the first word is not indexed, as in noRetry.
	if len(terms) > 1 && terms[0][0] == terms[1][0] {
		terms = terms[1:]
	}
	return slices.DeleteFunc(terms, func(part string) bool { return part == defaultTerm || slices.Contains(unitTerms, part) })
}

func saysDefault(name string) bool { return slices.Contains(lex.Terms(name), defaultTerm) }

// names reports whether the question has every word of a name. "What is the client?" does not name DefaultClient.
func (w valueQuestion) names(name string) bool {
	parts := partsOf(name)
	return (len(parts) > 1 || len(parts) == 1 && (w.ofDefault || !saysDefault(name))) && !slices.ContainsFunc(parts, func(part string) bool {
		return !slices.ContainsFunc(w.words, func(word []string) bool { return spells(word, []string{part}) })
	})
}

// fit says how well a declaration answers to the question, and is 0 unless each of the question's words is in
// its name, in what its comment says first, or in its place. The default of a name of several words may lack one.
func (w valueQuestion) fit(name string, said, place []string) (fit int) {
	const inName, inPlace, inComment = 4, 2, 1
	named, terms, commented := w.names(name), lex.Terms(name), 0
	spare := named && w.ofDefault && len(partsOf(name)) > 1
	for _, word := range w.words {
		if spells(word, said) {
			commented++
		}
		switch {
		case named && !slices.ContainsFunc(word, func(term string) bool { return !spells([]string{term}, terms) }):
			fit += inName
		case spells(word, place):
			fit += inPlace
		case spells(word, said):
			fit += inComment
		case slices.Contains(askingTerms, word[0]):
		case spare:
			spare, fit = false, fit-inComment
		default:
			return 0
		}
	}
	if !named && commented < 2 {
		return 0
	}
	if w.ofDefault && saysDefault(name) {
		fit++
	}
	return fit
}

// spells reports whether one of the terms is one of a word's, or its abbreviation, as "max" is of "maximum".
func spells(word, terms []string) bool {
	const shortest = 3
	return slices.ContainsFunc(terms, func(term string) bool {
		return slices.ContainsFunc(word, func(full string) bool { return full == term || len(term) >= shortest && strings.HasPrefix(full, term) })
	})
}

// withValues leads an answer with the values, and keeps of the rest the documents' prose that there is room for.
// One word may name many things in code, so for a question with one the best prose stays first.
func withValues(q *walk.Question, values, rest []provenance.Claim) []provenance.Claim {
	isProse := func(claim provenance.Claim) bool { return claim.Kind == chunk.Prose || claim.Kind == chunk.Row }
	var chosen selection
	if len(rest) > 0 && isProse(rest[0]) && len(readValueQuestion(q.Text).words) == 1 {
		chosen.add(rest[0])
	}
	for _, claim := range values {
		chosen.add(claim)
	}
	for _, claim := range rest {
		if isProse(claim) && (chosen.hasRoomFor(claim) || claim == rest[0]) {
			chosen.add(claim)
		}
	}
	return chosen
}
