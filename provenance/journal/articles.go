package journal

import "io/fs"

// The kinds of event that articles are made of.
const (
	// Plans are about a source's path; all of them hold.
	Plans Kind[Plan] = "plans"
	// Revisions are about a page's key. For each section, the latest that may be shown holds.
	Revisions Kind[Revision] = "articles"
)

// Plan records that a writer has read some sentences of a source, and which pages they belong on.
type Plan struct {
	Stamp
	Author string `json:"author"`
	// Path and Hash were the source's.
	Path string `json:"path"`
	Hash string `json:"hash"`
	// Read holds the ids of the sentences.
	Read  []string  `json:"read"`
	Pages []Planned `json:"pages,omitempty"`
}

// Planned is a page that is worth having, and the ids of the sentences that are evidence for it.
type Planned struct {
	Page   string   `json:"page"`
	Title  string   `json:"title"`
	Type   string   `json:"type"`
	Claims []string `json:"claims"`
}

// Revision changes some sections of a page's article.
type Revision struct {
	Stamp
	Writing
	Page string `json:"page"`
	// Hash is the source's, if the page is that of a source or a part of one. With it the article follows a rename.
	Hash  string `json:"hash,omitempty"`
	Title string `json:"title"`
	Type  string `json:"type"`
	// Renames says that Title and Type are the writer's choice, and outrank those that rules give the page.
	Renames bool     `json:"renames,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	// Sections take the place of those with the same ID. One with no blocks is removed.
	Sections []Section[Sentence] `json:"sections,omitempty"`
	// Order holds the IDs of all the article's sections.
	Order []string `json:"order,omitempty"`
	// Absorbs are the keys of the pages that were merged into this one, whose sections its writer had before them.
	Absorbs []string `json:"absorbs,omitempty"`
	// Read marks the evidence that its writer was shown, by hashes of sentence and headings.
	Read          []string    `json:"read,omitempty"`
	Disagreements [][2]Anchor `json:"disagreements,omitempty"`
	Judgements    []Judgement `json:"judgements,omitempty"`
	// Carried is set if it was made from text that was written before there were articles.
	Carried Carried `json:"carried,omitempty"`
	// Item, if set, is the id under which a person decides on it: the one that its text had then.
	Item string `json:"item,omitempty"`
}

// Carried says how text from before articles joins its article. Its writer never saw the article, so it displaces no other writer's section.
type Carried string

// The ways to be carried over. Each such revision has at most one section.
const (
	Adds     Carried = "adds"     // its blocks follow those that the section has
	Replaces Carried = "replaces" // it takes the place of a section that was carried over too
	Fills    Carried = "fills"    // it holds only while nothing else has given the section
)

// Section is an article's lead, which has no Heading, or one of its headed parts. S is the type of its sentences.
type Section[S any] struct {
	// ID hashes the heading that the writer gave it.
	ID      string     `json:"id"`
	Heading string     `json:"heading,omitempty"`
	Blocks  []Block[S] `json:"blocks,omitempty"`
	// Withdrawn counts the sentences that went with the text that they rested on.
	Withdrawn int `json:"withdrawn,omitempty"`
	// Follows is the ID of the revision whose section it replaced. Two that follow the same one were made in different clones.
	Follows string `json:"follows,omitempty"`
}

// BlockKind says how a block is laid out.
type BlockKind string

// The kinds of block. Items, steps and rows that follow each other make one list or table.
const (
	Paragraph  BlockKind = "paragraph"
	ListItem   BlockKind = "item"
	ListStep   BlockKind = "step" // an item of a numbered list
	TableRow   BlockKind = "row"
	Quote      BlockKind = "quote"
	Diagram    BlockKind = "diagram" // each of its sentences is an arrow
	Subheading BlockKind = "subheading"
	SeeAlso    BlockKind = "see" // an item that is only a link
)

// Block is a paragraph, or another unit of layout.
type Block[S any] struct {
	Kind BlockKind `json:"kind"`
	// Depth is how far an item is nested.
	Depth int `json:"depth,omitempty"`
	// Label is a subheading's text, a row's first cell, the lead-in that an item completes, or the page that SeeAlso leads to.
	Label string `json:"label,omitempty"`
	// Caption opens a paragraph or an item, and says what it is about. An item with items under it may have nothing else.
	Caption string `json:"caption,omitempty"`
	// Columns is the header of a row's table.
	Columns   []string `json:"columns,omitempty"`
	Sentences []S      `json:"sentences,omitempty"`
}

// SentenceKind says what a sentence had to pass. The zero value is a sourced sentence, which passed the whole gate.
type SentenceKind string

// The other kinds of sentence.
const (
	// Attributed passed with its sources' titles and dates as evidence too.
	Attributed SentenceKind = "attributed"
	// Inferred is a comparison, a conclusion or a sum, drawn from two or more premises.
	Inferred SentenceKind = "inferred"
	// Arrow is "FROM --> TO" in a diagram: the cited code lies in FROM and names TO.
	Arrow SentenceKind = "arrow"
)

// Sentence is a writer's sentence, or a cell of a table. With no Text, the sentences that it cites are quoted in its place.
type Sentence struct {
	Text string `json:"text,omitempty"`
	// Context is what the gate read before Text: a cell's row and column, or an item's lead-in.
	Context string       `json:"context,omitempty"`
	Kind    SentenceKind `json:"kind,omitempty"`
	// Column is a cell's place in Block.Columns.
	Column int      `json:"column,omitempty"`
	Marks  []Mark   `json:"marks,omitempty"`
	Cites  []Anchor `json:"cites"`
	Author string   `json:"author,omitempty"`
	// Waits says that nobody could judge Text. It is shown only once a judge has passed it.
	Waits bool `json:"waits,omitempty"`
}

// MarkKind says what a Mark makes of its words.
type MarkKind string

// The kinds of mark.
const (
	Link     MarkKind = "link" // Target is a page's key
	Code     MarkKind = "code"
	Strong   MarkKind = "strong"
	Emphasis MarkKind = "emphasis"
	Worked   MarkKind = "worked" // a figure that code worked out; Target is the expression
)

// Mark sets off some words of a sentence. It names them and not their place, as the gate may respell a figure before them.
type Mark struct {
	Kind MarkKind `json:"kind"`
	Text string   `json:"text"`
	// Skip counts the earlier places where the sentence has Text.
	Skip   int    `json:"skip,omitempty"`
	Target string `json:"target,omitempty"`
}

// Files names the files of all events of this kind without reading them.
func (k Kind[T]) Files(j Journal) ([]string, error) {
	return fs.Glob(j.Root, k.folder()+"/*/[^.]*.json")
}

// Load reads the event in a file that Files named.
func (Kind[T]) Load(j Journal, file string) (record Record[T], err error) {
	record.File = file
	err = j.load(file, any(&record.Event).(stamped))
	return record, err
}
