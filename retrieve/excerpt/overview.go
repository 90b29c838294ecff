package excerpt

import (
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
)

const (
	topicsInOverview   = 20
	PackagesInOverview = 30
)

// MainTopics returns the heaviest topics and packages, heaviest first.
func MainTopics(c *retrieve.Corpus) (topics, packages []*directory.Page) {
	const read = 120
	for _, p := range Heaviest(c, "topics", read) {
		if directory.PrefixOf(p.Key) == directory.TopicKey && p.Key != directory.OverviewKey { // articles share the folder
			topics = append(topics, p)
		} else if p.Package() != "" && !isHidden(p.Package()) {
			packages = append(packages, p)
		}
	}
	return topics[:min(len(topics), topicsInOverview)], packages[:min(len(packages), PackagesInOverview)]
}

// isHidden reports whether a folder in raw/ lies in one such as .github, which holds the settings of tools.
// The folder that was ingested may itself have such a name.
func isHidden(folder string) bool { return strings.Contains(strings.TrimPrefix(folder, "raw/"), "/.") }

// mainOfOverview returns the leading claim of each main package and topic.
func mainOfOverview(c *retrieve.Corpus, n int) (claims []provenance.Claim) {
	topics, packages := MainTopics(c)
	for _, p := range append(packages, topics...) {
		if len(claims) < n {
			claims = append(claims, MainAbout(c, strings.TrimPrefix(p.Key, directory.TopicKey), 1)...)
		}
	}
	return FirstDistinct(claims, n)
}
