package catalog

import (
	"iter"
	"path"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

const (
	sourceTable  ledger.Table = "sources"  // id: Source
	outlineTable ledger.Table = "outlines" // id: Outline
	codeTable    ledger.Table = "code"     // id: Code
	pathTable    ledger.Table = "paths"    // path in lower case: id
	originTable  ledger.Table = "origins"  // hash of the origin: id
	hashTable    ledger.Table = "hashes"   // start of the content's hash, id
)

// Source is the current version of a file in raw/. A new version gets a new ID.
type Source struct {
	ID uint32
	journal.Copy
	Title, Date string
	// Untitled says that Title is only the file's name.
	Untitled bool
	// Exposed says that its file in raw/ holds secrets, which are masked in its text.
	Exposed  bool
	Format   chunk.Format
	Language string // of code
	// Size is the length of its text in bytes.
	Size int
	// Its chunks are numbered First to Last-1.
	First, Last uint32
	Claims      int
}

// Fields implements row.Record.
func (s *Source) Fields(c *row.Coder) {
	for _, field := range []*string{
		&s.Path, &s.Hash, &s.Origin, &s.Host, &s.OriginHash, &s.Commit, &s.RenamedFrom,
		&s.Given.Title, &s.Given.Date, &s.Encoding, &s.Title, &s.Date, &s.Language,
	} {
		row.String(c, field)
	}
	c.Flags(&s.Untitled, &s.Exposed, &s.KeepSecrets)
	row.String(c, &s.Format)
	row.Uint(c, &s.Size)
	row.Uint(c, &s.First)
	row.Uint(c, &s.Last)
	row.Uint(c, &s.Claims)
}

// PageKey is the key of the source's own page.
func (s *Source) PageKey() string { return SourceKey + s.Path }

// Under reports whether the source's path starts with prefix, with or without
// "raw/", or its origin does, or prefix is its file name.
func (s *Source) Under(prefix string) bool {
	return strings.HasPrefix(s.Path, prefix) || strings.HasPrefix(s.Path, "raw/"+prefix) ||
		s.Origin != "" && strings.HasPrefix(s.Origin, prefix) || path.Base(s.Path) == prefix || path.Base(chunk.OriginalName(s.Path)) == prefix
}

// Source returns the source with an id, or nil.
func (c *Catalog) Source(id uint32) *Source {
	return remember(c.sources, id, func() *Source {
		s := &Source{ID: id}
		if !c.Tx.Load(sourceTable, ledger.Key(id), s) {
			return nil
		}
		return s
	})
}

// SourceAt returns the source at a path such as "raw/a.md", or nil. Paths that
// differ only in case are one path.
func (c *Catalog) SourceAt(path string) *Source {
	return c.Source(ledger.KeyPart(c.Tx.Get(pathTable, []byte(strings.ToLower(path))), 0))
}

// SourceFrom returns the source that was copied from origin, or nil.
func (c *Catalog) SourceFrom(origin string) *Source {
	return c.Source(ledger.KeyPart(c.Tx.Get(originTable, digest(origin, 8)), 0))
}

// SourcesHolding yields the sources whose file has a hash.
func (c *Catalog) SourcesHolding(hash string) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		for key := range c.Tx.Scan(hashTable, digest(hash, 4)) {
			if s := c.Source(ledger.KeyPart(key, 1)); s != nil && s.Hash == hash && !yield(s) {
				return
			}
		}
	}
}

// Sources yields the sources whose path starts with prefix, in order of path.
func (c *Catalog) Sources(prefix string) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		for _, id := range c.Tx.Scan(pathTable, []byte(strings.ToLower(prefix))) {
			if s := c.Source(ledger.KeyPart(id, 0)); s != nil && !yield(s) {
				return
			}
		}
	}
}

// Text returns the whole text of a source.
func (c *Catalog) Text(s *Source) string { return c.Slice(s, chunk.Span{End: s.Size}) }

// Slice cuts a span from the text of a source.
func (c *Catalog) Slice(s *Source, span chunk.Span) string { return provenance.Slice(c.Tx, s.ID, span) }

// Totals counts the sources and the claims that rules made.
func (c *Catalog) Totals() (sources, claims int) { return c.Tx.Count("sources"), c.Tx.Count("claims") }

// Unscreened reports whether raw/, the history or the journal may hold secrets that have not been looked for.
func (c *Catalog) Unscreened() bool { return c.Tx.Count("unscreened") > 0 }

// SetUnscreened sets what Unscreened reports.
func (c *Catalog) SetUnscreened(may bool) {
	n := 0
	if may {
		n = 1
	}
	c.Tx.SetCount("unscreened", n)
}
