package page

import (
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// checkNote tells a reader what was checked of some written sentences, and how often that is wrong.
func checkNote(standings []written.Checked) string {
	judges, unjudged, doubted := map[string]bool{}, false, false
	for _, s := range standings {
		if s.Doubt == "" && s.Judge != "" && s.Judge != gate.ByRules {
			judges[s.Judge] = true
		}
		unjudged, doubted = unjudged || s.Unsettled() == directory.Unjudged, doubted || s.Doubt != ""
	}
	var parts []string
	rate := settings.JudgeError
	if judges[settings.ArticleJudge] {
		rate = settings.ArticleJudgeError
	}
	switch measured := judges[settings.DefaultJudge] || judges[settings.MultilingualJudge] || judges[settings.ArticleJudge]; {
	case unjudged:
		return "Figures and names were found in the footnotes, but the meaning has not been checked yet."
	case measured:
		parts = append(parts, "Figures and names were found in the footnotes, and a model checked the meaning; in tests "+rate+".")
		delete(judges, settings.DefaultJudge)
		delete(judges, settings.ArticleJudge)
		delete(judges, settings.MultilingualJudge)
		if len(judges) > 0 {
			parts = append(parts, "Where it was in doubt, "+md.Escape(md.Series(slices.Sorted(maps.Keys(judges))))+" decided.")
		}
	case len(judges) > 0:
		parts = append(parts, "Figures and names were found in the footnotes, and "+md.Escape(md.Series(slices.Sorted(maps.Keys(judges))))+
			" checked the meaning; how often that is wrong has not been measured.")
	case !doubted:
		return "Each sentence repeats its footnote."
	}
	if doubted {
		parts = append(parts, "A person approved wording that did not pass the check.")
	}
	return strings.Join(parts, " ")
}

// Unjudged returns the sentences of a page's article or saved answer that have no verdict. With waiting, so do those that nobody could judge when they were written.
func Unjudged(c *catalog.Catalog, p *directory.Page, waiting bool) (cases []gate.Case) {
	if a := c.Answers.Get(p.Key); a != nil {
		for _, s := range c.Answers.Resolve(a.Answer) {
			if s.Text != "" && len(s.Claims) > 0 && s.Unsettled() == directory.Unjudged {
				cases = append(cases, s.Case())
			}
		}
		return cases
	}
	if a := c.Articles.Get(p.Key); a != nil {
		for s := range article.Sentences(a.Sections...) {
			if s.Wording != "" && s.Unsettled() == directory.Unjudged && (waiting || !s.Waits) {
				cases = append(cases, s.Case())
			}
		}
	}
	return cases
}
