package secret

import (
	"encoding/base64"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

// matches is a pattern's MatchString, spared for a text with none of the bytes that any match has one of.
func matches(pattern func() *regexp.Regexp, text, needs string) bool {
	return strings.ContainsAny(text, needs) && pattern().MatchString(text)
}

var (
	// hole is where a template or a shell puts a value in. A bare value ends at a space, and so may leave one open.
	hole = lazy.Regexp(`[$#%]?\{\{.*\}\}|[$#%]\{[\w!#@ ].*\}|\{%.*%\}|<[%?].*[%?]>|\$\([a-zA-Z_][\w.-]*(?: .*)?\)|(?:\$?\{\{|\{%|<[%?]|[$#%][{(])[\w.=:?-]*$|` +
		`\$[a-zA-Z_][\w:]*|^\$\d$|\{[\w.:!\[\]'"()]*\}|%\(\w+\)[sd]|%\w+%|%[-+#.\d\[\]]*[svdqxw]\b|` +
		`\\\(\w.*\)|^<.*>$|^&(?:lt|#\w+);.*|^\[.*\]$|^\{.*\}$|^@\w+@$|^__\w+__$|^[:@?][a-zA-Z_]+$`)
	// elsewhere is a URL, a path or the like, which only says where a secret is kept.
	elsewhere = lazy.Regexp(`^(?:[a-zA-Z][\w+.-]*://|(?:~|\.\.?)?/[\w.-]+(?:/|$)|[A-Za-z]:\\|\\\\|(?i:env|file|vault|arn|ssm|secretsmanager|projects|classpath|keychain|os\.environ)[:/]|ENC[(\[])|` +
		`^[\w./-]+\.(?:pem|key|crt|p12|pfx|jks|json|txt|ya?ml|env|gpg|age|html|md|png|py|go|js)(?:#.*)?$`)
	// term is a word of the trade that has a digit in it.
	term = lazy.Regexp(`(?i)^(?:(?:scram-|hmac-?)?(?:sha|md|aes|des|base|utf|argon|pbkdf|rsa|ed|[hre]s|u?int|[uif]|float|n?varchar|bytes?|oauth|x\.?|pkcs#?|rfc|iso|latin|wpa|ipv|v|k)-?\d+(?:[a-z]{0,2}|-[\w-]+)|` +
		`\d+(?:-\d+)?\+?-[a-z-]+|v?\d+(?:\.\d+){2}-[\w.-]+|\d+(?:\.\d+)+|\d{4}-\d\d-\d\d\S*|\d+(?:px|em|ms|[smhd]|st|nd|rd|th)|0x[0-9a-f]{1,8}|[12]fa|1password)$`)

	// nonValues fill the place of a value: types, states and instructions.
	nonValues = set(`true false yes no on off null nil none undefined empty blank unset unknown n/a tbd tbc todo required optional mandatory
		string str text bytes byte bool boolean int integer number char any object array list dict map varchar securestring secretstr sensitive
		enabled disabled default auto prompt ask hidden masked redacted removed filtered encrypted hashed unchanged same set supported
		inherit include omit read write value bcrypt scrypt plain plaintext cleartext bitwarden lastpass keepass keychain vault
		password passwd passphrase pass pwd token key apikey changeme example placeholder bearer basic ok valid invalid incorrect wrong missing expired failed`)
	// placeholders mark a value that the reader is to replace.
	placeholders = []string{"your", "changeme", "change_me", "change-me", "replace", "placeholder", "redacted", "example", "xxxx", "****", "...", "…", "••", "_here", "-here"}
	// grammar holds the words that make a run of words a sentence and not a passphrase.
	grammar = set(`a an the is are was no of to for in on at by or and if as with from this that it`)
	// instructions are the words of a message to a user.
	instructions = set(`be not your must should can will may please enter use see ask same than least characters passe`)
	secretNouns  = set(`password passwords passwd pass pwd pw psk passphrase secret secrets key token credentials credential creds auth apikey`)
)

// admits reports whether a literal given to the label is a secret.
func (l label) admits(value string) bool {
	switch {
	case l.proof == digitsValue:
		return isDigits(value) && len(value) >= 4 && len(value) <= 8
	case isBasicAuth(value):
		return true
	case l.proof == randomValue && !isRandom(value),
		l.proof == mixedValue && !(isMixed(value) && len(value) >= 8) && !(l.isKeyOrToken() && isRunTogether(value)),
		!isLiteral(value), l.echoedBy(value):
		return false
	case strings.ContainsAny(value, " \t"):
		return isPassphrase(value) || l.takesSentence() && !isMessage(value)
	case l.rule != rulePassword && len(value) < 6:
		return false
	case l.proof == randomValue && isUUID(value): // which mostly identifies: key, lockToken
		return isConstantName(l.text) || len(l.words) == 1 && l.rule != ruleKey
	}
	translated := strings.ContainsFunc(value, isForeign) && !isMixed(value) || strings.HasPrefix(value, `\u`) || strings.HasPrefix(value, `\x`)
	return !translated
}

var uuid = lazy.Regexp(`^(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func isUUID(value string) bool { return len(value) == 36 && uuid().MatchString(value) }

func (l label) isKeyOrToken() bool { return l.rule == ruleKey || l.rule == ruleToken }

// isRunTogether reports whether a value is words with nothing between them, as people make up keys and never names.
func isRunTogether(value string) bool {
	return len(value) >= 10 && !strings.ContainsFunc(value, func(r rune) bool { return r < 'a' || r > 'z' }) && !predicate().MatchString(strings.TrimSuffix(value, "token"))
}

func isForeign(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

// isLiteral reports whether a value stands for itself, and is no reference, type or placeholder.
func isLiteral(value string) bool {
	lowered := strings.ToLower(value)
	switch {
	case len(value) < 4, strings.Trim(lowered, lowered[:1]) == "", nonValues[strings.Trim(lowered, "()*_.!?:")], len(value) < 30 && matches(term, value, numerals),
		!strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return false
	case strings.Contains(lowered, "xxxxxxxx"):
		return false
	case chars.Contains(lowered, placeholders...) &&
		(!isMixed(value) || chars.HasSuffix(lowered, "xxx", "***", "...", "…") || strings.Contains(value, "...") || strings.HasPrefix(lowered, "redacted")):
		return false
	case matches(elsewhere, value, `/:\.([`) && !(isNoise(value) && strings.ContainsAny(value, "!#$^*{")) && (value[0] != '/' || !isRandom(value) || strings.Contains(value, ".")):
		return false
	}
	return !strings.ContainsAny(value, `$%{\`) && !strings.ContainsAny(value[:1], "#<[@_:?&") && !strings.Contains(value, "<?") || !isReference(value)
}

// isReference reports whether all of a value is holes and the words around
// them. Pa$$w0rd and generated passwords have what looks like a hole by chance.
func isReference(value string) bool {
	rest, from := "", 0
	for _, at := range hole().FindAllStringIndex(value, -1) {
		name := value[at[0]+1 : at[1]]
		enclosed := len(name)+1 == len(value) && name[0] == '{' || name == strings.ToUpper(name) || name == strings.ToLower(name)
		if isNoise(name) && (!enclosed || strings.ContainsAny(name[:len(name)-1], "!@#$%^&*")) || value[at[0]] == '$' && isWordByte(name[0]) && !isVariable(name, at[0] > 0 && isAlnum(value[at[0]-1])) {
			return false
		}
		rest, from = rest+value[from:at[0]]+"/", at[1]
	}
	if rest += value[from:]; from == 0 {
		return false
	}
	return strings.Contains(value, " ") || !strings.ContainsAny(rest, "!#$%^&*~<>?") && !isNoise(rest) && !(len(rest) > 8 && isMixed(strings.ReplaceAll(rest, "+", "")))
}

// isVariable reports whether what follows a dollar sign is named as variables are.
func isVariable(name string, inWord bool) bool {
	return isConstantName(name) && (!inWord || len(name) > 3) || !inWord && (!isMixed(name) || len(name) < 4 || strings.Contains(name, "_") || secretNouns[strings.TrimRight(name, "0123456789")])
}

// isScrambled reports whether a run was generated with punctuation in it, and so is no code whatever its brackets.
func isScrambled(run string) bool {
	return strings.ContainsAny(run, "!@#$%^") && isNoise(run) && isRandom(run)
}

// isNoise reports whether a run changes between capitals, small letters, digits and marks more often than names do.
func isNoise(run string) bool {
	changes, spoken := 0, 0
	for i := 0; i < len(run); {
		end := wordEnd(run, i)
		if i > 0 && isAlnum(run[i-1]) && (isAlnum(run[i]) || end < len(run) && strings.Contains(marks, run[i:end])) {
			changes++
		}
		if isLetter(run[i]) && isSpoken(run[i:end]) {
			spoken += end - i
		}
		i = end
	}
	return changes >= 2 && changes*5 > len(run) && spoken*3 < len(run)*2 && !strings.Contains(run, " ")
}

// echoedBy reports whether a value is itself a name, as in PASSWORD_KEY = "db.password".
func (l label) echoedBy(value string) bool {
	if !isIdentifier(value) {
		return false
	}
	nouns, others, numbered := 0, 0, false
	for _, word := range words(value) {
		switch word = strings.ToLower(word); {
		case secretNouns[word]:
			nouns++
		case isDigit(word[0]):
			numbered = true
		case !slices.Contains(l.words, word):
			others++
		}
	}
	if nouns > 0 && (isConstantName(value) || strings.ContainsAny(value, "./:") || hasPrefixFold(value, "x-")) {
		return !isNoise(value) || !isRandom(value) // or it has "pw" by chance
	}
	if numbered {
		return others == 0 && l.rule != rulePassword && len(words(value)) > 2
	}
	return others == 0 && (nouns > 0 || len(words(value)) > 1) || nouns > 0 && others == 1 && !strings.Contains(strings.ToLower(value), "secret")
}

func isIdentifier(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool {
		return r > unicode.MaxASCII || !isWordByte(byte(r)) && !strings.ContainsRune("-./:", r)
	})
}

func isConstantName(value string) bool {
	return value != "" && !isDigit(value[0]) && !strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || !isWordByte(byte(r)) || isLower(byte(r)) })
}

// isPassphrase tells several words that are a secret from a message about one.
func isPassphrase(value string) bool {
	fields := strings.Fields(value)
	if len(fields) > 24 || value != strings.TrimSpace(value) || strings.ContainsAny(value, `:,.?()<>{}[]=%\"'`) || strings.ContainsFunc(value, isForeign) {
		return false
	}
	mixed := false
	for _, field := range fields {
		if word := strings.ToLower(field); grammar[word] || instructions[word] || secretNouns[word] && word != "secret" || word != "secret" && nonValues[word] || !isAlnum(field[0]) {
			return false
		}
		mixed = mixed || isMixed(field)
	}
	return mixed || value == strings.ToLower(value)
}

// takesSentence reports whether a name is too plain to be that of a caption or a message: DB_PASSWORD, passphrase.
func (l label) takesSentence() bool {
	return l.rule == rulePassword && l.proof == anyValue && len(l.words) > 0 && len(l.words) <= 2 &&
		(isConstantName(l.text) || l.words[len(l.words)-1] == "passphrase") && !aspects[l.words[0]]
}

// isMessage reports whether words speak to a user, or about a password.
func isMessage(value string) bool {
	return len(value) > 64 || value != strings.TrimSpace(value) || strings.ContainsAny(value, `:.?()<>{}[]=%\"'`) || strings.ContainsFunc(value, isForeign) ||
		slices.ContainsFunc(words(strings.ToLower(value)), func(word string) bool {
			return instructions[word] || secretNouns[word] || nonValues[word] && len(word) > 3
		})
}

func isDigits(value string) bool { return value != "" && strings.Trim(value, "0123456789") == "" }

// isMixed reports whether a value is one run that no language has as a word: a
// long number, letters with digits or symbols, or letters at random.
func isMixed(value string) bool {
	if len(value) < 4 || strings.ContainsAny(value, " \t\r\n") {
		return false
	}
	letters := strings.ContainsFunc(value, unicode.IsLetter)
	return isDigits(value) || letters && (strings.ContainsAny(value, "0123456789") || strings.ContainsAny(strings.Trim(value, "!*&@#$"), "!@#$%^&*+~")) || isRandom(value)
}

// isRandom reports whether a value looks generated.
func isRandom(value string) bool {
	const shortest, shortestWithDigits = 16, 12
	return (len(value) >= shortest || len(value) >= shortestWithDigits && strings.ContainsAny(value, "0123456789")) && !strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII || r == '\\' }) &&
		strings.ContainsFunc(value, unicode.IsLetter) && entropy(value) >= min(3, math.Log2(float64(len(value)))-1.5) && !readsAsWords(value) && !isCompound(value) &&
		!strings.Contains(value, "XYZabc") && !strings.Contains(value, "xyzABC") // an alphabet
}

// isCompound reports whether a value is words, abbreviations and numbers, joined
// as names are: PKCS7_ISSUER, ed25519.PublicKey.
func isCompound(value string) bool {
	parts, spoken := 0, false
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("_-./=:*[]", r) }) {
		pieces, asWords := words(part), readsAsWords(part)
		if len(strings.Join(pieces, "")) < len(part) || !asWords && (len(pieces) > 3 || len(part) > 10) {
			return false
		}
		parts, spoken = parts+1, spoken || asWords && len(part) > 3
	}
	return parts > 1 && spoken
}

// readsAsWords reports whether most of a value is words that can be spoken, as an identifier is.
func readsAsWords(value string) bool {
	spoken, all, breaks, innerNumbers, hex := 0, 0, 0, 0, true
	for i := 0; i < len(value); {
		end := wordEnd(value, i)
		if word := value[i:end]; isAlnum(word[0]) {
			if all += len(word); i > 0 && isAlnum(value[i-1]) {
				breaks++
				if isDigit(value[i-1]) && (isLower(word[0]) || isUpper(word[len(word)-1])) {
					innerNumbers++
				}
			}
			hex = hex && strings.Trim(word, "0123456789abcdefABCDEF") == ""
			if isSpoken(word) {
				spoken += len(word)
			}
		}
		i = end
	}
	return !hex && spoken*10 >= all*6 && breaks*4 <= all && innerNumbers < 2
}

func isSpoken(word string) bool {
	vowels, consonants := 0, 0
	for i := range len(word) {
		if strings.IndexByte("aeiouy", lower[word[i]]) >= 0 {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > 4 {
			return false
		}
	}
	return len(word) >= 3 && vowels*5 >= len(word) && (len(word) > 3 || !isUpper(word[1]))
}

// entropy is Shannon's, in bits a byte.
func entropy(value string) (bits float64) {
	var counts [256]int32
	for i := range len(value) {
		counts[value[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// isBasicAuth reports whether a value is user:password in base64.
func isBasicAuth(value string) bool {
	if len(value) < 12 || len(value)%4 != 0 {
		return false
	}
	plain, err := base64.StdEncoding.DecodeString(value)
	return err == nil && slices.Index(plain, ':') > 0 && !slices.ContainsFunc(plain, func(c byte) bool { return c < ' ' || c > '~' || c == '{' })
}
