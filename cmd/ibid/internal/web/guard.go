package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
)

// maxRequest is the most bytes in the body of any request but an upload.
const maxRequest = 1 << 20

// guarded lets through only the requests that may be answered, and tells the
// browser to trust nothing in the reply but ibid's own scripts.
func (s *server) guarded(next http.Handler) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	return s.reporting(func(out http.ResponseWriter, r *http.Request) error {
		header := out.Header()
		header.Set("Content-Security-Policy", view.Policy+"; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "private, no-cache")
		limit := int64(maxRequest)
		if r.URL.Path == "/api/ingest" || r.URL.Path == "/part/ingest" {
			limit = s.MaxUpload
		}
		r.Body = http.MaxBytesReader(out, r.Body, limit)
		switch {
		case !s.knowsHost(r.Host):
			return refuse(http.StatusForbidden, "this server does not answer to the name %q; start it with --allow-host NAME if it should", r.Host)
		case crossOrigin.Check(r) != nil || fromElsewhere(r) && (wantsJSON(r) || r.Header.Get("Sec-Fetch-Dest") != "document"):
			return refuse(http.StatusForbidden, "another site sent this request; open the wiki itself and try again")
		case !s.admits(r) && wantsJSON(r):
			header.Set("WWW-Authenticate", "Bearer")
			return refuse(http.StatusUnauthorized, "send the server's token as “Authorization: Bearer TOKEN”")
		case !s.admits(r):
			return screen(out, http.StatusUnauthorized, signedOutFrame("Sign in"), "sign-in", false)
		case r.ContentLength > limit:
			return &http.MaxBytesError{Limit: limit}
		}
		next.ServeHTTP(out, r)
		return nil
	})
}

// fromElsewhere reports whether a browser says that another site caused the request.
func fromElsewhere(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "cross-site" || site == "same-site"
}

// IsLoopback reports whether a host can only be this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// knowsHost keeps out a site that has pointed its own name at this machine. A
// numeric address cannot be so pointed, and is good wherever a token is asked.
func (s *server) knowsHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	_, notNumeric := netip.ParseAddr(host)
	return IsLoopback(host) || s.Token != "" && notNumeric == nil ||
		slices.ContainsFunc(s.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

// session is the cookie that a browser shows in place of the token. Cookies
// ignore ports, so its name tells two workspaces on one host apart.
func (s *server) session() *http.Cookie {
	return &http.Cookie{
		Name: fmt.Sprintf("ibid-%.4x", sha256.Sum256([]byte(s.w.Dir()))), Value: fmt.Sprintf("%x", sha256.Sum256([]byte("session "+s.Token))),
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

func (s *server) admits(r *http.Request) bool {
	if s.Token == "" || r.URL.Path == "/sign-in" || path.Dir(r.URL.EscapedPath()) == "/assets" {
		return true
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return sameSecret(token, s.Token)
	}
	session := s.session()
	cookie, err := r.Cookie(session.Name)
	return err == nil && sameSecret(cookie.Value, session.Value)
}

func (s *server) signIn(out http.ResponseWriter, r *http.Request) error {
	if !sameSecret(r.PostFormValue("token"), s.Token) {
		return screen(out, http.StatusUnauthorized, signedOutFrame("Sign in"), "sign-in", true)
	}
	session := s.session()
	session.Secure = strings.HasPrefix(r.Header.Get("Origin"), "https:")
	http.SetCookie(out, session)
	back := "/"
	if from, err := url.Parse(r.Referer()); err == nil && from.Host == r.Host && from.Path != r.URL.Path {
		back = "/" + strings.TrimLeft(from.RequestURI(), "/")
	}
	http.Redirect(out, r, back, http.StatusSeeOther)
	return nil
}

// mayWrite is the check that precedes every change to the workspace.
func (s *server) mayWrite() error {
	if s.ReadOnly {
		return refuse(http.StatusForbidden, "this server is read-only; start it without --read-only to change the wiki")
	}
	return nil
}
