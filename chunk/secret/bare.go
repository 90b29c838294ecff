package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

var (
	// expression is the start of code that yields a value.
	expression = lazy.Regexp(`^[&*!(]*(?:[a-zA-Z_]+\d{0,3}(?:\.|::|->))*(?:[a-z_]+[a-zA-Z_]*|(?:[A-Z][a-z]+)+|[A-Z_]+)\d{0,3}[(\[<]|` +
		`^[&*!]+[a-zA-Z_][\w.:-]*\W*$|^(?:\w+\.)+\w+[,;)}&|]|^[(\[{<]`)
	// member is a field of a variable.
	member = lazy.Regexp(`^[a-zA-Z_]\w*(?:(?:\.|::|->)[a-zA-Z_]\w*)*(?:\.|::|->)\w*[a-zA-Z]$`)
	// valueEnd is a tag, an entity, the next parameter or the next statement.
	valueEnd = lazy.Regexp(`</|<br|&(?:[lr][sd]quo|quot|lt|gt|nbsp);|&[a-z_]{2,}=|,[A-Za-z_]{3,}=|;[a-z]+[.(]`)
	// predicate is a word that says something about a password, by its ending: it is "required", or "unusable".
	predicate   = lazy.Regexp(`(?:ed|ing|ble|ive|[ae]nt|al|[ao]ry|ous|ct|ure|[aeiou]te|ic|ly|id|ful|less|ar|ong|own|[tsk]en|ere|ique|lex|ete|ault|word|ter|ger|ior|ough|ain|ise)$`)
	mailAddress = lazy.Regexp(`^[\w.+-]+@[\w-]+(?:\.[a-z]+)+$`)
)

// bare is a value without quotes, with what stands around it.
type bare struct {
	mention
	how   link
	value string
	line  string // from the value on
	// inText says that it is in prose or a comment, where a word is not a value unless more shows it to be.
	inText bool
	// tight says that only = parts it from its name, as in shells, addresses and connection strings.
	tight bool
	// whole says that no punctuation follows it, and last that nothing of its field does.
	whole, last bool
	// operator is the last byte of what ties it to its name.
	operator byte
}

// bareValue returns the end of a value without quotes, or start if what stands
// there is code or prose. The link to it ends at linkEnd.
func (s *scan) bareValue(m mention, linkEnd, start int, how link) int {
	b := bare{mention: m, how: how, operator: s.at(linkEnd - 1), tight: start == m.end+1 && s.at(m.end) == '=', line: s.lineAfter(start, longestValue)}
	inElement := b.operator == '>' && s.at(linkEnd-2) != '=' && s.at(linkEnd-2) != '-' || b.operator == '['
	isVariable := s.format == code && !inElement && (!isQuoted(m.before) || how == argument && m.text[0] != '-')
	if isVariable || how == compared {
		return start
	}
	stops := s.fieldEnds(b, inElement)
	b.inText = stops == "" && (s.format == prose || s.format == code || strings.Contains(m.before, "# ")) || stops == ",}" && s.format != settings && s.format != table
	end := s.runEnd(b, stops)
	s.skipLongRun(start, start+end)
	if b.value = strings.TrimRight(b.line[:end], ";,"); b.inText || how == beside {
		if b.value = strings.TrimRight(b.value, ".,;:)?"); strings.Contains(m.before, "*") || strings.Contains(s.text[m.end:start], "*") {
			b.value = strings.TrimRight(b.value, ".,;:)?*")
		}
	}
	rest := strings.TrimSpace(b.line[end:])
	b.whole = len(b.value) == end
	b.last = b.whole && (rest == "" || rest[0] == '#' || rest == `\` || strings.Contains(stops, b.line[end:end+1]))

	// The last field of a line of settings is a value, whatever it looks like, unless it is YAML's alias or collection.
	plain := s.format == settings && !b.inText && b.last && b.value != "" && !strings.ContainsAny(b.value[:1], "&*([{<")
	switch {
	case s.format != code && m.proof != randomValue && isScrambled(b.value):
	case s.at(start) == '=', !plain && b.isCode(b.line[:end]):
		return start
	case how == beside:
		if !b.isBeside() && !b.endsSentence(s.text[m.end:start], rest) {
			return start
		}
	case !isMixed(b.value) && !b.isWordValue(s.format):
		return start + b.passphrase(inElement)
	}
	return start + len(b.value)
}

// fieldEnds returns the bytes that end a value where its name stands, besides a space.
func (s *scan) fieldEnds(b bare, inElement bool) string {
	switch {
	case strings.HasSuffix(b.before, "${"):
		return "}"
	case inElement:
		return "<]"
	case b.tight && chars.HasSuffix(b.before, "?", "&", "&amp;"):
		return "&#)<"
	case b.tight && !strings.Contains(b.text, ".") &&
		(strings.Contains(b.before, ";") || strings.Contains(b.line[:min(80, len(b.line))], ";") && !isConstantName(b.text)):
		return ";<"
	case s.format == table || strings.Contains(b.before, "{") || s.format == settings && s.at(b.end) == '"':
		return ",}"
	}
	return ""
}

// runEnd returns the length of the run that opens the line.
func (s *scan) runEnd(b bare, stops string) (end int) {
	if strings.Contains(b.before, "'") {
		stops += "'"
	}
	if s.format == code || strings.Contains(b.before, `"`) {
		stops += `\`
	}
	const firstIdeograph = 0x2e80 // these scripts put no space after a value
	for end < len(b.line) {
		r, size := utf8.DecodeRuneInString(b.line[end:])
		if unicode.IsSpace(r) || r >= firstIdeograph || r > unicode.MaxLatin1 && unicode.IsPunct(r) || r == '`' || r == '"' || strings.ContainsRune(stops, r) {
			break
		}
		end += size
	}
	if run := b.line[:end]; s.format != settings && strings.ContainsAny(run, "<&;,") {
		if next := valueEnd().FindStringIndex(run); next != nil {
			return next[0]
		}
	}
	return end
}

func isExpression(value string) bool { return matches(expression, value, "([{<&*!.") }

// isCode reports whether the value computes or names another. run is the value with its punctuation.
func (b bare) isCode(run string) bool {
	return isExpression(b.value) && (!isRandom(b.value) || chars.HasSuffix(run, ")", "]", ">", "(", "[", ",", ";")) ||
		b.inText && matches(member, b.value, ".:>") && isCompound(b.value)
}

// isBeside reports whether the value is odd enough to need no more than its place beside a name.
func (b bare) isBeside() bool {
	return isMixed(b.value) && !strings.ContainsAny(strings.TrimRight(b.value, "="), "=<") && !matches(mailAddress, b.value, "@")
}

// endsSentence reports whether the value is the noun of "The password is sunflower."
func (b bare) endsSentence(link, rest string) bool {
	return b.rule == rulePassword && len(b.text) >= len("password") && chars.HasSuffix(link, " is ", " is: ", " is now ") &&
		(rest == "" || strings.HasPrefix(b.line[len(b.value):], ".")) &&
		len(b.value) >= 7 && !strings.ContainsFunc(b.value, func(r rune) bool { return !unicode.IsLetter(r) }) && !predicate().MatchString(b.value)
}

// isWordValue reports whether a plain word here is a value.
func (b bare) isWordValue(in format) bool {
	isOption := strings.HasPrefix(b.text, "-")
	switch {
	case b.how == argument && isConstantName(b.value): // --password PASSWORD
		return false
	case !b.inText:
		return b.tight || b.last || b.how == argument && isOption
	case b.tight && (isConstantName(b.text) || isOption):
		return true
	case strings.Contains(b.value, "_"): // a variable in an example
		return false
	case b.tight:
		return b.whole && b.rule == rulePassword && !strings.Contains(b.text, ".") && account().MatchString(b.before) && (in == code || !strings.Contains(b.before, "("))
	case in == code || !b.last:
		return false
	case b.how == argument:
		return isOption
	}
	return b.isCaption() && b.operator != '=' && (b.rule == rulePassword || len(b.words) > 1)
}

// isCaption reports whether the name opens its line, as in "Wifi password:", or follows an account's name.
func (b bare) isCaption() bool {
	return len(strings.Fields(b.before)) <= 3 && !strings.HasPrefix(strings.TrimSpace(b.before), ":") || account().MatchString(b.before)
}

// passphrase returns the length of the words that fill the line, if they may be one value.
func (b bare) passphrase(inElement bool) int {
	all, _, _ := strings.Cut(b.line[:min(256, len(b.line))], " #")
	all, _, _ = strings.Cut(all, "</")
	all = strings.TrimSpace(all)
	count := len(strings.Fields(all))
	if b.how == assigned && (inElement || b.isCaption()) && (count >= 3 && !b.inText || count >= 4 && b.rule == rulePassword) {
		return len(all)
	}
	return 0
}
