package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

// link is how a name is tied to what follows it.
type link int

const (
	assigned link = iota // by = or :, or as an element or attribute
	argument             // by a space, after an option or a directive
	compared             // by == or ||, after which only a string is a value
	beside               // by a comma, a bracket or "is", which tie other things too
)

// mention is a name in the text.
type mention struct {
	label
	start, end int
	before     string // on its line
}

var (
	// operator ties a name to a value, past the quotes, brackets, emphasis or tag that close the name, and past a type.
	operator = lazy.Regexp(`^(?:\\?["'\x60]|&quot;|[\])*_]|</(?:b|strong|em|code|span|label)>|\[\d*\]| \([^()\n]{1,30}\))*[ \t]*` +
		`(?:(?::[ \t]*[&\w][\w.\[\]<>|?' ]{0,30}? | (?:\[\]byte|string|As String) )=|:=|=>|\??=|:-|:|：|＝|<-|->|→)(?:\*\*|__|</\w+>)?`)
	// comparison tests a variable against a string, or falls back on one.
	comparison = lazy.Regexp(`^["'\])]*[ \t]*(?:[!=]==?|\|\||\?\?|or )`)
	// valueField follows a name that is itself the value of a field, or the label of a block.
	valueField = lazy.Regexp(`^(?:["']?(?:</\w+>)?(?:[\s,>]|\w+="[^"\n]*" )*(?:["']?(?i:value)["']? ?[:=]|<(?:string|value|param-value)>)|"\s*\{[^{}]*?\bdefault\s*=|:?</t[dh]>\s*<td[^<>]*>)`)
	// element ends an opening tag.
	element = lazy.Regexp(`^"?(?: [\w:-]+=(?:"[^"\n]*"|'[^'\n]*'))* ?>(?:<!\[CDATA\[)?`)
	// phrase leads from a name to its value in a sentence.
	phrase = lazy.Regexp(`^(?:\*\*)?(?:(?: (?:for|to|of|on|für|de|du|del|para)(?: [^\s:=,\[\]]{1,40}){1,5}?)?` +
		`(?::(?:\*\*)?\s|,? (?:is|was|to|ist|lautet|est|es|é|[-–—])(?: (?:now|still|currently|just|set to))?:?\s| (?:has been |was |is )?(?:changed|reset|set) to\s)|[是为為は])`)
	// directive stands before a name that takes its value after a space.
	directive = lazy.Regexp(`(?:^\s*(?:ENV|ARG|[#%]\s*define|setenv|setx|set(?: -\w+)*)\s+|\bconfig set |\bconfigure set )$`)
	// opening comes before a literal: emphasis, a scheme of authorisation, a conversion, or the prefix of a string.
	opening = lazy.Regexp(`^[ \t\x{a0}]*(?:\*\*|<(?:code|b|strong)>)?(?:(?:(?:\[\]byte|[sS]tring(?:::from)?|bytes|Some|Secret\w*|Buffer\.from)\()?(?:[bruBRULNE@]|br|rb)?(\\?["'\x60]|&quot;|[“‘「]))?(?:(?i:bearer|basic|token|apikey|bot) )?`)
	// account names whose password a nearby "pass" is.
	account = lazy.Regexp(`(?i)(?:user(?:name)?|login|email|account|host|ssid)["'*]*\s*(?:=|:[\s"'*])|\buser(?:name)? \S+ (?:/ |and )?pass\b`)
)

func isNameByte(c byte) bool { return isWordByte(c) || c == '-' || c == '.' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }

// readName looks for the value of the name that holds a keyword.
func (s *scan) readName(at int) {
	const longestName = 80
	if at < s.nameRead {
		return
	}
	m := mention{start: at, end: at}
	if i := slices.IndexFunc(foreignPasswords, func(word string) bool { return hasPrefixFold(s.text[at:], word) }); i >= 0 {
		m.end += len(foreignPasswords[i])
		m.label, s.nameRead = label{rule: rulePassword}, m.end
	} else {
		for isNameByte(s.at(m.start-1)) && at-m.start < longestName {
			m.start--
		}
		for isNameByte(s.at(m.end)) {
			m.end++
		}
		if s.nameRead = m.end; m.end-m.start > longestName {
			return
		}
		m.end = m.start + len(strings.TrimRight(s.text[m.start:m.end], "."))
		m.label = classify(s.withKind(m), func() bool { return account().MatchString(s.ahead(max(0, m.start-100), 200)) })
	}
	if s.translations && m.proof == anyValue {
		m.proof = mixedValue
	}
	if m.rule == "" || m.text == "PASS" && s.at(m.end) == ':' && !account().MatchString(s.ahead(max(0, m.start-40), 80)) { // as a test's log has it
		return
	}
	if m.before = s.lineBefore(m.start, 200); s.isInPath(m) {
		return
	}
	if next, _ := utf8.DecodeRuneInString(s.text[m.end:]); !unicode.Is(unicode.Latin, next) && (len(m.text) < 12 || !isNoise(m.text)) { // it is a word of its own
		s.cues = append(s.cues, m.asCue())
	}
	if s.at(m.end) == '.' {
		return
	}
	if m.proof != randomValue || s.format == table {
		s.readTable(m)
	}
	if m.proof != randomValue || holdsToken(s.ahead(m.end, 120)) {
		s.readLink(m)
	}
}

// isInPath reports whether a name is one part of an address, an ARN or a quoted type, and so names no value.
func (s *scan) isInPath(m mention) bool {
	return strings.HasSuffix(m.before, "://") || strings.HasSuffix(m.before, "::") && isQuote(s.at(m.end)) ||
		s.at(m.start-1) == ':' && s.at(m.end) == ':' && strings.Contains(m.before, "arn:")
}

// withKind returns a name with the word before it, if that says what kind of key it is: "API key".
func (s *scan) withKind(m mention) string {
	start := m.start - 1
	for s.at(m.start-1) == ' ' && (isLetter(s.at(start-1)) || s.at(start-1) == '-') && m.start-start < 16 {
		start--
	}
	kind := strings.ToLower(strings.ReplaceAll(s.text[max(start, 0):max(m.start-1, 0)], "-", ""))
	if m.end-m.start <= len("phrase") && (keyKinds[kind] || openKinds[kind]) {
		return kind + " " + s.text[m.start:m.end]
	}
	return s.text[m.start:m.end]
}

// readLink finds what ties a name to a value.
func (s *scan) readLink(m mention) {
	after := s.ahead(m.end, 160)
	tried := func(pattern func() *regexp.Regexp, how link) bool {
		at := pattern().FindStringIndex(after)
		return at != nil && s.readValue(m, m.end+at[1], how)
	}
	inTag := strings.HasSuffix(strings.TrimRight(m.before, "abcdefghijklmnopqrstuvwxyz:"), "<")
	if inTag && !strings.Contains(s.ahead(m.end, longestValue/16), "</"+strings.TrimPrefix(m.before[strings.LastIndexByte(m.before, '<'):], "<")+s.text[m.start:m.end]) {
		return // <password> stands for one
	}
	if (inTag || chars.HasSuffix(m.before, ` name="`, ` key="`) && s.format == settings) && tried(element, assigned) || tried(valueField, assigned) || tried(comparison, compared) || tried(operator, assigned) {
		return
	}
	next, comma := s.skip(m.end, " \t"), s.skip(m.end, ` "'`)
	isVerb, isFirst := strings.EqualFold(m.text, "pass"), chars.HasSuffix(strings.TrimRight(m.before, ` "'`), "(", "[", "{")
	switch c := s.at(m.end); {
	case s.at(comma) == ',' && isQuote(s.at(s.skip(comma+1, " "))):
		if isConstantName(m.text) && (!isQuote(c) || isFirst && strings.Contains(m.before, "(")) || // define("DB_PASSWORD", "…")
			strings.HasPrefix(m.text, "-") && isQuote(c) && s.at(s.skip(comma+1, ` "'`)) != '-' { // a command as a list
			s.readValue(m, comma+1, argument)
		} else if isQuote(c) && isFirst && (m.proof != randomValue || len(m.words) > 1) {
			s.readValue(m, comma+1, beside)
		}
	case c == '(' && isQuote(s.at(m.end+1)) && (slices.Contains(m.words, "set") || slices.Contains(m.words, "with")):
		s.readValue(m, m.end+1, argument)
	case c == '(' && isQuote(s.at(m.end+1)) && (s.at(m.start) == '.' || len(m.words) == 1):
		s.readValue(m, m.end+1, beside)
	case (s.format != code || isQuoted(m.before)) && (!isVerb || strings.HasPrefix(after, " is ")) && tried(phrase, beside):
	case next == m.end:
		if s.at(m.start) >= utf8.RuneSelf && s.skip(next, numerals) >= next+6 { // a script without spaces
			s.readValue(m, next, beside)
		}
	case strings.HasPrefix(m.text, "-") && s.at(next) != '-', (len(m.before) < 32 || strings.HasSuffix(m.before, "set ")) && directive().MatchString(m.before),
		s.format == settings && strings.TrimSpace(m.before) == "" && m.proof == anyValue,
		m.text == "PASSWORD" && s.at(next) == '\'':
		s.readValue(m, next, argument)
	case m.rule == rulePassword && !isVerb && isQuote(s.at(next)) && (s.format != code || isQuoted(m.before)):
		s.readValue(m, next, beside)
	}
}

// isQuoted reports whether the start of a line of code leaves a comment or a string open.
func isQuoted(before string) bool {
	trimmed := strings.TrimSpace(before)
	return strings.Contains(before, "//") || strings.Contains(before, "/*") || strings.Contains(before, "# ") || strings.HasPrefix(trimmed, "* ") || strings.HasPrefix(trimmed, "--") ||
		strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1 || strings.Count(before, "`")%2 == 1
}

const base64URL = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/=_-"

var closers = map[string]string{"“": "”", "‘": "’", "「": "」"}

// readValue adds the value that starts at or after at, and reports whether it is a secret.
func (s *scan) readValue(m mention, at int, how link) bool {
	if end := s.skip(at, " \t"); how != argument && isSpace(s.at(end)) { // it may stand alone on the next line
		at, how = s.skip(end, " \t\r\n"), beside
		if line := strings.TrimSpace(s.lineAfter(at, longestValue)); at-end > 80 || line == "" || strings.Contains(line, " ") || strings.ContainsAny(strings.TrimRight(line, "="), ":=") {
			return false
		}
	}
	if first := s.skip(at, " "); how == assigned && s.format != prose && s.readList(m, first) {
		return true
	}
	open := opening().FindStringSubmatchIndex(s.ahead(at, 80))
	start, end := at+open[1], 0
	if s.ahead(start, 8) == "xxxxxxxx" && isSpace(s.at(s.skip(start, "x"))) { // an earlier pass masked it
		return true
	}
	if open[2] >= 0 {
		start, end = s.quotedValue(start, s.text[at+open[2]:at+open[3]])
		if quote := s.ahead(end, 1); s.ahead(end+1, 3) == ", "+quote && s.format == code && how == assigned && isSecondTarget(m.before) && isSpace(s.at(m.end)) {
			start, end = s.quotedValue(end+4, quote)
		}
		if s.format == settings && s.at(start-1) == '`' { // a shell runs it
			return false
		}
		if value := s.text[start:end]; how == beside && !isMixed(value) && (s.format != prose || m.rule != rulePassword || !strings.Contains(s.text[m.end:at], " is")) {
			return false
		}
	} else if s.format == settings && how == assigned && s.readBlock(m, start) {
		return true
	} else {
		end = s.bareValue(m, at, start, how)
	}
	if value := s.text[start:end]; isMask(value) || !m.admits(value) {
		return false
	}
	s.add(start, end, m.rule)
	s.nameRead = end
	return true
}

// readList adds the strings in the brackets that open at at: several secrets, or one over several lines.
func (s *scan) readList(m mention, at int) (found bool) {
	if c := s.at(at); c != '(' && c != '[' && (c != '{' || !slices.Contains(m.words, "passwords")) {
		return false
	}
	for at = s.skip(at+1, " \t\r\n"); isQuote(s.at(at)); {
		start, end := s.quotedValue(at+1, s.text[at:at+1])
		if start == end {
			break
		}
		if value := s.text[start:end]; s.at(end+1) != ':' && isMixed(value) && m.admits(value) {
			s.add(start, end, m.rule)
			found = true
		}
		at = s.skip(end+1, ",:+ \t\r\n")
	}
	s.nameRead = max(s.nameRead, at)
	return found
}

// skipLongRun skips the names inside a long value. Each would read the rest of it again, in quadratic time.
func (s *scan) skipLongRun(start, end int) {
	if end-start > 1024 {
		s.nameRead = max(s.nameRead, end)
	}
}

// isSecondTarget reports whether a name after this is the second of two that are assigned at once.
func isSecondTarget(before string) bool {
	return strings.HasSuffix(before, ", ") && strings.Count(before, ",") == 1 && !strings.ContainsAny(before, "([{=:")
}

// quotedValue returns the inside of a string that opens before start. It is
// empty if the quote rather closes one, as in "password: " + p + "\n".
func (s *scan) quotedValue(start int, quote string) (int, int) {
	if closer := closers[quote]; closer != "" {
		quote = closer
	} else if s.ahead(start, 2) == quote+quote {
		start, quote = start+2, quote+quote+quote
	}
	line := s.lineAfter(start, longestValue)
	for i := 0; i < len(line); i++ {
		if quote == "'" && strings.HasPrefix(line[i:], "''") && i > 0 { // as YAML and SQL escape it
			i++
		} else if strings.HasPrefix(line[i:], quote) {
			value := line[:i]
			joins := i > 0 && (strings.ContainsAny(value[:1], `"'`) || strings.ContainsAny(value[:1], "+.,;)]}&") && strings.ContainsAny(value[i-1:], "+.,([{:=&")) && !isRandom(value) && !isNoise(value)
			if joins || isAlnum(s.at(start+i+len(quote))) {
				break
			}
			s.skipLongRun(start, start+i)
			return start, start + i
		}
		if line[i] == '\\' {
			i++
		}
	}
	if first := strings.TrimSuffix(line, `\`); strings.TrimLeft(first, base64URL) == "" && isRandom(first) { // a string that goes on below
		return start, start + len(first)
	}
	return start, start
}
