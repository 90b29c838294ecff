package secret

import (
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// shape is how much a run looks like a secret by itself.
type shape int

const (
	plain     shape = iota // a word, a version, a path, an address or an identifier
	numbered               // a word and a number, as passwords are but also users and hosts: butler2019
	chosen                 // as people make passwords: Heron-5520, c0mpile-me
	odd                    // mixed in a way that little but a password is: Attic!Mouse6
	generated              // letters and digits at random
	hexDigits              // hexadecimal or random lower case: a key, but also a commit or a checksum
)

// shortestRun is the least length at which a shape says anything.
const shortestRun = 7

const marks, numerals = "!@#$%^&*+?~", "0123456789"

var (
	// jargon is a word of the trade with a number in it, anywhere in a run.
	jargon = lazy.Regexp(`(?i)(?:^|[^a-z0-9])(?:[a-z]|ec|es|rs|hs|[sp]bkdf|i18n|l10n|a11y)\d|[a-z]v\d|\D(?:16|32|64|128|256|384|512|365|509|1024|2048|4096|25519)(?:\D|$)|` +
		`(?:sha|md|aes|des|utf|argon|kdf|auth|pkcs|rfc|iso|cve|wpa|tls|ssl|http|asn|krb|sasl|socks|pop|fido|saml|sqlite|python|windows|log)[-#_]?\d`)
	// swapped is a digit in the place of a letter.
	swapped = lazy.Regexp(`[a-zA-Z][013457]{1,2}[a-z]|[a-z]{3}[03][A-Z][a-z]`)
	// wordAndNumber has a capital, as the rules for passwords demand.
	wordAndNumber = lazy.Regexp(`^(?:[A-Z][a-z]{2,}[-_.]?)+\d{2,}$|^[a-z]+(?:[A-Z][a-z]+)+\d{2,}$`)
	// marked has a mark for a reason of its own: an escape, an entity, an address, an anchor or a formula.
	marked = lazy.Regexp(`%[2-9A-F][A-F]|%20[a-z]|&#?\w+;|^[@#$~&+^?]|@(?:v?\d+\.|v\d|[a-z]{3,}\d*$)|^[a-z\d_-]+#[a-z]{3}[\w-]*$|[a-z][A-Z][a-z]+\$[A-Z]\w*$|\+\+|^[a-z/-]+[#!]\d+$|\w\.[a-zA-Z]{2}|\.\$|[a-z]\$(?:\d|\$.*)$`)
)

func shapeOf(run string) shape {
	var lowers, uppers, digits, symbols int
	for _, r := range run {
		switch {
		case unicode.IsLower(r):
			lowers++
		case unicode.IsUpper(r):
			uppers++
		case unicode.IsDigit(r):
			digits++
		case strings.ContainsRune(marks, r):
			symbols++
		}
	}
	token := strings.TrimRight(run, "=")
	switch {
	case len(run) < shortestRun || lowers+uppers < 3 || digits+symbols == 0 || run[0] == '-' || strings.ContainsAny(token, "=:;,()[]{}") || token != run && len(run) < 16,
		strings.Contains(strings.ToLower(run), "example"):
		return plain
	case strings.Trim(run, numerals+"abcdef") == "" || strings.Trim(run, numerals+"ABCDEF") == "":
		if len(run) < 32 { // an id
			return plain
		}
		return hexDigits
	case len(run) >= 16 && digits > 0 && strings.Trim(run, base64URL+".") == "" && isRandom(run):
		if isLiteral(run) && !isUUID(run) && uppers > 0 && !strings.HasPrefix(run, "AAAA") && (lowers > 0 && isNoise(run) || lowers == 0 && !strings.ContainsAny(run, "_-.")) {
			return generated
		}
		if len(run) >= 24 && strings.Trim(run, numerals+"abcdefghijklmnopqrstuvwxyz") == "" {
			return hexDigits
		}
		return shapeOfWords(run, lowers, uppers, digits)
	case len(run) > 40 || strings.Contains(run, "/") || !isLiteral(run):
		return plain
	case symbols == 0:
		return shapeOfWords(run, lowers, uppers, digits)
	case marked().MatchString(run) || digits == 0 && (uppers == 0 || lowers == 0 || !strings.ContainsAny(strings.Trim(run, marks), "!@")):
		return plain
	case !strings.ContainsAny(run, "!@#$%&*") || jargon().MatchString(run) && strings.IndexAny(run, marks) == len(run)-1 && !swapped().MatchString(run):
		return min(numbered, shapeOfWords(run, lowers, uppers, digits))
	case len(run) >= 8 && digits > 0 && (uppers > 0 && lowers > 0 || strings.Contains(run, "!")):
		return odd
	}
	return chosen
}

// shapeOfWords is shapeOf for a run without marks.
func shapeOfWords(run string, lowers, uppers, digits int) shape {
	switch pieces := len(words(run)); {
	case lowers == 0 || digits == 0 || strings.Contains(run, "/") || isUUID(run) || strings.Trim(run, "0123456789abcdef-x") == "":
		return plain
	case wordAndNumber().MatchString(run) && !jargon().MatchString(run):
		return chosen
	case strings.Contains(run, "."):
		return plain
	case uppers > 0 && pieces*5 >= len(run)*2 && pieces >= 5 && !readsAsWords(run): // short, and generated
		return chosen
	case len(run) >= 8 && len(swapped().FindAllStringIndex(run, 3)) > len(jargon().FindAllStringIndex("x"+run, 3)):
		return chosen
	case jargon().MatchString(run) || lowers < 3 || digits == 1 && uppers == 0 && strings.ContainsAny(run, "_-") || strings.Count(run, "_")+strings.Count(run, "-") > 3:
		return plain
	}
	return numbered
}
