package broad

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// uses answers "What calls X?" with a statement from each declaration that names an identifier, tests last.
// It goes by the name alone, so of "Server.Close" it finds the Close of every type.
func (a asker) uses(identifier string) (reply Reply) {
	const chunksRead = 2000
	name := identifier[strings.LastIndexAny(identifier, ".:")+1:]
	chunks := a.Index.Every(retrieve.Terms(name))
	pattern := regexp.MustCompile(`(^|[^\w$])` + regexp.QuoteMeta(name) + `($|[^\w$])`)
	declared := map[uint32][]chunk.Declaration{}
	seen := map[string]bool{}
	for _, id := range chunks[:min(len(chunks), chunksRead)] {
		if a.Source(a.Index.Entry(id).Source).Format != chunk.SourceCode {
			continue
		}
		p := a.Passage(id)
		if _, read := declared[p.Source.ID]; !read {
			declared[p.Source.ID] = slices.DeleteFunc(slices.Clone(a.Code(p.Source).Declarations), func(d chunk.Declaration) bool { return d.Name != name })
		}
		user := p.Source.Path + "\n" + p.Context()
		for _, claim := range p.Claims() {
			declares := func(d chunk.Declaration) bool { return d.Signature.Start < claim.End && claim.Start < d.Signature.End }
			if claim.Kind != chunk.Comment && !seen[user] && pattern.MatchString(claim.Quote()) && !slices.ContainsFunc(declared[p.Source.ID], declares) {
				seen[user], reply.Claims = true, append(reply.Claims, claim)
			}
		}
	}
	// A name that no file declares may be an ordinary word: "Who uses the pool?"
	if !slices.ContainsFunc(slices.Collect(maps.Values(declared)), func(found []chunk.Declaration) bool { return len(found) > 0 }) {
		return Reply{}
	}
	// Imports stand outside any declaration.
	later := func(claim catalog.Claim) int {
		if a.Index.Entry(claim.Passage.ID).Minor {
			return 2
		}
		return 1 - min(1, len(claim.Passage.Headings()))
	}
	slices.SortFunc(reply.Claims, func(x, y catalog.Claim) int { return cmp.Or(later(x)-later(y), catalog.CompareClaims(x, y)) })
	if found := len(reply.Claims); found > summaryClaims {
		reply.Claims = reply.Claims[:summaryClaims]
		reply.Warning = fmt.Sprintf("these are %d of at least %s that name %s; narrow them with --source", summaryClaims, display.Count(found, "place"), name)
	}
	for _, claim := range reply.Claims {
		reply.Pages = append(reply.Pages, a.Page(claim.Source().PageKey()))
	}
	return reply
}
