package catalog

import (
	"bytes"
	"encoding/hex"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
)

// Pages that want one file name, whatever its case, each get a slot: the name,
// NUL, and a hash of the page's key. The first slot has the name and the others
// add their hash to it, so paths depend only on which pages exist.
const (
	pageTable    ledger.Table = "pages"   // key: Page
	slotTable    ledger.Table = "slots"   // slot: key
	rankTable    ledger.Table = "ranks"   // folder, NUL, inverted weight, key
	shelfTable   ledger.Table = "shelves" // the slots at which a part of the index starts
	retiredTable ledger.Table = "retired" // path: key of the page that no longer lives there

	slotHash   = 4
	rankedFrom = 8   // lighter pages are not ranked
	shelfSize  = 128 // pages, on average
)

// Page is what the ledger knows of a page. Its text is only in its file.
type Page struct {
	Key string
	// Name is the path that it wants, below wiki/ and without ".md".
	Name string
	// Type is the frontmatter's: source, section, entity, concept, topic or answer.
	Type               string
	Title, Description string
	// Weight is how much there is on it, in chunks; Sources is how many sources say it.
	Weight, Sources int
	// Aliases are the other names of its subject.
	Aliases []string
	// Imports are what a package of code imports, as its files write it.
	Imports []string

	suffixed bool
}

// Fields implements row.Record.
func (p *Page) Fields(c *row.Coder) {
	row.String(c, &p.Name)
	row.String(c, &p.Type)
	row.String(c, &p.Title)
	row.String(c, &p.Description)
	row.Uint(c, &p.Weight)
	row.Uint(c, &p.Sources)
	c.Flags(&p.suffixed)
	c.Strings(&p.Aliases)
	c.Strings(&p.Imports)
}

// Path is the page's file within the workspace, such as "wiki/entities/ahab.md".
func (p *Page) Path() string {
	if p.suffixed {
		return "wiki/" + p.Name + "-" + hex.EncodeToString(digest(p.Key, slotHash)) + ".md"
	}
	return "wiki/" + p.Name + ".md"
}

// Folder is the first folder of its name, such as "entities". The sections of
// sources count as a folder of their own, "sections".
func (p *Page) Folder() string {
	if p.Type == "section" {
		return "sections"
	}
	folder, _, _ := strings.Cut(p.Name, "/")
	return folder
}

// Says reports whether two records agree in all but who holds the file name.
func (p *Page) Says(other Page) bool {
	other.suffixed = p.suffixed
	return p.Key == other.Key && bytes.Equal(row.Encode(p), row.Encode(&other))
}

func slotPrefix(name string) []byte { return []byte(strings.ToLower(name) + "\x00") }

// Slot orders pages by name.
func (p *Page) Slot() string { return string(append(slotPrefix(p.Name), digest(p.Key, slotHash)...)) }

// SlotAt returns the slot that the page with a key had while it lived at path.
func SlotAt(path, key string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(path, "wiki/"), ".md")
	p := Page{Key: key, Name: strings.TrimSuffix(name, "-"+hex.EncodeToString(digest(key, slotHash)))}
	return p.Slot()
}

// listings are the entries by which a page is found.
func (p *Page) listings() []lookup {
	slot := []byte(p.Slot())
	entries := []lookup{{slotTable, slot, []byte(p.Key)}}
	for _, label := range p.labels() {
		entries = append(entries, lookup{labelTable, append([]byte(label+"\x00"), slot[len(slot)-slotHash:]...), []byte(p.Key)})
	}
	if p.Type == "section" {
		return entries
	}
	if slot[len(slot)-1]%shelfSize == 0 {
		entries = append(entries, lookup{shelfTable, slot, []byte{}})
	}
	if p.Weight >= rankedFrom {
		rank := slices.Concat([]byte(p.Folder()+"\x00"), ledger.Key(math.MaxUint32-uint32(p.Weight)), digest(p.Key, slotHash))
		entries = append(entries, lookup{rankTable, rank, []byte(p.Key)})
	}
	return entries
}

// Page returns the page with a key, or nil.
func (c *Catalog) Page(key string) *Page {
	return remember(c.pages, key, func() *Page {
		p := &Page{Key: key}
		if !c.Tx.Load(pageTable, []byte(key), p) {
			return nil
		}
		return p
	})
}

// PageOf returns the page that a subject belongs on, or nil.
func (c *Catalog) PageOf(key string) *Page { return c.Page(c.Canonical(key)) }

// PageAt returns the page whose Path this is, in any case, or nil.
func (c *Catalog) PageAt(path string) *Page {
	name := strings.TrimSuffix(strings.TrimPrefix(path, "wiki/"), ".md")
	for _, name := range []string{name, name[:max(0, len(name)-1-2*slotHash)]} {
		for p := range c.pagesIn(slotTable, slotPrefix(name)) {
			if strings.EqualFold(p.Path(), path) {
				return p
			}
		}
	}
	return nil
}

// Pages yields the pages whose Name starts with prefix, in order of Slot.
func (c *Catalog) Pages(prefix string) iter.Seq[*Page] {
	return c.pagesIn(slotTable, []byte(strings.ToLower(prefix)))
}

// PagesBetween yields, in order, the pages other than sections whose Slot is from or later and before to.
func (c *Catalog) PagesBetween(from, to string) iter.Seq[*Page] {
	return c.pagesOf(func(yield func(slot, key []byte) bool) {
		for slot, key := range c.Tx.From(slotTable, []byte(from)) {
			if string(slot) >= to || !bytes.HasPrefix(key, []byte(SectionKey)) && !yield(slot, key) {
				return
			}
		}
	})
}

// Heaviest yields the weightier pages of a folder, heaviest first.
func (c *Catalog) Heaviest(folder string) iter.Seq[*Page] {
	return c.pagesIn(rankTable, []byte(folder+"\x00"))
}

func (c *Catalog) pagesIn(table ledger.Table, prefix []byte) iter.Seq[*Page] {
	return c.pagesOf(c.Tx.Scan(table, prefix))
}

func (c *Catalog) pagesOf(entries iter.Seq2[[]byte, []byte]) iter.Seq[*Page] {
	return func(yield func(*Page) bool) {
		for _, key := range entries {
			if p := c.Page(string(key)); p != nil && !yield(p) {
				return
			}
		}
	}
}

// Shelves returns the slots that cut a folder's pages into parts for the
// index. They are chosen by hash, so a new page changes only its own part.
func (c *Catalog) Shelves(folder string) (slots []string) {
	for slot := range c.Tx.Scan(shelfTable, []byte(folder+"/")) {
		slots = append(slots, string(slot))
	}
	return slots
}

// PageCount counts the pages in a folder, or all of them for "".
func (c *Catalog) PageCount(folder string) int { return c.Tx.Count("pages " + folder) }

// SetPage records a page, or with nil that the key has none. It returns the
// keys of the other pages whose path this changes.
func (c *Catalog) SetPage(key string, p *Page) (moved []string) {
	clear(c.derived)
	var names []string
	old := c.Page(key)
	if old != nil {
		for _, l := range old.listings() {
			c.Tx.Delete(l.table, l.key)
		}
		c.Tx.Delete(pageTable, []byte(key))
		c.Tx.Delete(fingerprintTable, []byte(key))
		c.countPage(old, -1)
		names = append(names, old.Name)
	}
	if c.pages[key] = p; p != nil {
		for _, l := range p.listings() {
			c.Tx.Put(l.table, l.key, l.value)
		}
		c.Tx.Store(pageTable, []byte(key), p)
		c.countPage(p, +1)
		names = append(names, p.Name)
	}
	for _, name := range slices.Compact(names) {
		for i, rival := range c.claimants(name, p) {
			if rival.suffixed == (i > 0) {
				continue
			}
			if rival != p {
				c.Tx.Put(retiredTable, []byte(rival.Path()), []byte(rival.Key))
				moved = append(moved, rival.Key)
			}
			rival.suffixed = i > 0
			c.Tx.Store(pageTable, []byte(rival.Key), rival)
		}
	}
	if old != nil && (p == nil || p.Path() != old.Path()) && c.Tx.Get(retiredTable, []byte(old.Path())) == nil {
		c.Tx.Put(retiredTable, []byte(old.Path()), []byte(key))
	}
	return moved
}

// claimants returns, in order, the pages that may gain or lose a name when p
// comes or goes: the first two that want it, and p if it does.
func (c *Catalog) claimants(name string, p *Page) (pages []*Page) {
	for rival := range c.pagesIn(slotTable, slotPrefix(name)) {
		if pages = append(pages, rival); len(pages) == 2 {
			break
		}
	}
	if p != nil && p.Name == name && !slices.Contains(pages, p) {
		pages = append(pages, p)
	}
	return pages
}

func (c *Catalog) countPage(p *Page, sign int) {
	c.Tx.AddCount("pages ", sign)
	c.Tx.AddCount("pages "+p.Folder(), sign)
}

// Retired returns, by path, the keys of the pages whose files are to be removed.
func (c *Catalog) Retired() map[string]string {
	retired := map[string]string{}
	for path, key := range c.Tx.From(retiredTable, nil) {
		retired[string(path)] = string(key)
	}
	return retired
}

// ClearRetired records that those files are gone.
func (c *Catalog) ClearRetired() { c.Tx.Drop(retiredTable) }
