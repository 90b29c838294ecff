package wiki

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/compile"
	"github.com/ibid-wiki/ibid/wiki/internal/journal"
)

// CompileOptions says what a model is to read. The zero value is all that it has not yet read.
type CompileOptions struct {
	// Source is a prefix, as in Scope. Section holds words of a heading, such as "chapter 36".
	Source, Section string
	// Budget, if not zero, is the most tokens to spend. No call starts that is expected to pass it.
	Budget int
	// DryRun fills the report's Estimate, calls no model and changes nothing.
	DryRun bool
	// Hold keeps what the model writes off the pages until it is approved.
	Hold bool
}

// smallestContext holds the instructions, a part of a window and a reply.
const smallestContext = 1024

// Compile has the workspace's model read the sources and write statements and
// leads, each of which passes the gate or is left out. What was paid for is
// kept if the run ends early; the report is then returned beside the error.
func (w *Workspace) Compile(ctx context.Context, options CompileOptions) (report *CompileReport, err error) {
	if options.DryRun {
		return w.estimateCompile(ctx, options)
	}
	if w.settings.Model == off {
		return nil, invalid("no model is named; set IBID_MODEL to openai:NAME or ollama:NAME, or `model` in %s", settingsFile)
	}
	err = w.write(ctx, "compile", func(writer *writer) error {
		report, err = writer.compile(ctx, options)
		return err
	})
	return report, err
}

func (w *Workspace) writtenStore() compile.Store {
	return compile.Store{Ledger: w.ledger, Journal: w.journal}
}

// guidance reads SCHEMA.md, which may be missing.
func (w *Workspace) guidance() (compile.Guidance, error) {
	schema, err := w.root.Read("SCHEMA.md")
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return compile.ParseGuidance(string(schema)), err
}

func (w *Workspace) compileScope(source, section string) (scope compile.Scope, err error) {
	if source == "" && section == "" {
		return scope, nil
	}
	err = w.view(func(c *catalog.Catalog) error {
		sources, err := sourcesUnder(c, source)
		found := false
		if scope, found = compile.NewScope(c, sources, section); err == nil && !found {
			return notFound("no heading has the words %q; a source's page lists its sections", section)
		}
		return err
	})
	return scope, err
}

// newRun checks the options and prepares a run, without a client.
func (w *Workspace) newRun(options CompileOptions) (run *compile.Run, err error) {
	switch {
	case options.Budget < 0:
		return nil, invalid("the budget is %d; give a number of tokens, or 0 for no limit", options.Budget)
	case w.settings.ContextTokens < smallestContext:
		return nil, invalid("context_tokens is %d in %s; compiling needs at least %d", w.settings.ContextTokens, settingsFile, smallestContext)
	}
	run = &compile.Run{
		Store: w.writtenStore(), Context: w.settings.ContextTokens, Budget: options.Budget, Progress: w.progress, Notice: w.notice,
		By: journal.Writing{Author: w.settings.Model, Held: options.Hold || w.settings.Review.Hold},
	}
	if run.Guidance, err = w.guidance(); err == nil {
		run.Scope, err = w.compileScope(options.Source, options.Section)
	}
	return run, err
}

func (w *writer) compile(ctx context.Context, options CompileOptions) (*CompileReport, error) {
	run, err := w.newRun(options)
	if err != nil {
		return nil, err
	}
	if run.Client, err = w.client(w.settings.Model); err != nil {
		return nil, err
	}
	before := len(w.changes.Written)
	// Leads are written for the pages that exist, so the statements are published first.
	for _, step := range []func(context.Context) error{run.Restore, run.ReadWindows, w.publish, run.WriteLeads, w.publish} {
		if err = step(ctx); err != nil {
			break
		}
	}
	var unpublished error
	if compile.ModelAtFault(err) {
		unpublished = w.publish(ctx)
	}
	report := newCompileReport(run, err)
	report.Pages = sortedSet(w.changes.Written[before:])
	if unsaved := errors.Join(unpublished, w.logCompile(report)); unsaved != nil {
		return report, unsaved
	}
	return report, err
}

func (w *writer) logCompile(r *CompileReport) error {
	if r.Usage.Calls == 0 {
		return nil
	}
	details := []string{
		fmt.Sprintf("%s read, %d left; %s written", display.Count(r.Windows.Read, "window"), r.Windows.Left, display.Count(len(r.Leads), "lead")),
		fmt.Sprintf("%s accepted, %d repaired, %d refused", display.Count(r.Statements.Accepted, "sentence"), r.Statements.Repaired, r.Statements.Refused),
		fmt.Sprintf("%s, %d prompt and %d completion tokens, of which leads took %d", display.Count(r.Usage.Calls, "call"),
			r.Usage.PromptTokens, r.Usage.CompletionTokens, r.LeadUsage.PromptTokens+r.LeadUsage.CompletionTokens),
	}
	return w.log("compile", r.Model, details...)
}

// restoreWritten files what the journal holds of a model's work on the chunks
// added since it last ran. It calls no model.
func (w *writer) restoreWritten(ctx context.Context) error {
	if used, err := w.writtenStore().Used(); !used {
		return err
	}
	return w.writtenStore().Restore(ctx)
}

// compileAfterIngest has the model, if one is named, read what it has not yet
// read. A model that cannot be used does not fail the ingest.
func (w *writer) compileAfterIngest(ctx context.Context, options IngestOptions, ingested *IngestReport) error {
	if w.settings.Model == off || options.NoCompile {
		return nil
	}
	report, err := w.compile(ctx, CompileOptions{Budget: options.Budget, Hold: options.Hold})
	if report != nil {
		ingested.Compiled, ingested.Usage = report, report.Usage
	}
	if compile.ModelAtFault(err) {
		w.notice("%v; the sources are in, and `ibid compile` carries on", err)
		return nil
	}
	return err
}
