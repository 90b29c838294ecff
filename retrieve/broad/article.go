package broad

import (
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Article returns the key of the page whose article answers the question, or "", given the reply from the sources.
// whole says that a summary is asked for, and not just what the subject is.
func (q Question) Article(c *retrieve.Corpus, reply Reply) (key string, whole bool) {
	for _, r := range q {
		if r.intent != summary && r.intent != identity || reply.Warning != "" {
			continue
		}
		pages := asker{c}.named(r.names[0])
		if all, one := meansAll(r.names[0]); all && !one && r.intent == summary && !c.Filter.Limited {
			pages = []*directory.Page{c.Pages.Get(directory.OverviewKey)}
		}
		for _, p := range append([]*directory.Page{reply.about}, pages...) {
			if p != nil && c.Articles.Get(p.Key).Shows() {
				return p.Key, r.intent == summary
			}
		}
	}
	return "", false
}
