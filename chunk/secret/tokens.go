package secret

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

//go:generate go run generate.go

// tokenRules holds the rules of Betterleaks, which has the MIT licence, a pattern to a line.
//
//go:embed tokens.jsonl
var tokenRules string

// pattern finds secrets by a regular expression, which is compiled when a text first has one of its keywords.
type pattern struct {
	Name     string
	Keywords []string
	Pattern  string
	Group    int      // that holds the secret; 0 for the first that matched, or else the whole match
	Entropy  float64  // the least that the secret has, in bits a byte
	Except   []string // patterns for what is no secret

	// needs, if set, is something that the keyword's line must hold.
	needs string
	// accept, if set, judges a match in place of Entropy and Except.
	accept func(value string) bool

	once   sync.Once
	regexp *regexp.Regexp
	except []*regexp.Regexp
}

func tokens() (rules []*pattern) {
	for line := range strings.Lines(tokenRules) {
		rule := new(pattern)
		if err := json.Unmarshal([]byte(line), rule); err != nil {
			panic(err)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (p *pattern) compile() {
	p.regexp = regexp.MustCompile(p.Pattern)
	for _, except := range p.Except {
		p.except = append(p.except, regexp.MustCompile(except))
	}
}

func (p *pattern) accepts(value string) bool {
	if p.accept != nil {
		return p.accept(value)
	}
	return entropy(value) >= p.Entropy && !readsAsWords(value) && !strings.Contains(value, "xxxxxxxx") && !p.excepts(value)
}

func (p *pattern) excepts(value string) bool {
	return slices.ContainsFunc(p.except, func(except *regexp.Regexp) bool { return except.MatchString(value) })
}

// How far from its keyword a match may start and end, and the longest value.
const reachBack, reachOn, longestValue = 160, 240, 16 << 10

// search matches the pattern around a keyword: on its line and, for a token, the next.
func (p *pattern) search(s *scan, at int) {
	if at < s.patternsRead[p] {
		return
	}
	line := s.lineAfter(at, reachOn)
	if !strings.Contains(line, p.needs) {
		return
	}
	start, end := at-len(s.lineBefore(at, reachBack)), at+len(line)
	if s.patternsRead[p] = min(end, at+reachOn/2); p.accept == nil && isSpace(s.at(end)) {
		end = s.nextLine(end)
		end += len(s.lineAfter(end, reachOn))
	}
	for limit := end + longestValue; end < limit && isTokenByte(s.at(end)); {
		end++
	}
	if end > at+longestValue {
		s.patternsRead[p] = end - reachOn
	}
	window := s.text[start:end]
	if p.accept == nil && !holdsToken(window) {
		return
	}
	p.once.Do(p.compile)
	for _, match := range p.regexp.FindAllStringSubmatchIndex(window, -1) {
		from, to := p.value(window, match)
		if from == to || !p.accepts(window[from:to]) {
			continue
		}
		if p.accept != nil {
			s.add(start+from, start+to, p.Name)
		} else if !s.inBase64Line(start+from, start+to) && !s.isDigest(start+from) {
			s.add(start+from, s.tokenEnd(start+to), p.Name)
		}
	}
}

// value returns where a match has its secret.
func (p *pattern) value(window string, match []int) (from, to int) {
	group := p.Group
	for g := 1; group == 0 && 2*g < len(match); g++ {
		if match[2*g] < match[2*g+1] {
			group = g
		}
	}
	from, to = match[2*group], match[2*group+1]
	for from < to && isEdge(window[from]) {
		from++
	}
	for from < to && isEdge(window[to-1]) {
		to--
	}
	return from, to
}

// inBase64Line reports whether a range is a part of a line of encoded data, where any prefix occurs by chance.
func (s *scan) inBase64Line(start, end int) bool {
	rest := s.lineBefore(start, 80) + s.lineAfter(end, 80)
	return rest != "" && !strings.ContainsFunc(rest+s.text[start:end], func(r rune) bool { return r > 0x7f || !isBase64(byte(r)) })
}

var digestName = lazy.Regexp(`(?i)\b(?:sha\d+|md5|h1)[=:-][\w+/-]*$`)

// isDigest reports whether at lies in a checksum, which may start as a token does by chance.
func (s *scan) isDigest(at int) bool {
	before := s.lineBefore(at, 100)
	return matches(digestName, before[strings.LastIndexByte(before, ' ')+1:], "=:-")
}

// tokenEnd returns the end of the token that goes on at i. Issuers lengthen their tokens, and no tail may be left.
func (s *scan) tokenEnd(i int) int {
	for limit := i + longestValue; i < limit && (isWordByte(s.at(i)) || (s.at(i) == '-' || s.at(i) == '.') && isWordByte(s.at(i+1))); {
		i++
	}
	return i
}

// readPrefixed adds a token that starts as a rule's tokens do, though it has another length or alphabet.
func (s *scan) readPrefixed(at, afterPrefix int) {
	if at < s.prefixedRead || isWordByte(s.at(at-1)) || s.at(at-1) == '-' {
		return
	}
	s.prefixedRead = s.tokenEnd(afterPrefix)
	tail := s.text[afterPrefix:s.prefixedRead]
	if len(tail) >= 20 && tail != strings.ToLower(tail) && tail != strings.ToUpper(tail) && strings.ContainsAny(tail, "0123456789") && isToken(tail) && !s.isDigest(at) {
		s.add(at, s.prefixedRead, ruleToken)
	}
}

// isEdge reports whether a byte that a pattern took in stands beside the value.
func isEdge(c byte) bool { return isSpace(c) || isQuote(c) || c == '\\' }

func isTokenByte(c byte) bool {
	return isBase64(c) || c == '_' || c == '-' || c == '.' || c == '=' || c == '~'
}

// holdsToken reports whether text has a run that could be a token. Most code
// and prose have none, which spares running a pattern over them.
func holdsToken(text string) bool {
	const shortest = 12
	start := 0
	for i := range len(text) + 1 {
		if i == len(text) || !isTokenByte(text[i]) && text[i] != ':' {
			if i-start >= shortest && !readsAsWords(text[start:i]) {
				return true
			}
			start = i + 1
		}
	}
	return false
}

// readPrivateKey finds the body of a key in PEM form, however its lines are
// quoted, escaped or indented. A header with no body is only a mention.
func (s *scan) readPrivateKey(at int) {
	const shortestLine, longestGap, longestHeaders = 32, 64, 240
	after := strings.TrimPrefix(s.ahead(at+len("PRIVATE KEY"), 16), " BLOCK")
	if at < s.keyRead || !strings.Contains(s.lineBefore(at, 32), "BEGIN ") || !strings.HasPrefix(strings.TrimPrefix(after, " "), "----") {
		return
	}
	start, end, run := -1, at, 0
	tail, tailEnd := 0, 0 // the runs since the last whole line, and where they end
	for i := at + len("PRIVATE KEY"); i <= len(s.text); i++ {
		if i < len(s.text) && isKeyByte(s.text, i) {
			run++
			continue
		}
		switch {
		case run >= shortestLine && !(start < 0 && s.at(i-run-1) == ','): // that is the vector of an encrypted key
			if end, tail = i, 0; start < 0 {
				start = i - run
			}
		case run > 0:
			tail, tailEnd = tail+1, i
		}
		run = 0
		if strings.HasPrefix(s.text[i:], "--END") || strings.HasPrefix(s.text[i:], "-- END") {
			if 0 < tail && tail <= 2 { // the short last line, and PGP's checksum
				end = tailEnd
			}
			break
		}
		if start >= 0 && i > end+longestGap+shortestLine || i > end+longestHeaders {
			break
		}
	}
	if start >= 0 && !readsAsWords(s.text[start:min(end, start+64)]) {
		s.keyRead = end
		s.add(start, end, rulePrivateKey)
	}
}

// isKeyByte reports whether text[i] is base64, and not an escape or the plus that joins two strings.
func isKeyByte(text string, i int) bool {
	near := func(j int) bool { return j >= 0 && j < len(text) && (isBase64(text[j]) || text[j] == '=') }
	switch text[i] {
	case '+':
		return near(i-1) || near(i+1)
	case 'n', 'r', 't':
		return i == 0 || text[i-1] != '\\'
	}
	return near(i)
}
