package journal

import (
	"hash/fnv"
	"io/fs"
)

// The kinds of event that hold what a model wrote. They name a source's
// sentences by their claim ids and a source by a hash of its path.
const (
	// Readings are about a window's id; all of them hold.
	Readings Kind[Reading] = "readings"
	// Leads are about a page's key; the latest that still stands holds.
	Leads Kind[Lead] = "leads"
	// Rejudgings are about the key of their first verdict; all of them hold.
	Rejudgings Kind[Rejudging] = "rejudged"
)

// Writing says who wrote something and whether it needs approval.
type Writing struct {
	Author string `json:"author"`
	Held   bool   `json:"held,omitempty"`
}

// Judgement is a model's verdict on a written sentence. With it, a rebuild needs no judge.
type Judgement struct {
	// Key hashes the sentence and all that the judge read of its evidence.
	Key    string `json:"key"`
	Judge  string `json:"judge"`
	Stands bool   `json:"stands"`
}

// Rejudging holds verdicts on sentences that were in the journal already.
type Rejudging struct {
	Stamp
	Judgements []Judgement `json:"judgements"`
}

// Reading is what a model made of one window of sentences.
type Reading struct {
	Stamp
	Writing
	Window string `json:"window"`
	Source string `json:"source"`
	// Sentences are all those of the window.
	Sentences  []string    `json:"sentences"`
	Statements []Statement `json:"statements,omitempty"`
	Judgements []Judgement `json:"judgements,omitempty"`
}

// Statement is a sentence that passed the gate. Without Text, the model's
// wording was refused and the cited sentences stand in for it.
type Statement struct {
	Text     string    `json:"text,omitempty"`
	Cites    []string  `json:"cites"`
	Subjects []Subject `json:"subjects,omitempty"`
	// Waits says that nobody could judge Text. It is shown only once a judge has passed it.
	Waits bool `json:"waits,omitempty"`
	// Repeats and Contradicts name sentences elsewhere.
	Repeats     []string `json:"repeats,omitempty"`
	Contradicts []string `json:"contradicts,omitempty"`
}

// Subject is a page that a model filed a statement on.
type Subject struct {
	Name string `json:"name"`
	// Kind is "entity", "concept" or empty.
	Kind        string   `json:"kind,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
	Description string   `json:"description,omitempty"`
}

// Lead is the opening of a page. One with no Sentences records that the model
// was asked and that nothing it wrote passed.
type Lead struct {
	Stamp
	Writing
	Page string `json:"page"`
	// Basis is a hash of the claims that the model was shown, and Sources are theirs.
	Basis      string      `json:"basis"`
	Sources    []string    `json:"sources"`
	Sentences  []Statement `json:"sentences,omitempty"`
	Judgements []Judgement `json:"judgements,omitempty"`
}

// Answers are about a saved answer's page key; the latest holds.
const Answers Kind[Answer] = "answers"

// Answer records a saved answer. It holds a model's words but never a source's.
type Answer struct {
	Stamp
	Question string `json:"question"`
	// Source and AsOf are the scope that it was asked in.
	Source     string           `json:"source,omitempty"`
	AsOf       string           `json:"as_of,omitempty"`
	Sentences  []AnswerSentence `json:"sentences"`
	Judgements []Judgement      `json:"judgements,omitempty"`
	// Saved is the day that it was saved, as YYYY-MM-DD.
	Saved string `json:"saved"`
	// Withdrawn counts the sentences that went with their sources.
	Withdrawn int `json:"withdrawn,omitempty"`
}

// AnswerSentence is a model's sentence or, with no Text and no Author, the quotes that it cites.
type AnswerSentence struct {
	Text   string   `json:"text,omitempty"`
	Author string   `json:"author,omitempty"`
	Cites  []Anchor `json:"cites"`
	Layout
}

// Anchor finds a source's sentence again after an edit or a rename.
type Anchor struct {
	// Claim is the sentence's id.
	Claim string `json:"claim"`
	// Path and Hash were the source's.
	Path string `json:"path"`
	Hash string `json:"hash"`
	// Under is set if the source had the sentence more than once: a hash of the headings above this one.
	Under string `json:"under,omitempty"`
}

// AnswersMark changes whenever a file of Answers comes or goes, and is 0 when
// there is none. It reads only their names.
func AnswersMark(j Journal) (int, error) {
	names, err := fs.Glob(j.Root, Answers.folder()+"/*/*.json")
	if len(names) == 0 {
		return 0, err
	}
	sum := fnv.New64a()
	for _, name := range names {
		_, _ = sum.Write([]byte(name))
	}
	return int(sum.Sum64()>>34) + 1, nil
}

// AnswerFiles returns the files of the events about a key, damaged or not.
func AnswerFiles(j Journal, key string) (files []string) {
	folder, prefix := Answers.place(key)
	for record := range Answers.read(j, folder, prefix) {
		if record.File != folder {
			files = append(files, record.File)
		}
	}
	return files
}
