package broad

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

// uses answers "What calls X?" or "What uses X?" with a statement from each declaration that does.
// It goes by the name alone, so of "Server.Close" it finds the Close of every type.
func (a asker) uses(ctx context.Context, index retrieve.Index, r reading) (Reply, error) {
	_, name := excerpt.LastName(r.names[0])
	declared, chunks, err := excerpt.Declarations(ctx, a.Corpus, index, name)
	return a.usesIn(chunks, declared, r), err
}

func (a asker) usesIn(chunks []uint32, declared []excerpt.Declared, r reading) Reply {
	const chunksRead = 2000
	qualifier, name := excerpt.LastName(r.names[0])
	// A plain word may be no identifier: "Who uses the pool?"
	isCode := r.marked || qualifier != "" || strings.ContainsAny(name, "_$") || name[1:] != strings.ToLower(name[1:]) && name != strings.ToUpper(name)
	refs := newReferences(a.Corpus, name, declared)
	inProse, spelled := false, false
	for _, id := range chunks[:min(len(chunks), chunksRead)] {
		p := a.Claims.Passage(id)
		spelled = spelled || strings.Contains(strings.ToLower(p.Context()+p.Text), strings.ToLower(name))
		if p.Source.Format == chunk.SourceCode {
			refs.read(p)
		} else {
			inProse = true
		}
	}
	switch {
	case len(declared) == 0 && !isCode && (inProse || len(refs.calls) == 0 && len(chunks) > 0):
		return Reply{}
	case r.intent == calls && len(refs.calls) > 0:
		return a.users(refs.calls, "call "+name)
	case len(refs.all) > 0:
		reply := a.users(refs.all, "name "+name)
		if r.intent == calls {
			reply.Warning = strings.TrimSuffix(fmt.Sprintf("nothing calls %s by name, so the quotes are its other uses; %s", name, reply.Warning), "; ")
		}
		return reply
	case len(chunks) > chunksRead, inProse && !isCode && r.intent != calls:
		return Reply{}
	case len(declared) > 0:
		return Reply{Missing: true, Warning: fmt.Sprintf("%s is declared at %s, and no other code names it", name, declared[0].Place())}
	case !spelled && slices.ContainsFunc(a.sources(), func(s *provenance.Source) bool { return s.Format == chunk.SourceCode }):
		return Reply{Missing: true, Warning: fmt.Sprintf("no source names %s", name)}
	}
	return Reply{}
}

// users quotes the first of the claims in each declaration, tests last. deed says what they all do.
func (a asker) users(claims []provenance.Claim, deed string) (reply Reply) {
	// Imports stand outside any declaration.
	later := func(claim provenance.Claim) int {
		if a.Claims.Chunk(claim.Passage.ID).Minor {
			return 2
		}
		return 1 - min(1, len(claim.Passage.Headings()))
	}
	slices.SortFunc(claims, func(x, y provenance.Claim) int { return cmp.Or(later(x)-later(y), provenance.CompareClaims(x, y)) })
	seen := map[string]bool{}
	for _, claim := range claims {
		if user := claim.Source().Path + "\n" + claim.Passage.Context(); !seen[user] {
			seen[user], reply.Claims = true, append(reply.Claims, claim)
		}
	}
	if found := len(reply.Claims); found > summaryClaims {
		reply.Claims = reply.Claims[:summaryClaims]
		reply.Warning = fmt.Sprintf("these are %d of at least %s that %s; narrow them with --source", summaryClaims, display.Count(found, "place"), deed)
	}
	for _, claim := range reply.Claims {
		reply.Pages = append(reply.Pages, a.Pages.Get(claim.Source().PageKey()))
	}
	return reply
}
