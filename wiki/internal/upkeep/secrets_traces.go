package upkeep

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/redact"
	"github.com/ibid-wiki/ibid/wiki/internal/writing"
)

// secretTraces finds secrets in what was written from their sources. It goes by
// the sentences that held them, as a password such as "postgres" is also a word.
type secretTraces struct {
	claims map[string]bool // ids
	// lines are those of the sources that held a secret.
	lines *redact.Wording
}

func newSecretTraces() *secretTraces {
	return &secretTraces{claims: map[string]bool{}, lines: redact.New()}
}

// add notes the secrets that were masked in data.
func (t *secretTraces) add(ctx context.Context, ws *files.Folder, m *files.MaskedFile, data []byte) {
	var values []string
	for _, s := range m.Found {
		for line := range strings.Lines(m.Text[s.Start:s.End]) {
			if line = strings.TrimSpace(line); line != "" {
				values = append(values, line)
			}
		}
	}
	doc, err := chunk.Read(ctx, files.SourceName(m.Of.Path), data, ws.ReadOptions(m.Of))
	if err != nil {
		return // then nothing was written from it
	}
	holdsValue := holdsAny(lists.Sorted(values))
	for _, passage := range catalog.NewDraft(m.Of, doc).Passages {
		for _, claim := range passage.Claims() {
			for line := range strings.Lines(claim.Quote() + "\n" + claim.Text()) {
				if holdsValue(line) {
					t.claims[claim.ID()] = true
					t.lines.Add(line)
				}
			}
		}
	}
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// holdsAny returns containsAny for parts that may be as many as a table's rows.
func holdsAny(parts []string) func(text string) bool {
	var pairs []string
	for _, part := range parts {
		pairs = append(pairs, part, "")
	}
	remover := strings.NewReplacer(pairs...)
	return func(text string) bool { return len(remover.Replace(text)) < len(text) }
}

// scrub stages the journal and the log without the secrets, and reports whether
// they had any. Notes are a person's own, and stay.
func (t *secretTraces) scrub(ws *files.Folder, staged *disk.Batch) (changed bool, err error) {
	before := staged.Len()
	wordings, err := writing.Withdraw(ws.Journal, func(anchor journal.Anchor) bool { return t.claims[anchor.Claim] })
	for _, wording := range wordings {
		t.lines.Add(wording)
	}
	err = errors.Join(err,
		journal.Answers.Revise(ws.Journal, staged, t.scrubAnswer),
		journal.Edits.Revise(ws.Journal, staged, func(edit *journal.Edit) bool { return t.cut(&edit.Content) }),
	)
	if log := string(ws.Content("log.md")); t.cut(&log) {
		staged.Add("log.md", []byte(log))
	}
	return staged.Len() > before || len(wordings) > 0, err
}

func (t *secretTraces) cut(text *string) (changed bool) {
	before := *text
	*text = files.HideSecrets("", t.lines.Cut(before))
	return *text != before
}

func (t *secretTraces) scrubAnswer(a *journal.Answer) bool {
	before := len(a.Sentences)
	a.Sentences = slices.DeleteFunc(a.Sentences, func(s journal.AnswerSentence) bool {
		gone := slices.ContainsFunc(s.Cites, func(anchor journal.Anchor) bool { return t.claims[anchor.Claim] })
		if gone && s.Text != "" {
			t.lines.Add(s.Text)
		}
		return gone
	})
	a.Withdrawn += before - len(a.Sentences)
	return len(a.Sentences) != before
}
