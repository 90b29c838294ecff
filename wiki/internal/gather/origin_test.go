package gather

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestOrigin(t *testing.T) {
	const site = "https://example.com/a?"
	tests := []struct {
		a, b string
		same bool
	}{
		{"key=hidden1", "key=hidden1", true},
		{"key=hidden1", "key=hidden2", false},
		{"page=2&access_token=hidden1", "page=2&access_token=hidden2", false},
		{"X-Amz-Date=1&X-Amz-Expires=60&X-Amz-Signature=hidden1", "X-Amz-Date=2&X-Amz-Expires=90&X-Amz-Signature=hidden2", true},
		{"sv=1&se=2030&sig=hidden1", "sv=1&se=2031&sig=hidden2", true},
		{"id=1&expires=1&token=hidden1", "id=2&expires=1&token=hidden1", false},
		{"key=hidden1&expires=1&sig=hidden", "key=hidden2&expires=1&sig=hidden", false},
		{"expires=2030", "expires=2031", false},
	}
	for _, tt := range tests {
		a, b := Origin(site+tt.a), Origin(strings.Replace(site, "//", "//me:hidden@", 1)+tt.b)
		if (a == b) != tt.same || strings.Contains(a+b, "hidden") || Redact(a) != a {
			t.Errorf("%s and %s became %s and %s", tt.a, tt.b, a, b)
		}
	}
}

func TestTokensAnywhereInAnAddressAreHidden(t *testing.T) {
	token := "ghp_" + "k8Rz3QvT6mWx1LpB9nYc4HdJ7sGf2AeU5oKi"
	for _, address := range []string{"https://example.org/a?q=" + token, "https://example.org/" + token + "/a", "https://example.org/a;jsessionid=" + token[4:], "https://example.org/" + token} {
		origin, other := Origin(address), Origin(strings.Replace(address, "k8Rz", "m2Tq", 1))
		parsed, _ := url.Parse(address)
		name := fileName(parsed, http.Header{}, []byte("text"))
		if strings.Contains(origin+Redact(address)+name, token[8:]) || origin == other || Redact(origin) != origin {
			t.Errorf("%s is recorded as %s, in %s", address, origin, name)
		}
	}
}
