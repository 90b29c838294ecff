package gather

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestKindOfAddress(t *testing.T) {
	for kind, args := range map[string][]string{
		"path": {"docs", "repo.git", "a/b", `C:\docs`, "notes@home:1.md", "-", "http.md", "./github.com/a/b", "C:team/repo.git", "C:/team/repo.git", "./host:team/repo.git", "notes:2024/a.md", "example.com:8080/a", "ext::sh.git", "-oX:a/b.git"},
		"page": {"https://example.com/a/b", "HTTP://example.com", "https://github.com/a", "https://github.com/a/b/blob/main/c.md", "https://example.com/?q=a.git"},
		"git": {"https://example.com/a.git/", "git@example.com:a/b", "ssh://example.com/a", "git://example.com/a", "file:///a",
			"git+https://example.com/a", "https://github.com/a/b", "codeberg.org/a/b.c",
			"host:team/repo.git", "host:repo.git/", "host:/srv/repo.git", "me@host:team/repo", "git.example.com:team/repo"},
	} {
		for _, arg := range args {
			if IsURL(arg) != (kind != "path") || IsGitURL(arg) != (kind == "git") {
				t.Errorf("%s is a %s, but IsURL is %v and IsGitURL %v", arg, kind, IsURL(arg), IsGitURL(arg))
			}
		}
	}
}

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:p@ss@example.com/a.git":             "https://example.com/a.git",
		"https://me:pa/ss@example.com/a.git":            "https://example.com/a.git",
		"git+https://token@example.com/a":               "git+https://example.com/a",
		"ssh://git:pass@example.com/a":                  "ssh://git@example.com/a",
		"git@example.com:a/b.git":                       "git@example.com:a/b.git",
		"https://example.com:8080/@me/post?id=7":        "https://example.com:8080/@me/post?id=7",
		"https://example.com?to=me@example.org":         "https://example.com?to=me@example.org",
		"https://example.com/a?access_token=x&page=2":   "https://example.com/a?access_token=REDACTED&page=2",
		"cannot reach 'https://me:x@example.com/': 403": "cannot reach 'https://example.com/': 403",
	} {
		if got := Redact(address); got != want {
			t.Errorf("Redact(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestDownloadNames(t *testing.T) {
	for _, tt := range []struct{ path, kind, disposition, want string }{
		{"/", "text/html; charset=utf-8", "", "127.0.0.1.html"},
		{"/wiki/Go/", "text/html", "", "Go.html"},
		{"/wiki/Node.js", "text/html", "", "Node.js.html"},
		{"/pdf/2401.12345", "application/pdf", "", "2401.12345.pdf"},
		{"/pdf/2401.12345v2", "application/octet-stream", "", "2401.12345v2.pdf"},
		{"/README.md?raw=1", "text/plain", "", "README.md"},
		{"/LICENSE", "text/plain", "", "LICENSE.txt"},
		{"/%E6%B5%8B%E8%AF%95%3A%1B", "text/markdown", "", "测试.md"},
		{"/con", "text/csv", "", "_con.csv"},
		{"/get", "application/pdf", `attachment; filename="../../Report.PDF"`, "Report.pdf"},
		{"/" + strings.Repeat("é", 300), "text/html", "", strings.Repeat("é", 60) + ".html"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", tt.kind)
			w.Header().Set("Content-Disposition", tt.disposition)
			fmt.Fprint(w, "%PDF-1.7")
		}))
		name, data, err := Download(t.Context(), server.URL+tt.path, 8)
		if name != tt.want || string(data) != "%PDF-1.7" || err != nil {
			t.Errorf("%s: got %q, %q, %v; want %q", tt.path, name, data, err, tt.want)
		}
		server.Close()
	}
}

func TestDownloadFailures(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/declared":
			fmt.Fprint(w, strings.Repeat("x", 101))
		case "/streamed":
			fmt.Fprint(w, strings.Repeat("x", 1<<16))
		case "/cut":
			w.Header().Set("Content-Length", "50")
		case "/loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "/stall":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for path, want := range map[string]string{"/declared": "limit", "/streamed": "limit", "/cut": "unexpected EOF", "/loop": "redirects", "/gone": "404", "/%zz": "not a valid"} {
		address := strings.Replace(server.URL, "://", "://me:hunter2@", 1) + path + "?token=hunter2"
		if _, _, err := Download(t.Context(), address, 100); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no password", path, err, want)
		}
	}
	if _, _, err := download(t.Context(), server.URL+"/stall", 100, 20*time.Millisecond); err == nil || !strings.Contains(err.Error(), "sent nothing") {
		t.Errorf("stalled: %v", err)
	}
}
