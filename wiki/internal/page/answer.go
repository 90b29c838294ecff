package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/saved"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

const (
	answerKey = saved.KeyPrefix

	questionShown = 200 // characters in a title
	againstShown  = 8
)

func planAnswer(store *saved.Store, key string) *directory.Page {
	a := store.Get(key)
	if a == nil {
		return nil
	}
	title := prose.Clip(prose.Unwrap(a.Question), questionShown)
	p := &directory.Page{Key: key, Name: "answers/" + md.Slug(title), Type: "answer", Title: title, Weight: len(a.Sentences)}
	sources := map[*provenance.Source]bool{}
	for i, sentence := range store.Resolve(a.Answer) {
		if len(sentence.Claims) == 0 {
			p.Description = "Stale: its sources have changed since it was saved."
		} else if i == 0 && sentence.Shown() != "" {
			p.Description = prose.Clip(sentence.Text, excerpt.DescriptionLength)
		} else if i == 0 {
			p.Description = prose.Clip(prose.Unwrap(sentence.Claims[0].Text()), excerpt.DescriptionLength)
		}
		for _, claim := range sentence.Claims {
			sources[claim.Source()] = true
		}
	}
	p.Sources = len(sources)
	return p
}

// answer writes a saved answer from the sources as they are now. It links to
// no other page, so it is out of date only when what it cites changes.
func (w *writer) answer() {
	a := w.c.Answers.Get(w.page.Key)
	if a == nil {
		return
	}
	sentences := w.c.Answers.Resolve(a.Answer)
	w.answerNotices(a, sentences)
	var cited []provenance.Ref
	for _, sentence := range sentences {
		marks := ""
		if sentence.ID != "" {
			w.unsettled |= sentence.Unsettled()
		}
		for _, claim := range sentence.Claims {
			if cited = append(cited, claim.Ref()); sentence.Shown() == "" {
				w.answerQuote(claim)
			} else {
				marks += w.cite(claim)
			}
		}
		if marks != "" {
			w.paragraph(md.Escape(sentence.Text) + marks)
		}
	}
	var against []provenance.Claim
	for _, ref := range w.c.Answers.Against(cited) {
		if claim, ok := w.c.Claims.Get(ref); ok {
			against = append(against, claim)
		}
	}
	if slices.SortFunc(against, provenance.CompareClaims); len(against) > 0 {
		w.heading("The sources disagree")
		w.statements(against[:min(len(against), againstShown)])
		w.paragraph("`ibid review list --all` has every side, and says whether it is settled.")
	}
}

// answerNotices says where the answer came from and what has happened to it since.
func (w *writer) answerNotices(a *saved.Answer, sentences []saved.Sentence) {
	var changed, authors []string
	var standings []written.Checked
	stale := 0
	for _, sentence := range sentences {
		if len(sentence.Claims) > 0 {
			if sentence.Shown() != "" {
				authors, standings = append(authors, sentence.Author), append(standings, sentence.Checked)
			}
			continue
		}
		stale++
		for _, anchor := range sentence.Cites {
			changed = append(changed, anchor.Path)
		}
	}
	listed := func(items []string) string {
		return md.Escape(strings.Join(lists.Sorted(items), ", "))
	}
	if stale > 0 {
		w.paragraph("> **Stale.** The text behind " + display.Count(stale, "sentence") + " of this answer has changed or gone (" + listed(changed) +
			"), so it is no longer shown. Ask again with `ibid query --save`.")
	}
	note := "Saved on " + md.Escape(a.Saved)
	if a.Source != "" {
		note += ", from the sources under " + md.Escape(a.Source)
	}
	if a.AsOf != "" {
		note += ", as of " + md.Escape(a.AsOf)
	}
	note += "."
	if len(authors) > 0 {
		note += " What is not a block quote was written by " + listed(authors) + ". " + checkNote(standings)
	}
	if a.Withdrawn > 0 {
		note += " " + display.Count(a.Withdrawn, "sentence") + " went with a source that was withdrawn."
	}
	w.paragraph("*" + note + "*")
}

func (w *writer) answerQuote(claim provenance.Claim) {
	text := md.Escape(claim.Text())
	if claim.Kind == chunk.Verbatim || claim.Kind == chunk.Signature {
		text = md.Fence(claim.Source().Language, claim.Text())
	}
	w.paragraph("> " + strings.ReplaceAll(text+w.cite(claim), "\n", "\n> "))
}
