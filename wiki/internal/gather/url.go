package gather

import (
	"net/url"
	"strings"
)

var (
	schemeURL = lazy(`(?i)^(https?|ssh|git|file|git\+(https?|ssh|file))://`)
	// scpURL is git's [user@]host:path. A host of one letter is a drive, and a file's name may hold a
	// colon, so the user is git, or the path ends in .git, or it has a folder and the host a user or a dot.
	scpURL   = lazy(`^(git@[\w.-]+:\S.*|(\w[\w.-]*@)?\w[\w.-]+:/?[\w~.-][^:@\\]*\.git(/.*)?|(\w[\w.-]*@\w[\w.-]*|\w[\w-]*(\.[\w-]+)+):/?([a-zA-Z_~][\w.-]*/)+[\w.-].*)$`)
	forgeURL = lazy(`(?i)^(https?://([^/@]+@)?)?(www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|git\.sr\.ht)/[\w.~-]+/[\w.-]+/?$`)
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

var reservedName = lazy(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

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
