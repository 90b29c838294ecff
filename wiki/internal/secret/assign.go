package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// link is how a name is tied to what follows it.
type link int

const (
	assigned link = iota // by = or :, or as an element or attribute
	argument             // by a space, after an option or a directive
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
	operator = lazy(`^(?:\\?["'\x60]|&quot;|[\])*_]|</(?:b|strong|em|code|span|label)>|\[\d*\]| \([^()\n]{1,30}\))*[ \t]*` +
		`(?:(?::[ \t]*[&\w][\w.\[\]<>|?' ]{0,30}? | (?:\[\]byte|string|As String) )=|:=|=>|[?!=]?==?|:-|:|：|＝|<-|\|\||\?\?|or |->|→)(?:\*\*|__|</\w+>)?`)
	// valueField follows a name that is itself the value of a field, or the label of a block.
	valueField = lazy(`^(?:["']?(?:</\w+>)?(?:[\s,>]|\w+="[^"\n]*" )*(?:["']?(?i:value)["']? ?[:=]|<(?:string|value|param-value)>)|"\s*\{[^{}]*?\bdefault\s*=|:?</t[dh]>\s*<td[^<>]*>)`)
	// element ends an opening tag.
	element = lazy(`^(?: [^<>\n]*)?>(?:<!\[CDATA\[)?`)
	// phrase leads from a name to its value in a sentence.
	phrase = lazy(`^(?:\*\*)?(?:(?: (?:for|to|of|on|für|de|du|del|para)(?: [^\s:=,]{1,40}){1,5}?)?` +
		`(?::|,? (?:is|was|to|ist|lautet|est|es|é|[-–—])(?: (?:now|still|currently|just|set to))?:?\s| (?:has been |was |is )?(?:changed|reset|set) to\s)|[是为為は])`)
	// directive stands before a name that takes its value after a space.
	directive = lazy(`(?:^\s*(?:ENV|ARG|#\s*define|setenv|setx|set(?: -\w+)*)\s+|\bconfig set |\bconfigure set )$`)
	// opening comes before a literal: emphasis, a scheme of authorisation, a conversion, or the prefix of a string.
	opening = lazy(`^[ \t\x{a0}]*(?:\*\*|<(?:code|b|strong)>)?(?:(?:(?:\[\]byte|[sS]tring(?:::from)?|bytes|Some|Secret\w*|Buffer\.from)\(|ConvertTo-SecureString )?(?:[bruBRULNE@]|br|rb)?(\\?["'\x60]|&quot;|[“‘「]))?(?:(?i:bearer|basic|token|apikey|bot) )?`)
	// expression is the start of code that yields a value.
	expression = lazy(`^[&*!(]*(?:[a-zA-Z_]+\d{0,3}(?:\.|::|->))*(?:[a-z_]+[a-zA-Z_]*|(?:[A-Z][a-z]+)+|[A-Z_]+)\d{0,3}[(\[<]|^[&*!]+[a-zA-Z_][a-zA-Z_.:-]*\W*$|^[(\[{<]`)
	// account names whose password a nearby "pass" is.
	account = lazy(`(?i)(?:user(?:name)?|login|email|account|host)["'*]*\s*(?:=|:[\s"'*])`)
	// member is a field of a variable.
	member = lazy(`^[a-zA-Z_]\w*(?:(?:\.|::|->)[a-zA-Z_]\w*)+$`)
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
		if s.nameRead = m.end; m.end-m.start > longestName || s.at(m.end-1) == '.' {
			return
		}
		m.label = classify(s.withKind(m), func() bool { return account().MatchString(s.ahead(max(0, m.start-100), 200)) })
	}
	if m.rule == "" {
		return
	}
	m.before = s.lineBefore(m.start, 200)
	if m.proof != randomValue || s.format == table {
		s.readTable(m)
	}
	if m.proof != randomValue || holdsToken(s.ahead(m.end, 120)) {
		s.readLink(m)
	}
}

// withKind returns a name with the word before it, if that says what kind of key it is: "API key".
func (s *scan) withKind(m mention) string {
	start := m.start - 1
	for s.at(m.start-1) == ' ' && isLetter(s.at(start-1)) && m.start-start < 16 {
		start--
	}
	if kind := strings.ToLower(s.text[max(start, 0):max(m.start-1, 0)]); m.end-m.start <= len("token") && (keyKinds[kind] || openKinds[kind]) {
		return s.text[start:m.end]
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
	if inTag && tried(element, assigned) || tried(valueField, assigned) || tried(operator, assigned) {
		return
	}
	next := s.skip(m.end, " \t")
	switch c := s.at(m.end); {
	case isQuote(c) && s.at(m.end+1) == ',' && strings.HasSuffix(m.before, "("+string(c)) && isConstantName(m.text):
		s.readValue(m, m.end+2, argument)
	case isQuote(c) && s.at(m.end+1) == ',' && isQuote(s.at(s.skip(m.end+2, " "))):
		s.readValue(m, m.end+2, beside)
	case c == '(' && isQuote(s.at(m.end+1)):
		s.readValue(m, m.end+1, beside)
	case (s.format != code || isQuoted(m.before)) && tried(phrase, beside):
	case next == m.end:
	case strings.HasPrefix(m.text, "-") && s.at(next) != '-', directive().MatchString(m.before),
		s.format == settings && strings.TrimSpace(m.before) == "" && m.proof == anyValue,
		m.text == "PASSWORD" && s.at(next) == '\'':
		s.readValue(m, next, argument)
	case m.rule == rulePassword && m.proof != randomValue && !strings.EqualFold(m.text, "pass") && (s.format != code || isQuoted(m.before)):
		s.readValue(m, next, beside)
	}
}

// isQuoted reports whether the start of a line of code leaves a comment or a string open.
func isQuoted(before string) bool {
	trimmed := strings.TrimSpace(before)
	return strings.Contains(before, "//") || strings.Contains(before, "/*") || strings.Contains(before, "# ") || strings.HasPrefix(trimmed, "* ") || strings.HasPrefix(trimmed, "--") ||
		strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1 || strings.Count(before, "`")%2 == 1
}

var closers = map[string]string{"“": "”", "‘": "’", "「": "」"}

// readValue adds the value that starts at or after at, and reports whether it is a secret.
func (s *scan) readValue(m mention, at int, how link) bool {
	if end := s.skip(at, " \t"); how != argument && isSpace(s.at(end)) { // it may stand alone on the next line
		at, how = s.skip(end, " \t\r\n"), beside
		if line := strings.TrimSpace(s.lineAfter(at, longestValue)); at-end > 80 || line == "" || strings.Contains(line, " ") || strings.ContainsAny(strings.TrimRight(line, "="), ":=") {
			return false
		}
	}
	open := opening().FindStringSubmatchIndex(s.ahead(at, 80))
	start, end := at+open[1], 0
	if open[2] >= 0 {
		start, end = s.quotedValue(start, s.text[at+open[2]:at+open[3]])
		if s.format != prose && s.at(start-1) == '`' && s.format != code { // a shell runs it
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
	if start == end || !m.admits(s.text[start:end]) {
		return false
	}
	s.add(start, end, m.rule)
	return true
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
		if strings.HasPrefix(line[i:], quote) {
			value := line[:i]
			joins := i > 0 && (strings.ContainsAny(value[:1], `"'`) || strings.ContainsAny(value[:1], "+.,;)]}&") && strings.ContainsAny(value[i-1:], "+.,([{:=&") && !isRandom(value))
			if joins || isAlnum(s.at(start+i+len(quote))) {
				break
			}
			return start, start + i
		}
		if line[i] == '\\' {
			i++
		}
	}
	return start, start
}

// bareValue returns the end of a value without quotes, or start if what stands
// there is code or prose. The link to it ends at linkEnd.
func (s *scan) bareValue(m mention, linkEnd, start int, how link) int {
	inText := s.format == prose || s.format == code || strings.Contains(m.before, "# ")
	inElement := s.at(linkEnd-1) == '>' && s.at(linkEnd-2) != '=' && s.at(linkEnd-2) != '-' || s.at(linkEnd-1) == '['
	if s.format == code && !isQuoted(m.before) && !inElement {
		return start
	}
	tight := start == m.end+1 && s.at(m.end) == '=' // as shells, addresses and connection strings have it
	stops := ""
	switch last := s.at(m.start - 1); {
	case strings.HasSuffix(m.before, "${"):
		stops, inText = "}", false
	case inElement:
		stops, inText = "<]", false
	case tight && (last == '?' || last == '&'):
		stops, inText = "&#)<", false
	case tight && (last == ';' || strings.Contains(m.before, ";") || strings.Contains(s.lineAfter(start, 80), ";") && !isConstantName(m.text)):
		stops, inText = ";<", false
	case s.format == table || strings.Contains(m.before, "{") || s.format == settings && s.at(m.end) == '"':
		stops = ",}"
	}
	line := s.lineAfter(start, longestValue)
	end := 0
	for end < len(line) {
		r, size := utf8.DecodeRuneInString(line[end:])
		if unicode.IsSpace(r) || r >= 0x2000 || strings.ContainsRune(stops, r) || r == '`' || r == '"' ||
			r == '\'' && strings.Contains(m.before, "'") || r == '\\' && (s.format == code || strings.Contains(m.before, `"`)) || strings.HasPrefix(line[end:], "</") || strings.HasPrefix(line[end:], "<br") {
			break
		}
		end += size
	}
	value, rest := line[:end], strings.TrimSpace(line[end:])
	if inText || how == beside {
		value = strings.TrimRight(value, ".,;:)*?")
	} else {
		value = strings.TrimRight(value, ";,")
	}
	if expression().MatchString(value) && !(isRandom(value) && !hasAnySuffix(line[:end], ")", "]", ">", "(", "[", ",", ";")) ||
		inText && member().MatchString(value) && !isRandom(value) && readsAsWords(value) && !isDigit(value[len(value)-1]) {
		return start
	}
	alone := len(value) == end && (rest == "" || rest[0] == '#' || rest == `\` || stops != "" && strings.Contains(stops, line[end:end+1]))
	leads := len(strings.Fields(m.before)) <= 3 && !strings.HasPrefix(strings.TrimSpace(m.before), ":")
	switch {
	case how == beside && s.at(start-1) == ' ' && start == m.end+1: // "password hunter2" has only a space to show for it
		if !isMixed(value) || len(value) < 7 || isDigits(value) || strings.ContainsAny(value, "=/:") || m.proof == digitsValue && !isDigits(value) {
			return start
		}
	case isMixed(value) && (how != beside || !strings.ContainsAny(strings.TrimRight(value, "="), "=<")):
	case how == beside || s.format == code && stops == "":
		return start
	case how == argument && isConstantName(value): // --password PASSWORD
		return start
	case tight && (!inText || isConstantName(m.text) || strings.HasPrefix(m.text, "-")), how == argument && (!inText || alone) && strings.HasPrefix(m.text, "-"), !inText && alone:
	case inText && alone && leads && s.at(linkEnd-1) != '=' && (m.rule == rulePassword || len(m.words) > 1) && !strings.Contains(value, "_"):
	case how == assigned && leads && (inElement || !inText || len(strings.Fields(line)) >= 4 && m.rule == rulePassword):
		whole, _, _ := strings.Cut(line, " #")
		whole, _, _ = strings.Cut(whole, "</")
		if whole = strings.TrimSpace(whole); strings.Contains(whole, " ") {
			return start + len(whole)
		}
		return start
	default:
		return start
	}
	return start + len(value)
}
