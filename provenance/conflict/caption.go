package conflict

import (
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
)

// caption is what a title, a heading or a file's name says. Its lists are sets.
type caption struct {
	words []string
	// labels are its numbers and identifiers, which tell one of a series from the next.
	labels []string
	// edition says that it had a mark such as "draft" or "v2", which is in neither list.
	edition bool
	// counted says that the mark is a number that a browser adds to a repeated download, as in "prices (1)". That is weak evidence of an edition.
	counted bool
}

// editions are the words by which people tell apart copies of one document.
var editions = lex.Set(`draft final copy old new first original corrected correction revised revision rev updated update amended fixed edited
	signed latest current previous backup version ver v edition 旧 新`)

var (
	editionCode = lazy.Regexp(`^(v|ver|rev)(\d{1,2}|[a-d])$`)
	copyCount   = lazy.Regexp(`\(\d+\)$`)
	pathWord    = lazy.Regexp(`(?i)\b(v|ver|rev)\d+\b|\b[qh][1-4]\b|\p{Han}|[\p{Latin}\p{Cyrillic}\p{Greek}]+|\d+`)
	pathPeriod  = lazy.Regexp(`^((19|20)\d\d(\d{4})?|[qh][1-4])$`)
)

// readCaption reads a title or a heading. A date that is the document's own is no label.
func readCaption(text, date string) (c caption) {
	ts := lex.Append(nil, text)
	skip := make([]bool, len(ts)+1)
	for _, f := range figure.Append(nil, ts) {
		switch {
		case f.Kind == figure.Date && f.Month > 0 && f.Value == date:
			for i := f.From; i < f.To; i++ {
				skip[i] = true
			}
		case f.Ordinal() && f.To < len(ts) && !editions[ts[f.To].Lower] && ts[f.From].Kind != lex.Han:
			c.labels, skip[f.From] = append(c.labels, f.Value), true
		}
	}
	for i, t := range ts {
		next := ts.At(i + 1)
		switch {
		case skip[i] || t.Kind == lex.Mark:
		case editions[t.Lower] || editionCode().MatchString(t.Lower):
			c.edition, skip[i+1] = true, len(next.Lower) <= 3 && strings.Count(next.Lower, ".") <= 1 && next.Kind == lex.Digits
		case t.Kind == lex.Digits && i == 0 && len(t.Lower) != 4 && (next.Kind == lex.Letters || ts.Is(1, ".", ")")):
			// The number of a section says only where it stands.
		case t.Kind == lex.Digits, t.Code, !t.Spaced && ts.Is(i-1, "."), !next.Spaced && next.Lower == "(" && !ts.Is(i+2, "s"):
			c.labels = append(c.labels, t.Lower)
		default:
			c.words = append(c.words, t.Stem)
		}
	}
	c.words, c.labels = set(c.words), set(c.labels)
	return c
}

// readPath reads a file's folders and name. Its labels are those that name a period; other numbers count as words.
func readPath(file string) (c caption) {
	file = strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "_", " ")
	c.edition, c.counted = strings.HasSuffix(file, ")"), copyCount().MatchString(file)
	for _, word := range pathWord().FindAllString(strings.ToLower(file), -1) {
		switch {
		case editions[word] || editionCode().MatchString(word):
			c.edition = true
		case pathPeriod().MatchString(word) || lex.Month(word) > 0 || len(c.labels) > 0 && len(word) == 2 && word[0] <= '9':
			c.labels = append(c.labels, word)
		default:
			c.words = append(c.words, word)
		}
	}
	c.words = set(c.words)
	c.labels = slices.DeleteFunc([]string{strings.Join(c.labels, " ")}, func(period string) bool { return period == "" })
	return c
}

// labels returns those of the title and the headings above r.
func (r *Reading) labels() []string {
	labels := slices.Clone(r.Document.title().labels)
	for _, heading := range r.Headings {
		labels = append(labels, r.Document.caption(heading).labels...)
	}
	return set(labels)
}

// place hashes the headings above a statement, so that it is the same in each version of a document.
func (s *Statement) place() (hash uint32) {
	for _, heading := range s.Headings {
		if heading != s.Document.Title {
			c := s.Document.caption(heading)
			hash = mix(hash^hashOf(c.words...)) ^ hashOf(c.labels...)
		}
	}
	return hash
}
