package gather

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

var (
	schemeURL = lazy.Regexp(`(?i)^(https?|ssh|git|file|git\+(https?|ssh|file))://`)
	// scpURL is git's [user@]host:path. A host of one letter is a drive, and a file's name may hold a
	// colon, so the user is git, or the path ends in .git, or it has a folder and the host a user or a dot.
	scpURL   = lazy.Regexp(`^(git@[\w.-]+:\S.*|(\w[\w.-]*@)?\w[\w.-]+:/?[\w~.-][^:@\\]*\.git(/.*)?|(\w[\w.-]*@\w[\w.-]*|\w[\w-]*(\.[\w-]+)+):/?([a-zA-Z_~][\w.-]*/)+[\w.-].*)$`)
	forgeURL = lazy.Regexp(`(?i)^(https?://([^/@]+@)?)?(www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|git\.sr\.ht)/[\w.~-]+/[\w.-]+/?$`)
)

// IsURL reports whether arg is an address, of a page or a repository, rather
// than a path. Ask IsGitURL to tell which. "github.com/owner/repo" and
// "host:repo.git" can also be folders, so look on disk first.
func IsURL(arg string) bool {
	return schemeURL().MatchString(arg) || IsGitURL(arg)
}

// IsGitURL reports whether arg is the address of a git repository.
func IsGitURL(arg string) bool {
	if scpURL().MatchString(arg) || forgeURL().MatchString(arg) {
		return true
	}
	scheme := strings.ToLower(schemeURL().FindString(arg))
	if scheme == "http://" || scheme == "https://" {
		u, err := url.Parse(arg)
		return err == nil && strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), ".git")
	}
	return scheme != ""
}

var reservedName = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// safeName makes a name from an address or a server fit for one visible file on
// any system. It returns fallback if nothing is left.
func safeName(name, fallback string) string {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0x7f && r < 0xa0 || r == '\ufffd' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '-'
		}
		return r
	}, name)
	if len(name) > 120 {
		name = strings.ToValidUTF8(name[:120], "")
	}
	if name = strings.Trim(name, ".- "); name == "" {
		return fallback
	}
	if reservedName().MatchString(name) {
		return "_" + name
	}
	return name
}

const redacted = "REDACTED"

var (
	userInfo    = lazy.Regexp(`(?i)([a-z][a-z0-9+.-]*://)([^/?#\s]*@|[^/\s:@]+:[^\d/\s][^\s@]*@)`)
	secretParam = lazy.Regexp(`(?i)([?&#;](?:[\w.-]*(?:token|secret|password|passwd|signature|credential|api[_-]?key|access[_-]?key)[\w.-]*|` +
		`(?:[\w.-]*[_-]|auth|rl)?key|sig|auth|authorization|pass|pwd|jwt|(?:j|php)?sess(?:ion)?_?id)=)([^&#\s'"]*)`)
	fingerprinted = lazy.Regexp(`^` + redacted + `-[0-9a-f]{12}\b`)

	// A signed address expires, and its signer's parameters differ each time that it is made.
	expiryParam  = lazy.Regexp(`(?i)[?&](?:(?:x-\w+-)?expires|expiry|expiration|exp|se|key-pair-id)=`)
	signingParam = lazy.Regexp(`(?i)([?&](?:x-(?:amz|goog|oss)-[\w-]+|expires|expiry|expiration|exp|policy|key-pair-id|googleaccessid|se|st|sk(?:t|e|oid|tid))=)[^&#]*`)
)

// Redact returns an address, or a message that quotes some, without user names,
// passwords and tokens. An ssh address keeps its user, which it needs. What
// Origin returned stays as it is.
func Redact(address string) string {
	return hideParams(withoutUser(address), func(_, value string) string {
		if fingerprinted().MatchString(value) {
			return fingerprinted().FindString(value)
		}
		return redacted
	})
}

// Origin returns what identifies a page: its address, redacted. A hidden value
// may be what chooses the page, as in ?key=7, so a fingerprint stands for it.
// In a signed address it only grants access, and is left out with its dates.
func Origin(address string) string {
	address = withoutUser(address)
	signed := expiryParam().MatchString(address) && secretParam().MatchString(address)
	if signed {
		address = signingParam().ReplaceAllString(address, "${1}"+redacted)
	}
	salt := []byte(Redact(address))
	return hideParams(address, func(name, value string) string {
		if signed && !strings.EqualFold(name[1:], "key=") {
			return redacted
		}
		// It is slow to compute, so that a password cannot be found by trying many.
		sum, err := pbkdf2.Key(sha256.New, value, salt, 600_000, 16)
		if err != nil {
			return redacted
		}
		return redacted + "-" + hex.EncodeToString(sum[:6])
	})
}

// FormerOrigins returns how a page was identified before origins had fingerprints.
func FormerOrigins(address string) []string { return []string{Redact(address), withoutUser(address)} }

func withoutUser(address string) string {
	return userInfo().ReplaceAllStringFunc(address, func(found string) string {
		scheme, user, _ := strings.Cut(found, "://")
		if !strings.HasSuffix(strings.ToLower(scheme), "ssh") {
			return scheme + "://"
		}
		user, _, _ = strings.Cut(strings.TrimSuffix(user, "@"), ":")
		return scheme + "://" + user + "@"
	})
}

// hideParams replaces the value of each parameter that may be a credential, and any token
// elsewhere. A name comes with its punctuation: "?key=". A token's is "/".
func hideParams(address string, hide func(name, value string) string) string {
	address = secretParam().ReplaceAllStringFunc(address, func(found string) string {
		parts := secretParam().FindStringSubmatch(found)
		return parts[1] + hide(parts[1], parts[2])
	})
	for _, s := range slices.Backward(secret.Find("", address)) {
		if value := address[s.Start:s.End]; !strings.Contains(value, redacted) {
			address = address[:s.Start] + hide("/", value) + address[s.End:]
		}
	}
	return address
}
