// Package secret finds passwords, keys and tokens in a text, masks them, and
// knows the files that exist to hold them.
//
// One pass over a text looks for keywords, and only their surroundings are
// read further. A secret is known by one of four things:
//
//   - its shape, by the rules of Betterleaks or a PEM header (tokens.go);
//   - the name that it is given (names.go), in a statement (assign.go, bare.go), a table (tables.go) or YAML (yaml.go);
//   - its place in an address, a command or a call (places.go);
//   - looking like a password or a key (shape.go) near a word about credentials (near.go).
//
// For all but the first, values.go tells a value from a reference, a placeholder or prose.
//
// It touches only the text that it is given, and never tries a secret against a service.
// From ibid it imports only chars and lazy.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

// Secret is a value that must not be shown, as a half-open byte range of a text.
type Secret struct {
	Start, End int
	Rule       string // such as "github-pat" or "password"
}

// maskByte is a letter because * and # have a meaning in markdown, YAML, CSV or code.
const maskByte = 'x'

// Find returns the secrets in a UTF-8 text, sorted and not overlapping. name is
// the file's slash path, which says whether it is code, settings or prose.
// Find is safe for concurrent use.
func Find(name, text string) []Secret {
	var all []Secret
	format, translations := formatOf(name), translationPath().MatchString(name)
	// A mask can change how its line reads, so look again until nothing is new.
	for {
		s := scan{text: text, format: format, translations: translations, patternsRead: map[*pattern]int{}}
		triggers().each(text, func(at int, do trigger) { do(&s, at) })
		found := s.mask()
		s.readCues()
		if found = append(found, s.mask()...); len(found) == 0 {
			return all
		}
		text, all = s.text, merge(append(all, found...))
	}
}

// Mask returns text with an x for each byte of the secrets found in it. Line
// ends stay, and so do the quotes, escapes and indents among a private key's lines.
func Mask(text string, found []Secret) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for _, secret := range found {
		out.WriteString(text[out.Len():secret.Start])
		out.Write(masked(text[secret.Start:secret.End], secret.Rule))
	}
	out.WriteString(text[out.Len():])
	return out.String()
}

func isMask(value string) bool { return strings.TrimLeft(value, string(maskByte)) == "" }

func masked(value, rule string) []byte {
	out := []byte(value)
	for i, c := range out {
		if c != '\n' && c != '\r' && (rule != rulePrivateKey || isKeyByte(value, i)) {
			out[i] = maskByte
		}
	}
	return out
}

// merge sorts secrets and joins those that overlap, under the first rule that knew one by its shape.
func merge(found []Secret) []Secret {
	slices.SortStableFunc(found, func(a, b Secret) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Secret
	for _, next := range found {
		if len(merged) == 0 || next.Start >= merged[len(merged)-1].End {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		outgrowsKey := last.Rule == rulePrivateKey && next.End > last.End // whose mask is partial
		if outgrowsKey || isGeneral(last.Rule) && next.Rule != rulePrivateKey {
			last.Rule = next.Rule
		}
		last.End = max(last.End, next.End)
	}
	return merged
}

// The rules that are not named after a kind of token.
const (
	rulePassword   = "password"
	ruleSecret     = "secret"
	ruleKey        = "key"
	ruleToken      = "token"
	rulePrivateKey = "private-key"
)

func isGeneral(rule string) bool {
	return rule == rulePassword || rule == ruleSecret || rule == ruleKey || rule == ruleToken
}

// scan is one pass over a text.
type scan struct {
	text   string
	format format
	// translations says that the text is a program's translated messages, where the value of "password" is a label.
	translations bool
	found        []Secret
	cues         []cue
	shapes       map[string]shape

	// Each of these is how far a kind of search has read, which keeps the pass linear.
	patternsRead                                                        map[*pattern]int
	nameRead, tableRead, keyRead, prefixedRead, blockRead, manifestRead int
}

// trigger is called with the offset of a keyword.
type trigger func(s *scan, at int)

var triggers = sync.OnceValue(func() *index[trigger] {
	keywords := new(index[trigger])
	addPrefix := func(prefix string) {
		keywords.add(prefix, func(s *scan, at int) { s.readPrefixed(at, at+len(prefix)) })
	}
	addPrefix("sk-") // which many issuers share, so that no rule has it by itself
	for _, p := range slices.Concat(tokens(), places) {
		for _, keyword := range p.Keywords {
			keywords.add(keyword, p.search)
			if p.accept == nil && chars.HasSuffix(keyword, "_", "-") {
				addPrefix(keyword)
			}
		}
	}
	for _, keyword := range nameKeywords {
		keywords.add(keyword, (*scan).readName)
	}
	for topic, words := range cueWords {
		for _, word := range words {
			keywords.add(word, func(s *scan, at int) { s.readCue(cue{at, at + len(word), topic}) })
		}
	}
	keywords.add("private key", (*scan).readPrivateKey)
	keywords.add("kind:", (*scan).readManifest)
	return keywords
})

// mask masks what was found since it was last called, and the repeats of that, and returns them.
func (s *scan) mask() []Secret {
	if len(s.found) == 0 {
		return nil
	}
	s.findRepeats()
	found := merge(s.found)
	s.text, s.found = Mask(s.text, found), nil
	return found
}

// add records a secret, unless it is masked already.
func (s *scan) add(start, end int, rule string) {
	if value := s.text[start:end]; !isMask(value) && value != string(masked(value, rule)) {
		s.found = append(s.found, Secret{start, end, rule})
	}
}

// findRepeats adds the other places where the text has a value that was found,
// if that is too odd to be there by chance.
func (s *scan) findRepeats() {
	const shortest, most = 7, 200 // more values than that are a table or test data, and would make this slow
	var values index[Secret]
	seen := map[string]bool{}
	for _, secret := range s.found {
		value := s.text[secret.Start:secret.End]
		if len(seen) < most && len(value) >= shortest && !seen[value] && isMixed(value) && !isDigits(value) && !(isCompound(value) && strings.ContainsAny(value, "_./=:")) {
			seen[value] = true
			values.add(value, secret)
		}
	}
	if len(seen) == 0 {
		return
	}
	values.each(s.text, func(at int, first Secret) {
		end := at + first.End - first.Start
		if at != first.Start && s.text[at:end] == s.text[first.Start:first.End] && !isWordByte(s.at(at-1)) && !isWordByte(s.at(end)) &&
			(s.format != code || isQuoted(s.lineBefore(at, 200))) {
			s.add(at, end, first.Rule)
		}
	})
}

// at returns the byte at i, or a line end outside the text.
func (s *scan) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// ahead returns at most n bytes from i on.
func (s *scan) ahead(i, n int) string { return s.text[min(i, len(s.text)):min(i+n, len(s.text))] }

// lineBefore returns what stands before i on its line, or the last n bytes of that.
func (s *scan) lineBefore(i, n int) string {
	before := s.text[max(0, i-n):i]
	return before[strings.LastIndexAny(before, "\r\n")+1:]
}

// lineAfter returns the rest of the line from i on, or the first n bytes of that.
func (s *scan) lineAfter(i, n int) string {
	after := s.ahead(i, n)
	for _, lineEnd := range []byte{'\n', '\r'} {
		if end := strings.IndexByte(after, lineEnd); end >= 0 {
			after = after[:end]
		}
	}
	return after
}

// nextLine returns where the line after the one that ends at end starts.
func (s *scan) nextLine(end int) int {
	if s.ahead(end, 2) == "\r\n" {
		return end + 2
	}
	return min(end+1, len(s.text))
}

// skip returns the first offset from i on that holds none of the bytes.
func (s *scan) skip(i int, bytes string) int {
	for i < len(s.text) && strings.IndexByte(bytes, s.text[i]) >= 0 {
		i++
	}
	return i
}
