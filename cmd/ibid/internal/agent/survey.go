package agent

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ibid-wiki/ibid/wiki"
)

func (t tools) addSurveying(server *mcp.Server) {
	add(server, reading("list_sources", "List the sources",
		"List the sources by path, with title, date, size and wiki page."), t.listSources)
	add(server, reading("status", "Count what the workspace holds",
		"Count the workspace's sources, claims, pages and open conflicts, and the work that is still owed."), t.status)
	add(server, reading("lint", "Find what needs attention",
		"List what needs attention in the wiki, errors first: sources that disagree, stale claims and answers, hand edits, broken links. "+
			"It mends nothing; the user settles conflicts with \"ibid review\"."), t.lint)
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
