package gather

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	schemeURL = regexp.MustCompile(`(?i)^(https?|ssh|git|file|git\+(https?|ssh|file))://`)
	scpURL    = regexp.MustCompile(`^(git@[\w.-]+:\S+|\w[\w.-]*@[\w.-]+:\S+\.git/?)$`)
	forgeURL  = regexp.MustCompile(`(?i)^(https?://([^/@]+@)?)?(www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|git\.sr\.ht)/[\w.~-]+/[\w.-]+/?$`)

	userInfo    = regexp.MustCompile(`(?i)([a-z][a-z0-9+.-]*://)([^/?#\s]*@|[^/\s:@]+:[^\d/\s][^\s@]*@)`)
	secretParam = regexp.MustCompile(`(?i)([?&#;](?:[\w.-]*(?:token|secret|password|passwd|signature|credential|api[_-]?key|access[_-]?key)[\w.-]*|key|sig|auth|pwd|jwt)=)[^&#\s'"]*`)
)

// IsURL reports whether arg is an address, of a page or a repository, rather
// than a path. Ask IsGitURL to tell which. A bare "github.com/owner/repo" can
// also be a folder, so look on disk first.
func IsURL(arg string) bool {
	return schemeURL.MatchString(arg) || IsGitURL(arg)
}

// IsGitURL reports whether arg is the address of a git repository.
func IsGitURL(arg string) bool {
	if scpURL.MatchString(arg) || forgeURL.MatchString(arg) {
		return true
	}
	scheme := strings.ToLower(schemeURL.FindString(arg))
	if scheme == "http://" || scheme == "https://" {
		u, err := url.Parse(arg)
		return err == nil && strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), ".git")
	}
	return scheme != ""
}

// Redact returns an address, or a message that quotes some, without user names,
// passwords and tokens. An ssh address keeps its user, which it needs.
func Redact(address string) string {
	address = userInfo.ReplaceAllStringFunc(address, func(found string) string {
		scheme, user, _ := strings.Cut(found, "://")
		if !strings.HasSuffix(strings.ToLower(scheme), "ssh") {
			return scheme + "://"
		}
		user, _, _ = strings.Cut(strings.TrimSuffix(user, "@"), ":")
		return scheme + "://" + user + "@"
	})
	return secretParam.ReplaceAllString(address, "${1}REDACTED")
}

var reservedName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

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
	if reservedName.MatchString(name) {
		return "_" + name
	}
	return name
}
