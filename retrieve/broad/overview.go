package broad

import (
	"path"
	"slices"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

// overview answers for all the sources in scope: from a README, then from what code says of itself or from the main topics.
func (a asker) overview(name string) (reply Reply) {
	isCode := a.meansCode(name)
	if isCode {
		reply = a.aboutCode()
	} else {
		reply = a.themes("")
	}
	if s := a.readme(); s != nil {
		opening := excerpt.Opening(a.Corpus, s)
		repeats := func(claim provenance.Claim) bool { // a package's comment often copies the README
			return slices.ContainsFunc(opening, func(first provenance.Claim) bool { return first.Text() == claim.Text() })
		}
		reply.Claims = slices.Concat(opening, slices.DeleteFunc(reply.Claims, repeats))
		reply.Pages = append(reply.Pages, a.Pages.Get(s.PageKey()))
	}
	if isCode && len(reply.Claims) == 0 {
		reply.Missing, reply.Warning = true, "the code has no README, and no comment on a package or a main type"
	}
	return reply
}

// meansCode reports whether a name for everything means code: most main sources are, or some are and it is such as "this repo".
func (a asker) meansCode(name string) bool {
	sources, code := a.sources(), 0
	for _, s := range sources {
		if s.Format == chunk.SourceCode && s.Language != "json" && s.Language != "yaml" && s.Language != "sql" {
			code++
		}
	}
	return 2*code > len(sources) || code > 0 && slices.Contains([]string{"repo", "repository", "codebase", "code", "package", "仓库", "代码库"}, nounOf(name))
}

// aboutCode answers with the doc comments of the main packages and, if those are few, of the main types.
func (a asker) aboutCode() Reply {
	const few = 4
	reply := Reply{Pages: []*directory.Page{a.Pages.Get(directory.OverviewKey)}}
	for _, p := range excerpt.MainCode(a.Corpus) {
		if len(reply.Claims) >= summaryClaims || len(reply.Claims) >= few && p.Package() == "" {
			break
		}
		if claims := excerpt.Gist(a.Corpus, p); len(claims) > 0 {
			reply.Claims, reply.Pages = append(reply.Claims, claims...), append(reply.Pages, p)
		}
	}
	return reply
}

// readme returns the README in the folder of the longest source, or the outermost above it.
func (a asker) readme() (found *provenance.Source) {
	sources := a.sources()
	if len(sources) == 0 {
		return nil
	}
	for folder := path.Dir(sources[0].Path); folder != "."; folder = path.Dir(folder) {
		for s := range a.Sources.Under(folder + "/readme") {
			if a.Allows(s.First) && path.Dir(s.Path) == folder && (found == nil || len(s.Path) < len(found.Path)) {
				found = s
			}
		}
	}
	return found
}
