// Package pagefile reads and writes a page's file:
//
//	---
//	type, title, description, aliases, tags, sources
//	the reader's own keys
//	ibid: CHECKSUM
//	---
//	the body
//
//	## Notes
//	the reader's own text
//
// The checksum covers what ibid wrote, followed by four digits for each of its
// aliases. So the file alone tells a hand edit from ibid's own work, after a
// crash, a git clone or the loss of the ledger.
package pagefile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ibid-wiki/ibid/wiki/internal/journal"
)

const (
	notesHeading = "## Notes"
	sumDigits    = 10
	aliasDigits  = 4
)

// File is a page.
type File struct {
	Type, Title, Description string
	Aliases, Sources         []string
	Body                     string
	Own                      journal.Own
	// Edited reports that Parse found a change outside Own.
	Edited bool
}

func hash(digits int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:digits/2])
}

func (f File) checksum() string {
	return hash(sumDigits, f.Type, f.Title, f.Description, strings.Join(f.Sources, "\n"), strings.TrimSpace(f.Body))
}

// String returns the file's text.
func (f File) String() string {
	var b strings.Builder
	b.Grow(len(f.Body) + 512)
	list := func(key string, own, others []string) {
		var quoted []string
		for i, item := range slices.Concat(own, others) {
			if i < len(own) || !slices.Contains(own, item) {
				quoted = append(quoted, strconv.Quote(item)) // Go's escapes are all YAML's too
			}
		}
		b.WriteString(key + ": [" + strings.Join(quoted, ", ") + "]\n")
	}
	b.WriteString("---\ntype: " + f.Type + "\ntitle: " + strconv.Quote(f.Title) + "\ndescription: " + strconv.Quote(f.Description) + "\n")
	list("aliases", f.Aliases, f.Own.Aliases)
	list("tags", []string{f.Type}, f.Own.Tags)
	list("sources", f.Sources, nil)
	b.WriteString(f.Own.Frontmatter + `ibid: "` + f.checksum())
	for _, alias := range f.Aliases {
		if !slices.Contains(f.Own.Aliases, alias) {
			b.WriteString(hash(aliasDigits, alias))
		}
	}
	b.WriteString("\"\n---\n" + f.Body + "\n" + notesHeading + "\n")
	if f.Own.Notes != "" {
		b.WriteString("\n" + f.Own.Notes + "\n")
	}
	return b.String()
}

// Same reports whether two sets of additions are equal.
func Same(a, b journal.Own) bool {
	return a.Notes == b.Notes && a.Frontmatter == b.Frontmatter && slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Aliases, b.Aliases)
}

// Parse reads a page as an editor may have saved it. It never fails: what it
// cannot make sense of counts as an edit.
func Parse(text string) (f File) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	mark := ""
	if front, rest, found := strings.Cut(text, "\n---\n"); found && strings.HasPrefix(front, "---\n") {
		mark, text = f.readFrontmatter(front), rest
	}
	f.Body, f.Own.Notes = splitNotes(text)
	f.Edited = !strings.HasPrefix(mark, f.checksum())
	var written []string
	for digits := range slices.Chunk([]byte(mark[min(len(mark), sumDigits):]), aliasDigits) {
		written = append(written, string(digits))
	}
	f.Aliases = slices.DeleteFunc(f.Aliases, func(alias string) bool {
		own := !slices.Contains(written, hash(aliasDigits, alias))
		if own {
			f.Own.Aliases = append(f.Own.Aliases, alias)
		}
		return own
	})
	return f
}

// splitNotes cuts a body at its Notes heading, passing over fenced code.
func splitNotes(text string) (body, notes string) {
	offset, fence := 0, ""
	for line := range strings.Lines(text) {
		trimmed := strings.TrimRight(line, " \t\n")
		switch {
		case fence == "" && trimmed == notesHeading:
			notes = strings.Trim(text[offset+len(line):], "\n")
			for strings.HasPrefix(notes, notesHeading+"\n") { // added by someone who did not see the first
				notes = strings.Trim(notes[len(notesHeading):], "\n")
			}
			return strings.TrimRight(text[:offset], "\n") + "\n", strings.TrimRight(notes, " \t\n")
		case fence == "" && strings.HasPrefix(trimmed, "```"):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`"))]
		case trimmed == fence:
			fence = ""
		}
		offset += len(line)
	}
	return text, ""
}

// readFrontmatter fills f and returns the checksum that the file states.
func (f *File) readFrontmatter(front string) (mark string) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(front), &document) != nil || len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return ""
	}
	own := yaml.Node{Kind: yaml.MappingNode}
	var tags []string
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		switch value := pair[1]; pair[0].Value {
		case "type":
			f.Type = value.Value
		case "title":
			f.Title = value.Value
		case "description":
			f.Description = value.Value
		case "ibid":
			mark = value.Value
		case "aliases":
			f.Aliases = append(f.Aliases, values(value)...)
		case "sources":
			f.Sources = values(value)
		case "tags":
			tags = append(tags, values(value)...)
		default:
			own.Content = append(own.Content, pair...)
		}
	}
	for _, tag := range tags {
		if tag != f.Type && !slices.Contains(f.Own.Tags, tag) {
			f.Own.Tags = append(f.Own.Tags, tag)
		}
	}
	if len(own.Content) > 0 {
		data, err := yaml.Marshal(&own)
		if err != nil {
			return ""
		}
		f.Own.Frontmatter = string(data)
	}
	return mark
}

// values reads a list, or a lone value as a list of one.
func values(node *yaml.Node) (list []string) {
	for _, item := range append([]*yaml.Node{node}, node.Content...) {
		if item.Kind == yaml.ScalarNode && item.Value != "" {
			list = append(list, item.Value)
		}
	}
	return list
}
