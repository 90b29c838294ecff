package wiki

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	mdtext "github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// pagesOf ingests files, as a folder called docs, and checks every page.
func pagesOf(t *testing.T, files map[string]string) *Workspace {
	t.Helper()
	w := newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, files))
	pagesAreSound(t, w)
	return w
}

// pageBody returns a page without its frontmatter.
func pageBody(t *testing.T, w *Workspace, name string) string {
	t.Helper()
	return pagefile.Parse(must(w.Page(name))(t).Markdown).Body
}

// pageHas fails the test unless a page has the parts, in this order.
func pageHas(t *testing.T, w *Workspace, name string, parts ...string) {
	t.Helper()
	body := pageBody(t, w, name)
	rest := body
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%s lacks %q at its place:\n%s", name, part, body)
		}
	}
}

func pageLacks(t *testing.T, w *Workspace, name string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if body := pageBody(t, w, name); strings.Contains(body, part) {
			t.Fatalf("%s has %q:\n%s", name, part, body)
		}
	}
}

// pagesAreSound parses every page as GitHub would. Its frontmatter is YAML,
// each link leads to a file, each footnote is used and has its entry in sources, and it holds no HTML, image or rule.
func pagesAreSound(t *testing.T, w *Workspace) {
	t.Helper()
	parser := goldmark.New(goldmark.WithExtensions(gfm.GFM, gfm.Footnote)).Parser()
	for name, content := range filesUnder(t, w, "wiki") {
		front, body, _ := strings.Cut(strings.TrimPrefix(content, "---\n"), "\n---\n")
		var head struct {
			Type, Title string
			Version     string `yaml:"okf_version"`
			Sources     []struct{ ID, Resource string }
		}
		isFront := name == "wiki/index.md"
		if err := yaml.Unmarshal([]byte(front), &head); err != nil || isFront != (head.Type == "") || isFront != (head.Title == "") || isFront != (head.Version == "0.2") {
			t.Fatalf("%s has bad frontmatter (%v):\n%s", name, err, front)
		}
		resources := map[string]string{}
		for _, s := range head.Sources {
			file := path.Join(path.Dir(name), s.Resource)
			if _, err := os.Stat(w.folder.Path(file)); err != nil || !strings.HasPrefix(file, "raw/") || resources[s.ID] != "" {
				t.Fatalf("%s has the source %+v: %v", name, s, err)
			}
			if s.ID != "" {
				resources[s.ID] = file
			}
		}
		if file := pagefile.Parse(content); !pagefile.IsIndex(content) && (file.Edited || file.Own.Notes != "") {
			t.Fatalf("%s does not read back as ibid's own:\n%s", name, content)
		}
		if strings.ContainsAny(content, "\x1b\r\u202e") {
			t.Fatalf("%s holds a control character", name)
		}
		titles, footnotes := 0, 0
		_ = ast.Walk(parser.Parse(mdtext.NewReader([]byte(body))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			switch node := node.(type) {
			case *ast.HTMLBlock, *ast.RawHTML, *ast.Image, *ast.ThematicBreak, *ast.AutoLink, *ast.CodeBlock:
				t.Fatalf("%s holds a %s:\n%s", name, node.Kind(), body)
			case *ast.Heading:
				if node.Level == 1 || node.Parent().Kind() != ast.KindDocument {
					titles++
				}
			case *extended.Footnote:
				footnotes++
				if file := resources[string(node.Ref)]; file == "" || !strings.Contains(string(node.FirstChild().Lines().Value([]byte(body))), "]("+md.Relative(name, file)) {
					t.Fatalf("the footnote %s of %s does not link to its source, %q", node.Ref, name, file)
				}
			case *ast.Link:
				target := must(url.Parse(string(node.Destination)))(t)
				if _, err := os.Stat(w.folder.Path(path.Join(path.Dir(name), target.Path))); err != nil || target.Scheme != "" {
					t.Fatalf("%s links to %s: %v", name, node.Destination, err)
				}
			}
			return ast.WalkContinue, nil
		})
		if defined := strings.Count(body, "\n[^"); titles != 1 || footnotes != defined || footnotes != len(resources) {
			t.Fatalf("%s has %d titles, and uses %d of %d footnotes:\n%s", name, titles, footnotes, defined, body)
		}
	}
}

// pagesNovel invents a book of so many chapters, each of about 5 KB. Ingram
// keeps company with three others in the odd chapters, and Oriel with three more in the even.
func pagesNovel(chapters int) string {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	var b strings.Builder
	b.WriteString("THE LONG CROSSING\n\n")
	for chapter := 1; chapter <= chapters; chapter++ {
		fmt.Fprintf(&b, "\nCHAPTER %d. At Sea\n\n", chapter)
		if chapter == 1 {
			b.WriteString("Ingram was the pilot of the ferry. He had worked the estuary since he was a boy.\n\n")
		}
		for range 20 {
			lead, other := "Ingram", pick("Tamsin", "Borlase", "Kitto", "the deckhand", "the cook", "the mate")
			if chapter%2 == 0 {
				lead, other = "Oriel", pick("Penhale", "Jago", "Nance", "the clerk", "the porter", "the warden")
			}
			fmt.Fprintf(&b, "%s walked with %s toward the %s while the %s rose over the water. He %s his coat, and his friend kept her eyes on the %s until evening came. Nobody on the quay had a word for %s that day.\n\n",
				lead, other, pick("harbour", "lighthouse", "boatyard", "chapel"), pick("mist", "wind", "moon"), pick("buttoned", "shook", "folded"), pick("horizon", "breakwater", "shingle"), lead)
		}
	}
	return b.String()
}

var pagesModule = map[string]string{
	"store/store.go": `// Package store keeps values by key.
package store

import "errors"

// MaxKey is the longest key, in bytes.
const MaxKey = 1 << 10

const Padding = "a  b"

// Mode says how a store is opened.
type Mode int

const (
	// ReadOnly refuses writes.
	ReadOnly Mode = iota
	ReadWrite
)

// Store is a map on disk. It is safe for concurrent use.
type Store struct {
	// Mode is fixed by Open.
	Mode Mode
	path string
}

// store is the state behind a Store.
type store struct{ open bool }

// Get returns the value at a key.
func (s *Store) Get(key string) ([]byte, error) { return nil, errors.New("empty") }
`,
	"store/store_test.go": "package store\n\n// Fake stands in for a store.\ntype Fake struct{}\n",
	"errors/errors.go":    "// Package errors has the name of a standard package.\npackage errors\n\nfunc Wrap() {}\n",
	"web/web.go": `// Package web serves a store.
package web

import (
	"errors"

	"example.com/shop/store"
)

// Server answers requests from a [store.Store].
type Server struct {
	Data *store.Store
}

// Serve runs until it fails.
func Serve(s *store.Store) error { return errors.New("stopped") }
`,
}
