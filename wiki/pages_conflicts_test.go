package wiki

import (
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestSectionPagesShowBothSidesOfAConflict(t *testing.T) {
	const chapter, other = "wiki/sources/docs/crossing/chapter-2-at-sea.md", "wiki/sources/docs/crossing/chapter-3-at-sea.md"
	book := strings.Replace(pagesNovel(24), "CHAPTER 2. At Sea\n\n", "CHAPTER 2. At Sea\n\n"+reviewNet30+"\n\n", 1)
	w, docs := reviewWorkspace(t, map[string]string{"crossing.txt": book})
	pageLacks(t, w, chapter, "## Conflicts")
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"news.md": reviewNet45}))
	pageHas(t, w, chapter, "## Conflicts", "Open conflict", "net 30", "net 45")
	pageLacks(t, w, other, "## Conflicts")
	pagesAreSound(t, w)
}

func TestRelatedPassagesShowBothSidesOfAConflict(t *testing.T) {
	server := llmtest.New(t, nil)
	server.SetEmbedder(func(text string) []float32 {
		if strings.Contains(text, "net 30") || strings.Contains(text, "bills") {
			return []float32{1, 0}
		}
		return []float32{0, 1}
	})
	w := newWorkspace(t, Options{Embedder: "openai:test", Getenv: server.Env})
	docs := docsFolder(t, map[string]string{"memo.txt": "Remember that our box maker wants its bills settled soon.\n", "a.md": reviewNet30})
	mustIngest(t, w, docs)
	pageHas(t, w, "memo.txt", "## Related passages", "net 30")
	alone := pageBody(t, w, "memo.txt")

	mustIngest(t, w, writeFiles(t, docs, map[string]string{"b.md": reviewNet45}))
	pageHas(t, w, "memo.txt", "## Related passages", "net 30", "## Conflicts in related passages", "Open conflict", "net 45")
	pageLacks(t, w, "a.md", "in related passages")
	pagesAreSound(t, w)
	reviewResolve(t, w, "2")
	pageHas(t, w, "memo.txt", "## Conflicts in related passages", "Settled", "Superseded")

	must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"b.md"}}))(t)
	if got := pageBody(t, w, "memo.txt"); got != alone {
		t.Errorf("with the other side gone, got\n%s\nwant\n%s", got, alone)
	}
}

func TestSavedAnswerThatCitesBothSidesSaysThatTheyDisagree(t *testing.T) {
	w, _ := reviewPair(t)
	answer := must(w.Query(t.Context(), reviewAsked, QueryOptions{Save: true}))(t)
	pageHas(t, w, answer.Saved, "## The sources disagree", "net 30", "net 45")
}

func TestTopicPagesShowBothSidesOfAConflict(t *testing.T) {
	const pilot = "Ingram was the pilot of the ferry"
	w, docs := reviewWorkspace(t, map[string]string{"crossing.txt": strings.Replace(pagesNovel(24), pilot, pilot+" for 12 years", 1)})
	pageLacks(t, w, "Around Ingram", "## Conflicts")
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"news.md": pilot + " for 15 years.\n"}))
	pageHas(t, w, "Around Ingram", "> Ingram was the pilot", "## Conflicts", "12 years", "15 years")
	pagesAreSound(t, w)
}
