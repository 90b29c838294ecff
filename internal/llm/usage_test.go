package llm

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestEstimateTokens(t *testing.T) {
	for _, c := range []struct {
		text        string
		least, most int
	}{
		{"", 0, 0},
		{"a", 1, 1},
		{"The supplier shall deliver the goods to the buyer within a reasonable time.", 13, 19},
		{"$1,250,000", 6, 11},
		{"青松物流的赔偿上限是多少", 8, 14},
		{strings.Repeat("-", 400), 5, 40},
	} {
		if got := EstimateTokens(c.text); got < c.least || got > c.most {
			t.Errorf("%.20q: %d tokens, want %d to %d", c.text, got, c.least, c.most)
		}
	}
}

func TestPromptWasCut(t *testing.T) {
	for _, c := range []struct {
		sent, read      int
		selfHosted, cut bool
	}{
		{4500, 4096, true, true},
		{4500, 2050, true, true},
		{20000, 6000, false, true},
		{4500, 4096, false, false},
		{4500, 3900, true, false},
		{3000, 1800, true, false}, // Chinese, with a tokenizer made for it
		{4000, 4096, true, false},
		{3000, 0, true, false},
		{3000, 12, true, false},
	} {
		if promptWasCut(c.sent, c.read, c.selfHosted) != c.cut {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	const none = -1
	for value, want := range map[string]time.Duration{
		"7":                             7 * time.Second,
		"0.5":                           time.Second / 2,
		"0":                             0,
		"Wed, 02 Jan 2030 03:04:35 GMT": 30 * time.Second,
		"Wed, 02 Jan 2030 03:00:00 GMT": 0,
		"":                              none,
		"-3":                            none,
		"soon":                          none,
	} {
		got, ok := retryAfter(http.Header{"Retry-After": {value}}, now)
		if ok != (want != none) || (ok && got != want) {
			t.Errorf("%q: got %s, %v", value, got, ok)
		}
	}
}
