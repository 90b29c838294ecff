package wiki

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// firmName makes up a name of two words.
func firmName(i int) string {
	capital := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	return capital(compileWord(i, 1)) + " " + capital(compileWord(i, 2))
}

// planFirms plans a page for each name, and none for the sources.
func planFirms(passages []scriptedLine) (pages []scriptedPage) {
	for _, page := range planNames(passages) {
		if page.Type != "source" {
			pages = append(pages, page)
		}
	}
	return pages
}

// growthCost is what it took to compile a wiki, and then to add one source.
type growthCost struct {
	compiling, adding time.Duration
	compiled, added   Usage
}

// compileAndAdd writes so many articles, from a source each, and then adds a source on two of their subjects and a new one.
func compileAndAdd(t testing.TB, articles, context int) (cost growthCost) {
	server := llmtest.New(t, scriptedModel{plan: planFirms, write: writeReworded(" stores ", " currently stores ")}.reply)
	server.SetContext(context)
	w, sources := newWorkspace(t, Options{Model: llmtest.Model, Getenv: server.Env}), map[string]string{}
	for i := range articles {
		sources[fmt.Sprintf("%d/%d.md", i/100, i)] = fmt.Sprintf("%[1]s stores %[2]d crates of %[3]s. %[1]s stores %[4]s for the %[5]s trade.\n",
			firmName(i), 10+i%90, compileWord(i, 3), compileWord(i, 4), compileWord(i, 5))
	}
	must(w.Ingest(t.Context(), IngestOptions{Paths: []string{docsFolder(t, sources)}, NoCompile: true}))(t)
	start := time.Now()
	cost.compiled, cost.compiling = mustCompile(t, w).Usage, time.Since(start)
	if written := must(catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) []string { return c.Articles.Keys() }))(t); len(written) != articles {
		t.Fatalf("%d articles, want %d", len(written), articles)
	}
	news := fmt.Sprintf("%s stores 7 barrels of tar.\n\n%s stores 8 bales of wool.\n\n%s stores 9 sacks of salt.\n", firmName(1), firmName(2), firmName(-1))
	start = time.Now()
	report := must(w.Ingest(t.Context(), IngestOptions{Files: []File{{Name: "news.md", Data: []byte(news)}}}))(t).Compiled
	if cost.added, cost.adding = report.Usage, time.Since(start); len(report.Articles) != 3 {
		t.Fatalf("the new source changed %v", report.Articles)
	}
	return cost
}

func TestAddingASourceCostsNoMoreInALargerWiki(t *testing.T) {
	const context = 10_000 // the least in which a writer is given pages to link to, so that a small wiki fills every list
	if small, large := compileAndAdd(t, 10, context).added, compileAndAdd(t, 50, context).added; tokensOf(large) > 2*tokensOf(small) || large.Calls != small.Calls {
		t.Errorf("a source costs %+v among 10 articles, and %+v among 50", small, large)
	}
}

// BenchmarkCompile is run with -benchtime 1x. The model is scripted, so the times are ibid's own.
func BenchmarkCompile(b *testing.B) {
	for _, articles := range []int{50, 500, 5000} {
		b.Run(fmt.Sprint(articles), func(b *testing.B) {
			var cost growthCost
			for b.Loop() {
				cost = compileAndAdd(b, articles, 200_000)
			}
			b.ReportMetric(cost.compiling.Seconds(), "s/compile")
			b.ReportMetric(float64(tokensOf(cost.compiled)), "tokens/compile")
			b.ReportMetric(cost.adding.Seconds(), "s/add")
			b.ReportMetric(float64(tokensOf(cost.added)), "tokens/add")
		})
	}
}
