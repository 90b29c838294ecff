package subject

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

// Ranks in prose start from the role; the passage's qualities move them.
const (
	rankDefinition    = 200
	rankTopic         = 110
	rankNamed         = 80
	rankOfHome        = 85 // a sentence that names nobody, in a source about the subject
	rankFollowing     = 40 // "He ..." in a source about something else
	headingBonus      = 14 // its section's heading names the subject
	firstMentionBonus = 22 // falls with each later mention
	apparatusShare    = 14 // ranks in a table of contents or a licence are divided by this
)

// qualities scores what makes a sentence a good start for a passage, whoever it is about.
func (f *finder) qualities(sentence int) int {
	s, b := f.doc.Sentences[sentence], f.bounds[sentence]
	text := f.text[s.Start:s.End]
	length := b.len()
	if f.hasHan && hasCJK(text) {
		length = (len(text) - strings.Count(text, "\r")) / 5
	}
	score := 0
	switch {
	case length < 5:
		score -= 30
	case length < 10 && f.isLong():
		score -= 12
	case length > 70:
		score -= 15
	case length >= 15 && length <= 50:
		score += 8
	}
	if sentence == 0 || f.doc.Sentences[sentence-1].Paragraph != s.Paragraph {
		score += 8
	}
	if f.isNarrative && length < 25 && (sentence+1 == len(f.bounds) || f.doc.Sentences[sentence+1].Paragraph != s.Paragraph) {
		score -= 18 // short, and nothing follows to make a passage of it
	}
	if chars.Contains(text[max(0, len(text)-6):], "?", "!", "？") {
		score -= 15
	}
	if f.isNarrative && chars.Contains(text, "”", "“", `"`, "「") {
		score -= 22
	}
	if b.len() > 0 && f.is(b.from, backward) {
		score -= 12
	}
	traits, hasFigure := 0, false
	for i := b.from; i < b.to; i++ {
		w := f.wordAt(i)
		if w.class&(trait|classNoun) != 0 && w.shape == lower {
			traits++
		}
		hasFigure = hasFigure || w.shape == number
	}
	if f.hasHan {
		for _, trait := range chinese().traits {
			if strings.Contains(text, trait) {
				traits += 2
			}
		}
	}
	if hasFigure {
		score += 6
	}
	return score + 4*min(traits, 4)
}

// rankOf scores one use, given the qualities of its sentence.
func (f *finder) rankOf(u use, qualities int) int {
	if u.role == Definition {
		return rankDefinition + min(u.strength, maxStrength)
	}
	score := rankNamed + qualities
	b := f.bounds[u.sentence]
	if u.role == Topic {
		score += rankTopic - rankNamed
		if u.len() > 0 && u.to+1 < b.to && f.describesAt(u.to) {
			score += 14
		}
	}
	if u.quoted && f.isNarrative {
		score -= 25
	}
	if u.len() > 0 && f.hasClass(run{max(b.from, u.from-3), min(u.to+1, b.to)}, speech) {
		score -= 15
	}
	if u.name.root().home {
		score += 15
	}
	return score
}

// describesAt reports whether the verb at token i tells a state and not an action under way.
func (f *finder) describesAt(i int) bool {
	verb, next := f.lowerAt(i), f.lowerAt(i+1)
	if f.isWord(i+1, "now", "still", "just", "about") {
		return false
	}
	return (f.is(i, copula) || verb == "had" || verb == "has") && !strings.HasSuffix(next, "ing") && !f.is(i+1, preposition) &&
		(verb != "had" || f.is(i+1, determiner|trait) || next == "been")
}

// opensWithPronoun reports whether a sentence goes on about the subject of the one before.
func (f *finder) opensWithPronoun(sentence int) bool {
	s, b := f.doc.Sentences[sentence], f.bounds[sentence]
	if f.hasHan && chars.HasPrefix(f.text[s.Start:s.End], "他", "她", "它", "该", "該", "其") {
		return true
	}
	if b.len() < 2 || f.tokens[b.from].quoted && f.isNarrative {
		return false
	}
	if f.lowerAt(b.from) == "the" || f.lowerAt(b.from) == "this" {
		return !f.isNarrative && f.is(b.from+1, head|facility|classNoun) && f.wordAt(b.from+1).shape == lower
	}
	if f.isNarrative && f.isWord(b.from, "it", "its", "they", "their") {
		return false
	}
	return f.is(b.from, pronoun)
}

func (f *finder) finalRank(score int, role Role, s chunk.Sentence) uint8 {
	if role != Definition {
		score = min(max(score, 20), rankDefinition-1)
	}
	if f.doc.Sections[s.Section].Apparatus {
		score /= apparatusShare
	}
	return uint8(score)
}

// descriptionAfter scores the sentences that follow use number at in its paragraph,
// as long as they name nobody else and describe: "She was a ship of the old school."
func (f *finder) descriptionAfter(sentence, at int) int {
	const reach = 3
	subject, score := f.uses[at].name.root(), 0
	for i := sentence + 1; i <= sentence+reach && i < len(f.bounds) && f.doc.Sentences[i].Paragraph == f.doc.Sentences[sentence].Paragraph; i++ {
		b := f.bounds[i]
		for limit := at + 32; at+1 < len(f.uses) && at < limit && f.uses[at+1].sentence <= i; {
			if at++; f.uses[at].sentence == i && f.uses[at].role >= Topic && f.uses[at].name.root() != subject {
				return score
			}
		}
		if b.len() < 4 || !f.opensWithPronoun(i) {
			continue
		}
		if f.describesAt(b.from + 1) {
			score += 8
			if f.is(b.from+1, copula) && f.saysWhat(b.from+2, b, false) {
				score += 40 / (i - sentence)
			}
		}
	}
	return score
}

// ownSectionBonus is for the first mention of n in a section that is headed by its name alone.
func (f *finder) ownSectionBonus(section int, n *name) int {
	if len(f.headingWords(f.doc.Sections[section].Title)) > len(n.core) {
		return 0
	}
	return 4 * headingBonus
}
