package walk

import (
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	namesFollowed = 40  // from one passage
	commonest     = 600 // chunks; a name in more links only to its home
	holdersTried  = 5
	// cueLength is how many terms before a name may say what it is: "directed by".
	cueLength    = 3
	openingTerms = 7
)

// Link is a name that leads from one passage to another.
type Link struct {
	// From is the sentence that has the name, and Terms are the name's.
	From  catalog.Claim
	Terms []string
	// Home says that the other passage is about the name, and does not merely mention it.
	Home bool
	// Asked says that the question itself has the name.
	Asked bool
	// Adds says that where the other passage has the name, it also has more of the question.
	Adds bool

	from, to *candidate
	key      string
	features [linkFeatures]float64
}

// linksFrom follows each name in a passage to its home, and to other passages that mention it.
func (s *search) linksFrom(d *candidate, homesOnly bool) (links []*Link) {
	followed := 0
	for i, names := range s.namesIn(d) {
		for _, n := range names {
			if followed++; followed <= namesFollowed {
				links = append(links, s.follow(d, d.Claim(i), n, homesOnly)...)
			}
		}
	}
	return links
}

func (s *search) follow(d *candidate, claim catalog.Claim, n name, homesOnly bool) (links []*Link) {
	q, terms := s.question, lex.Terms(n.text)
	homes := s.homes(n.key)
	if len(terms) == 0 || homesOnly && len(homes) == 0 {
		return nil
	}
	holders := s.holders(n.key, terms)
	targets := homes
	if !homesOnly && len(holders) <= commonest {
		for _, id := range s.mostWanted(holders, holdersTried) {
			if other := s.consider(id); other != nil && !slices.Contains(targets, other) {
				targets = append(targets, other)
			}
		}
	}
	about := d.Outline.Subject(n.key)
	own, title, ofName := about != nil && about.Home, d.reading.Title(), q.CoverOf(terms)
	before := lex.Terms(claim.Quote()[:max(n.start, 0)])
	var shared [linkFeatures]float64
	shared[linked] = 1
	shared[rarity] = s.c.Index.Rarity(len(holders)) / s.c.Index.Rarity(1)
	shared[nameAsked] = truth(len(q.placesOf(terms)) == len(terms))
	shared[sentenceFit] = q.Share(q.KinOf(d.reading.sentences[claim.Index].Terms), title, ofName)
	shared[cue] = truth(q.Share(q.KinOf(before[max(0, len(before)-cueLength):]), title, ofName) > 0)
	shared[backLink] = truth(own)
	shared[fromNamed] = truth(d.named != nil)
	shared[fromFit] = d.own[keywords]
	for i, to := range targets {
		if to == d {
			continue
		}
		link := &Link{From: claim, Terms: terms, from: d, to: to, key: n.key, features: shared}
		s.describeLink(link, i < len(homes), len(homes), own)
		links = append(links, link)
	}
	return links
}

// holders returns the chunks that mention a name, as a subject or word for word.
func (s *search) holders(key string, terms []string) []uint32 {
	chunks, known := s.holding[key]
	if known {
		return chunks
	}
	for _, m := range s.c.Mentions(s.c.Canonical(key)) {
		if m.Role > subject.Implied {
			chunks = append(chunks, m.Chunk)
		}
	}
	if len(chunks) <= commonest {
		chunks = append(chunks, s.index.Every(terms)...)
	}
	slices.Sort(chunks)
	s.holding[key] = slices.Compact(chunks)
	return s.holding[key]
}

func (s *search) describeLink(link *Link, isHome bool, homes int, fromHome bool) {
	q, f, to := s.question, &link.features, link.to
	opening := slices.Concat(to.reading.title, to.reading.sentences[0].Terms[:min(openingTerms, len(to.reading.sentences[0].Terms))])
	opens := to.ID == to.Source.First && hasAll(opening, link.Terms)
	for i, sentence := range to.reading.sentences {
		if hasAll(sentence.Terms, link.Terms) || isHome {
			f[landingFit] = max(f[landingFit], q.Share(sentence.Cover, link.from.whole))
		}
		for about, at := range to.Claim(i).Subjects() {
			if about.Key == link.key && at.Role > uint8(subject.Implied) {
				f[sameName] = 1
				opens = opens || at.Role == uint8(subject.Definition)
			}
		}
	}
	link.Asked, link.Adds = f[nameAsked] == 1, f[landingFit] > 0
	f[pairGain] = s.gain(to.weights, link.from.weights)
	f[sameSource] = truth(to.Source.ID == link.from.Source.ID)
	if link.Home = (isHome || opens) && !fromHome; !link.Home {
		return
	}
	f[toOpening] = 1
	if isHome {
		f[toHome], f[homesShared] = 1, math.Log(float64(homes))
	}
	f[homeRarity], f[homeCue], f[homeSentenceFit], f[homeFromNamed] = f[rarity], f[cue], f[sentenceFit], f[fromNamed]
}

func hasAll(terms, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(terms, term) })
}

// lookAhead credits two seeds of which one names the other with what they cover together.
func (s *search) lookAhead() {
	const seeds = 6
	for i, d := range slices.Clone(s.pool) {
		if i >= seeds && d.named == nil {
			continue
		}
		for _, link := range s.linksFrom(d, true) {
			if link.Home && link.to.Source.ID != d.Source.ID {
				together := s.question.Share(d.whole.With(link.to.whole))
				together *= together * link.features[rarity]
				d.own[leadsOn], link.to.own[ledTo] = max(d.own[leadsOn], together), max(link.to.own[ledTo], together)
			}
		}
	}
}

// searchAgain searches with what is left of the question and the rarest terms of a hit.
func (s *search) searchAgain(from *candidate) {
	const borrowed, found = 12, 10
	left := make([]float64, len(s.covered))
	for i, weight := range s.covered {
		left[i] = 1 - 0.8*truth(weight > 0)
	}
	for _, hit := range s.index.Top(s.question.Terms, left, found/2) {
		s.consider(hit.Chunk)
	}
	if s.Mode != TwoStep && !s.usesWiki() {
		return
	}
	var terms []string
	for _, sentence := range from.reading.sentences {
		terms = append(terms, sentence.Terms...)
	}
	rarest := slices.DeleteFunc(s.index.Look(terms), func(term retrieve.Term) bool {
		return term.Chunks < 2 || slices.Contains(s.question.Terms, term.Text)
	})
	slices.SortStableFunc(rarest, func(a, b retrieve.Term) int { return a.Chunks - b.Chunks })
	terms = slices.Clone(s.question.Terms)
	for _, term := range rarest[:min(borrowed, len(rarest))] {
		terms, left = append(terms, term.Text), append(left, 1)
	}
	for _, hit := range s.index.Top(terms, left, found) {
		s.consider(hit.Chunk)
	}
	for _, d := range s.pool {
		if d.Source.ID != from.Source.ID {
			echo := sum(s.index.Weights(terms[len(s.question.Terms):], d.ID)) / s.c.Index.Rarity(1)
			d.echo = max(d.echo, math.Log1p(echo)/float64(len(s.picked)))
		}
	}
}
