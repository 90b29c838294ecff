package secret

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

// proof is how much a value must look like a secret: the vaguer its name, the more.
type proof int

const (
	anyValue    proof = iota // password, client_secret, api_key
	mixedValue               // not just words: bot_token, PASSWORD_ADMIN
	randomValue              // key, token
	digitsValue              // PIN
)

// label is a name that may be given to a secret.
type label struct {
	text  string
	words []string
	rule  string // "" if it names no secret
	proof proof
}

// foreignPasswords are the words for a password that are not one ASCII word.
var foreignPasswords = []string{"contraseña", "mot de passe", "lösenord", "hasło", "şifre", "пароль", "Пароль", "密码", "密碼", "口令", "密钥", "パスワード", "비밀번호"}

// nameKeywords are parts of every name that classify knows.
var nameKeywords = append([]string{"pass", "pwd", "psw", "pssw", "pasw", "bearer", "psk", "_pw", "-pw", ".pw", "pw:", "pw=", "pw ", `pw"`, "pw'", "kennwort", "wachtwoord", "senha",
	"secret", "key", "token", "auth", "cred", "salt", "pin", "phrase"}, foreignPasswords...)

var (
	// keyKinds make a key or a token one that opens something.
	keyKinds = set(`api access secret private signing sign encryption encrypt crypto cipher master auth app application client consumer
		account admin root service license licence shared preshared hmac jwt aes bearer refresh session bot oauth personal deploy webhook
		subscription wifi wpa network security recovery seed product activation`)
	// openKinds make it one that does not.
	openKinds = set(`public pub publishable site host primary foreign cache sort partition row idempotency object page next continuation
		cursor csrf xsrf sync i18n translation gpg pgp issue project`)
	// aspects follow a name to speak of something other than the secret: password_file, tokenURL.
	aspects = set(`id ids name names file files path dir url uri endpoint ref arn version type kind hash hashed hasher hashers digest sha checksum
		fingerprint algo algorithm method scheme encryption encoder encoding format regex regexp re pattern chars characters charset alphabet
		number count length len size min max policy rule rules field label prompt hint placeholder message msg text error err title header param env var prefix
		suffix expiry expires expiration timeout ttl age at date changed reset command cmd selector class icon template tag index`)
	// variants follow a name and leave its meaning: SECRET_KEY_BASE, passwordProd.
	variants = set(`base value val str string bytes plain plaintext raw b hex encoded prod production dev development staging test live local
		default old new confirm confirmation`)
	// accountKinds show that the "pass" which they stand before is a password.
	accountKinds = []string{"require", "key", "rabbit", "mongo", "postgres", "proxy", "api", "user", "login", "host", "db", "sql", "mail", "smtp", "imap", "ftp", "ssh", "ldap", "redis", "admin", "root", "auth", "wifi", "account", "store"}
	// shortPassword is "password" with letters left out.
	shortPassword = lazy.Regexp(`^p(?:a?ss?)?wo?r?d?$`)
	// passWords are the English words that end in "pass".
	passWords = set(`bypass compass encompass surpass trespass overpass underpass lowpass highpass bandpass onepass multipass subpass getpass askpass lastpass sshpass`)
)

// classify reads a name by its last noun, as English does: a password_file is a
// file. nearAccount says whether the text around names an account.
func classify(name string, nearAccount func() bool) label {
	l := label{text: name}
	for _, word := range words(name) {
		if !isDigit(word[0]) {
			l.words = append(l.words, strings.ToLower(word))
		}
	}
	for i, word := range slices.Backward(l.words) {
		before := ""
		if i > 0 {
			before = l.words[i-1]
		}
		if l.rule, l.proof = classifyWord(before, word, nearAccount); l.rule == "" {
			if aspects[word] {
				break
			}
			continue
		}
		if slices.ContainsFunc(l.words[i+1:], func(word string) bool { return !variants[word] }) {
			if word == "pass" || word == "psk" || l.proof >= randomValue && l.rule != ruleToken {
				l.rule = ""
			}
			l.proof = min(l.proof+1, randomValue)
		}
		break
	}
	return l
}

func classifyWord(before, word string, nearAccount func() bool) (rule string, needs proof) {
	switch {
	case chars.HasSuffix(word, "password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord", "senha", "psk"),
		strings.HasPrefix(word, "p") && shortPassword().MatchString(word), word == "rootpw", word == "bindpw":
		return rulePassword, anyValue
	case chars.HasSuffix(word, "pass", "pwd") && !passWords[word]:
		if chars.Contains(before+word, accountKinds...) || nearAccount() {
			return rulePassword, anyValue
		}
		return rulePassword, mixedValue
	case word == "phrase" && (before == "recovery" || before == "seed"):
		return rulePassword, anyValue
	case strings.HasSuffix(word, "secret") && before != "existing": // which names one that Kubernetes holds
		return ruleSecret, anyValue
	case word == "passwords" || word == "secrets" || word == "credentials" || word == "credential" || word == "creds":
		return ruleSecret, mixedValue
	case word == "auth" || word == "authorization" || word == "bearer" || word == "salt":
		return ruleSecret, randomValue
	case word == "pin":
		return rulePassword, digitsValue
	}
	for _, noun := range []string{ruleKey, ruleToken} {
		kind, isNoun := strings.CutSuffix(strings.TrimSuffix(word, "s"), noun)
		if kind != "" && !keyKinds[kind] || !isNoun {
			continue
		}
		if kind == "" {
			kind = before
		}
		switch {
		case openKinds[kind], strings.HasSuffix(word, "s") && !keyKinds[kind]:
			return "", 0
		case strings.HasSuffix(word, "s"):
			return noun, randomValue
		case kind == "secret" || kind == "api":
			return noun, anyValue
		case keyKinds[kind]:
			return noun, mixedValue
		}
		return noun, randomValue
	}
	return "", 0
}

// classifyCaption reads a column's heading, which may be several words in any language.
func classifyCaption(caption string, nearAccount func() bool) label {
	if chars.HasSuffix(strings.ToLower(caption), foreignPasswords...) {
		return label{text: caption, rule: rulePassword}
	}
	return classify(caption, nearAccount)
}

// words splits text at punctuation, at changes of case, and between letters and digits.
func words(text string) (found []string) {
	for i := 0; i < len(text); {
		end := wordEnd(text, i)
		if isAlnum(text[i]) {
			found = append(found, text[i:end])
		}
		i = end
	}
	return found
}

// wordEnd returns the end of the word or number at i, or i+1 if none is there.
func wordEnd(text string, i int) int {
	run := func(i int, in func(byte) bool) int {
		for i < len(text) && in(text[i]) {
			i++
		}
		return i
	}
	switch capitals := run(i, isUpper); {
	case isDigit(text[i]):
		return run(i, isDigit)
	case capitals <= i+1:
		return max(run(capitals, isLower), i+1)
	case capitals < len(text) && isLower(text[capitals]): // HTTPServer
		return capitals - 1
	default:
		return capitals
	}
}
