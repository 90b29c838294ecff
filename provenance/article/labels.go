package article

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// A title, an alias, a heading or a table's header cites nothing, and may draw on any of its page's
// evidence. So when a page loses some of that, they are checked again against the rest.

// Grounds is what a page's labels may draw on.
type Grounds struct {
	Claims []provenance.Claim
	// Lost, if not nil, reports whether a term has left the workspace. No rule can tell every name from a word, so either goes.
	Lost func(term string) bool
}

func (g Grounds) bear(label string) bool {
	return gate.Label(label, g.Claims) == "" && (g.Lost == nil || !slices.ContainsFunc(lex.Terms(label), g.Lost))
}

// IsAlias reports whether some claims, or their headings, have a name.
func IsAlias(name string, claims []provenance.Claim) bool {
	return name != "" && gate.Label(name, claims) == "" && slices.ContainsFunc(claims, func(claim provenance.Claim) bool {
		return strings.Contains(fold.Lower(claim.Text()+" "+claim.Passage.Context()), fold.Lower(name))
	})
}

// dropStaleLabels takes out of an article the labels that went with a source that has changed.
func (st *Store) dropStaleLabels(a *Article) {
	checked := map[[2]string]bool{}
	changed := func(anchor journal.Anchor) bool {
		version := [2]string{anchor.Path, anchor.Hash}
		if checked[version] {
			return false
		}
		checked[version] = true
		s := st.Sources.At(st.PathOf(anchor.Path, anchor.Hash))
		return s == nil || s.Hash != anchor.Hash
	}
	if !slices.ContainsFunc(a.revisions, func(r Revision) bool { return slices.ContainsFunc(Anchors(r.Revision), changed) }) {
		return
	}
	evidence := Grounds{Claims: gate.InOrder(append(st.filed(a.Key), st.everCited(a)...))}
	if _, path, _ := splitKey(a.Key); path == "" {
		a.Title = BorneTitle(a.Title, evidence)
	}
	a.Aliases = borne(a.Aliases, evidence)
	for i := range a.Sections {
		relabel(&a.Sections[i], evidence, Cited(a.Sections[i]))
	}
}

// Relabel takes out of a revision the aliases, headings and headers that some evidence does not bear out, and reports whether there were any.
func (st *Store) Relabel(r *journal.Revision, evidence Grounds) (changed bool) {
	aliases := borne(r.Aliases, evidence)
	changed, r.Aliases = len(aliases) < len(r.Aliases), aliases
	for i := range r.Sections {
		var own []provenance.Claim
		for s := range Sentences(r.Sections[i]) {
			own = append(own, slices.DeleteFunc(st.resolve(s.Cites), func(claim provenance.Claim) bool { return !gate.Has(evidence.Claims, claim) })...)
		}
		changed = relabel(&r.Sections[i], evidence, own) || changed
	}
	return changed
}

func borne(labels []string, evidence Grounds) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !evidence.bear(label) })
}

// relabel lets the source's heading over the first of a section's own claims take the place of the section's.
func relabel[S any](section *journal.Section[S], evidence Grounds, own []provenance.Claim) (changed bool) {
	check := func(label *string, instead string) {
		if *label != instead && !evidence.bear(*label) {
			*label, changed = instead, true
		}
	}
	headings := []string{""}
	if len(own) > 0 {
		headings = append([]string{own[0].Source().Title}, own[0].Passage.Headings()...)
	}
	check(&section.Heading, cmp.Or(headings[len(headings)-1], "More"))
	for i := range section.Blocks {
		block := &section.Blocks[i]
		if check(&block.Caption, ""); block.Kind == journal.Subheading {
			check(&block.Label, "")
		}
		for k := range block.Columns {
			check(&block.Columns[k], "")
		}
	}
	section.Blocks = withoutEmpty(section.Blocks)
	return changed
}

// BorneTitle returns a title as it is if some evidence bears it out, and otherwise the words of it that the evidence has.
func BorneTitle(title string, evidence Grounds) string {
	if len(evidence.Claims) == 0 || evidence.bear(title) {
		return title
	}
	has := map[string]bool{}
	for _, claim := range evidence.Claims {
		for _, term := range lex.Terms(claim.Text() + " " + claim.Passage.Context()) {
			has[term] = true
		}
	}
	var kept, linking []string
	for word := range strings.FieldsSeq(title) {
		switch terms := lex.Terms(word); {
		case len(terms) == 0:
			linking = append(linking, word)
			continue
		case slices.ContainsFunc(terms, func(term string) bool { return !has[term] }):
		case len(kept) == 0:
			kept = []string{word}
		default:
			kept = append(append(kept, linking...), word)
		}
		linking = nil
	}
	if title = strings.TrimRight(strings.Join(kept, " "), ",;:"); title == "" || !evidence.bear(title) {
		return cmp.Or(evidence.Claims[0].Source().Title, "Untitled")
	}
	return title
}

// Rekey has a revision name a page, its own or one that it links to, by another key, and reports whether it named it.
func Rekey(r *journal.Revision, from, to string) (changed bool) {
	rekey := func(key *string) {
		if *key == from {
			*key, changed = to, true
		}
	}
	if r.Page == from {
		r.Item = idOf(r) // or decisions on it would be lost
	}
	rekey(&r.Page)
	for i := range r.Absorbs {
		rekey(&r.Absorbs[i])
	}
	for _, section := range r.Sections {
		for i := range section.Blocks {
			if section.Blocks[i].Kind == journal.SeeAlso {
				rekey(&section.Blocks[i].Label)
			}
		}
	}
	for s := range Sentences(r.Sections...) {
		for i := range s.Marks {
			if s.Marks[i].Kind == journal.Link {
				rekey(&s.Marks[i].Target)
			}
		}
	}
	return changed
}
