package page

import (
	"fmt"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/directory"
)

func TestPageRanges(t *testing.T) {
	for want, pages := range map[string][]int{"page 3": {3}, "pages 3–4": {3, 4}, "pages 2, 5–7, 9": {2, 5, 6, 7, 9}} {
		if got := pageRanges(pages); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestParameters(t *testing.T) {
	for signature, want := range map[string]string{
		"int count(void)": "[]",
		"void put(const std::string &key, int n = max(1, 2))": "[[string & key] [int n]]",
		"bool operator()(map<int, int> m) const":              "[[map < int , int > m]]",
	} {
		if got := fmt.Sprint(parameters(signature)); got != want {
			t.Errorf("%s: got %s, want %s", signature, got, want)
		}
	}
}

func TestImportFitsFolder(t *testing.T) {
	for _, c := range []struct {
		folder, from, imported string
		want                   bool
	}{
		{"raw/app/store", "raw/app/cmd", "example.com/app/store/", true},
		{"raw/app/errors", "raw/app/cmd", "errors/", false}, // the standard library's
		{"raw/app/lib", "raw/app/ui", "../lib", true},
		{"raw/other/lib", "raw/app/ui", "../lib", false},
	} {
		if got := fitOf(c.folder, c.from, c.imported, directory.ImportElements(c.imported)) > 0; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
