package journal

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
