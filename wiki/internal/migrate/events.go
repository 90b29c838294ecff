package migrate

import (
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// The kinds of event that held a model's words before articles. They name a sentence by its id alone, and a source by a tag.
const (
	readings journal.Kind[reading] = "readings"
	leads    journal.Kind[lead]    = "leads"
)

// reading is what a model made of a window, a run of one source's sentences.
type reading struct {
	journal.Stamp
	journal.Writing
	// Window hashes Sentences.
	Window     string              `json:"window"`
	Source     string              `json:"source"`
	Sentences  []string            `json:"sentences"`
	Statements []statement         `json:"statements"`
	Judgements []journal.Judgement `json:"judgements"`
}

// statement is a model's sentence. Without Text, its wording was refused and the cited sentences stand in for it.
type statement struct {
	Text     string   `json:"text"`
	Cites    []string `json:"cites"`
	Subjects []named  `json:"subjects"`
	Waits    bool     `json:"waits"`
	// Contradicts names sentences elsewhere.
	Contradicts []string `json:"contradicts"`
}

// id is what a person's decision on the statement is recorded under.
func (s statement) id() string { return written.ID(s.Text, s.Cites) }

// named is a subject that a model filed a statement under.
type named struct {
	Name string `json:"name"`
	// Kind is "entity", "concept" or empty.
	Kind        string   `json:"kind"`
	Aliases     []string `json:"aliases"`
	Description string   `json:"description"`
}

// lead is the opening of a page.
type lead struct {
	journal.Stamp
	journal.Writing
	Page string `json:"page"`
	// Sources are those of the claims that the model was shown.
	Sources    []string            `json:"sources"`
	Sentences  []statement         `json:"sentences"`
	Judgements []journal.Judgement `json:"judgements"`
}

// id is what a person's decision on the lead is recorded under.
func (l *lead) id() string {
	text, cites := "lead", []string{}
	for _, s := range l.Sentences {
		text, cites = text+" "+s.Text, append(cites, s.Cites...)
	}
	return written.ID(text, cites)
}
