package lex

import (
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"What were the invoices' discounts?": "invoic discount",
		"Kutúzov wrote":                      "kutuzov write",
		"parseHTTPHeader max_idle URLs":      "parsehttphead pars http header maxidl max idl url",
		"$1,250,000, 1.5% and 3,4":           "1250000 1.5 3 4",
		"賠償\n上限":                             "赔 赔偿 偿 偿上 上 上限 限",
		"C++17, c# and C, not 5++ or p#top":  "c c+ 17 c c# c not 5 p top",
		"to be or to do":                     "to be or to do",
		"":                                   "",
	} {
		if got := strings.Join(Terms(text), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}
