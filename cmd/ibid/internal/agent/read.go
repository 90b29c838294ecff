package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/wiki"
)

func (t tools) addReading(server *mcp.Server) {
	add(server, reading("read_page", "Read a wiki page",
		"Read the wiki's page on a subject or a source, as markdown: its main facts, figures and conflicts, with a footnote quoting the source of each. "+
			`The page "index" lists the others.`), t.readPage)
	add(server, reading("read_source", "Read part of a source",
		"Read a source's exact text, by lines or by bytes; with no range, from its beginning. Use it to see what surrounds a quote."), t.readSource)
	add(server, reading("list_sources", "List the sources",
		"List the sources by path, with title, date, size and wiki page."), t.listSources)
	add(server, reading("status", "Count what the workspace holds",
		"Count the workspace's sources, claims, pages and open conflicts, and the work that is still owed."), t.status)
	add(server, reading("lint", "Find what needs attention",
		"List what needs attention in the wiki, errors first: sources that disagree, stale claims and answers, hand edits, broken links. "+
			"It mends nothing; the user settles conflicts with \"ibid review\"."), t.lint)
}

// withClaims is the argument that asks for the ids of a text's sentences.
type withClaims struct {
	Claims bool `json:"claims,omitempty" jsonschema:"also list each sentence with its claim id, by which a saved answer cites it"`
}

// claim is a source's own sentence.
type claim struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// claimsIn lists the sentences that a range of a source touches.
func (t tools) claimsIn(source string, start, end int) (claims []claim, err error) {
	found, err := t.workspace.Claims(wiki.ClaimFilter{Source: source, Start: start, End: end})
	for _, c := range found {
		// The filter takes a prefix, so a.md also brings a.mdx.
		if c.Author == "rule" && slices.ContainsFunc(c.Citations, func(cited wiki.Citation) bool { return cited.Source == source }) {
			claims = append(claims, claim{c.ID, c.Text})
		}
	}
	return claims, err
}

type pageInput struct {
	Name string `json:"name" jsonschema:"a page's title, alias or path, a link on another page, or a source's path"`
	paging
}

type pageResult struct {
	*wiki.Page
	part
}

func (t tools) readPage(_ context.Context, in pageInput) (result pageResult, err error) {
	if result.Page, err = t.findPage(strings.TrimSpace(in.Name)); err != nil {
		return result, err
	}
	text := view.Brief(result.Markdown)
	if in.Offset < 0 || in.Offset > len(text) {
		return result, fmt.Errorf("offset %d is outside the page's %d bytes; leave it out to start again", in.Offset, len(text))
	}
	start := runeStart(text, in.Offset)
	end := cut(text, start, len(text), resultBytes)
	if result.Markdown, result.Total = text[start:end], len(text); end < len(text) {
		result.NextOffset = end
	}
	return result, nil
}

// findPage takes a name as Workspace.Page does, or as a page's link spells it.
func (t tools) findPage(name string) (*wiki.Page, error) {
	link, _, _ := strings.Cut(name, "#")
	if unescaped, err := url.PathUnescape(link); err == nil {
		link = unescaped
	}
	link = strings.TrimSuffix(strings.TrimPrefix(path.Clean("/" + link)[1:], "wiki/"), ".md")
	if link == "index" {
		return t.indexPage(link)
	}
	page, err := t.workspace.Page(name)
	if !errors.Is(err, wiki.ErrNotFound) {
		return page, err
	}
	if page, err := t.workspace.Page(link); err == nil {
		return page, nil
	}
	if page, err := t.indexPage("index/" + strings.TrimPrefix(link, "index/")); err == nil {
		return page, nil
	}
	return nil, err
}

// indexPage reads the index or one of its parts, which are files and not pages of the ledger.
func (t tools) indexPage(link string) (*wiki.Page, error) {
	file, err := t.workspace.OpenFile("wiki/" + link + ".md")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return &wiki.Page{PageInfo: wiki.PageInfo{Path: "wiki/" + link + ".md", Type: "index", Title: "Index"}, Aliases: []string{}, Markdown: string(data)}, err
}

// runeStart moves an offset back to the start of its character.
func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// cut returns where to end text[start:end] so that it has at most limit bytes: after a line, if one is near.
func cut(text string, start, end, limit int) int {
	if end-start <= limit {
		return end
	}
	if line := strings.LastIndexByte(text[start:start+limit], '\n'); line > limit/2 {
		return start + line + 1
	}
	return runeStart(text, start+limit)
}

type sourceInput struct {
	Source  string `json:"source" jsonschema:"its path, as in a citation: raw/docs/a.md"`
	Line    int    `json:"line,omitempty" jsonschema:"the first line, from 1"`
	EndLine int    `json:"end_line,omitempty" jsonschema:"the last line"`
	Start   int    `json:"start,omitempty" jsonschema:"the first byte, from 0, in place of line; give next_start to read on"`
	End     int    `json:"end,omitempty" jsonschema:"the byte after the last, in place of end_line"`
	withClaims
}

// sourceResult is a citation of the range that was read.
type sourceResult struct {
	wiki.Citation
	Title     string  `json:"title"`
	Bytes     int     `json:"bytes"`
	NextStart int     `json:"next_start,omitempty"`
	Claims    []claim `json:"claims,omitempty"`
}

func (t tools) readSource(_ context.Context, in sourceInput) (result sourceResult, err error) {
	source, text, err := t.workspace.Text(in.Source)
	if err != nil {
		return result, err
	}
	start, wanted, err := in.bytesOf(text)
	if err != nil {
		return result, err
	}
	limit := resultBytes
	if in.Claims { // which repeat the text
		limit /= 3
	}
	end := cut(text, start, wanted, limit)
	quote, line := text[start:end], 1+strings.Count(text[:start], "\n")
	result = sourceResult{Title: source.Title, Bytes: len(text), Citation: wiki.Citation{
		Source: source.Path, Start: start, End: end, Quote: quote, Date: source.Date, Origin: source.Origin,
		Line: line, EndLine: line + strings.Count(strings.TrimSuffix(quote, "\n"), "\n"),
	}}
	if end < wanted {
		result.NextStart = end
	}
	if end == start { // which would select every claim
		return result, nil
	}
	if source.Format == "pdf" {
		result.Page, err = t.pageOf(result.Citation)
	}
	if in.Claims && err == nil {
		result.Claims, err = t.claimsIn(source.Path, start, end)
	}
	return result, err
}

// pageOf returns the page of a PDF on which a range's first sentence starts.
func (t tools) pageOf(place wiki.Citation) (int, error) {
	claims, err := t.workspace.Claims(wiki.ClaimFilter{Source: place.Source, Start: place.Start, End: place.End})
	for _, c := range claims {
		for _, cited := range c.Citations {
			if cited.Source == place.Source {
				return cited.Page, nil
			}
		}
	}
	return 0, err
}

// bytesOf returns the range that is asked for. An end past the text's is the text's.
func (in sourceInput) bytesOf(text string) (start, end int, err error) {
	switch {
	case min(in.Line, in.EndLine, in.Start, in.End) < 0:
		return 0, 0, errors.New("lines count from 1 and bytes from 0; none is negative")
	case in.Line > 0 && in.Start > 0 || in.EndLine > 0 && in.End > 0:
		return 0, 0, errors.New("give the range by line and end_line, or by start and end, not both")
	}
	start, end = max(in.Start, afterLines(text, in.Line-1)), len(text)
	if in.End > 0 {
		end = min(in.End, end)
	} else if in.EndLine > 0 {
		end = afterLines(text, in.EndLine)
	}
	if start >= end {
		return 0, 0, fmt.Errorf("the range is empty; the source has %d lines and %d bytes, and a range must end after it starts",
			1+strings.Count(strings.TrimSuffix(text, "\n"), "\n"), len(text))
	}
	return runeStart(text, start), runeStart(text, end), nil
}

// afterLines returns the length of the first n lines.
func afterLines(text string, n int) (length int) {
	for line := range strings.Lines(text) {
		if n--; n < 0 {
			break
		}
		length += len(line)
	}
	return length
}

type sourcesInput struct {
	Source string `json:"source,omitempty" jsonschema:"list only the paths that start with this"`
	paging
}

type sourcesResult struct {
	Sources []wiki.Source `json:"sources"`
	part
}

func (t tools) listSources(_ context.Context, in sourcesInput) (result sourcesResult, err error) {
	all, err := t.workspace.Sources(in.Source)
	if err == nil {
		result.Sources, result.part, err = take(all, in.Offset)
	}
	return result, err
}

func (t tools) status(context.Context, struct{}) (*wiki.Status, error) { return t.workspace.Status() }

type lintInput struct {
	Kind string `json:"kind,omitempty" jsonschema:"list only the findings of this kind, such as conflict"`
	paging
}

type finding struct {
	wiki.Finding
	MoreCitations int `json:"more_citations,omitempty"`
}

type lintResult struct {
	Findings []finding `json:"findings"`
	// Errors and Kinds count over the whole wiki, not only this part.
	Errors int            `json:"errors"`
	Kinds  map[string]int `json:"kinds"`
	part
}

func (t tools) lint(ctx context.Context, in lintInput) (result lintResult, err error) {
	report, err := t.workspace.Lint(ctx, wiki.LintOptions{RulesOnly: true})
	if err != nil {
		return result, err
	}
	result.Errors, result.Kinds = report.Errors, map[string]int{}
	var findings []finding
	for _, f := range report.Findings {
		if result.Kinds[f.Kind]++; in.Kind == "" || f.Kind == in.Kind {
			cited := len(f.Citations)
			f.Citations = ends(f.Citations)
			findings = append(findings, finding{f, cited - len(f.Citations)})
		}
	}
	result.Findings, result.part, err = take(findings, in.Offset)
	return result, err
}
