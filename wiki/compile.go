package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/writing"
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
// Other writers are not kept waiting for the model. It fails with ErrUntrusted if that may not be called.
func (w *Workspace) Compile(ctx context.Context, options CompileOptions) (*CompileReport, error) {
	if options.DryRun {
		return w.estimateCompile(ctx, options)
	}
	if w.settings.Model == off {
		return nil, invalid("no model is named; set IBID_MODEL to openai:NAME or ollama:NAME, or `model` in %s", settingsFile)
	}
	work := &modelWork{Workspace: w, job: "compile"}
	for waited := false; ; waited = true {
		report, taken, err := work.compile(ctx, options, "")
		if !taken {
			return report, err
		}
		if !waited {
			w.notice("waiting for an earlier run, which has %s reading this workspace", w.settings.Model)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
}

func (w *Workspace) writtenStore() writing.Store {
	return writing.Store{Ledger: w.ledger, Journal: w.journal}
}

// guidance reads SCHEMA.md, which may be missing.
func (w *Workspace) guidance() (writing.Guidance, error) {
	schema, err := w.root.Read("SCHEMA.md")
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return writing.ParseGuidance(string(schema)), err
}

func (w *Workspace) compileScope(source, section string) (scope writing.Scope, err error) {
	if source == "" && section == "" {
		return scope, nil
	}
	err = w.view(func(c *catalog.Catalog) error {
		sources, err := sourcesUnder(c, source)
		found := false
		if scope, found = writing.NewScope(c, sources, section); err == nil && !found {
			return notFound("no heading has the words %q; a source's page lists its sections", section)
		}
		return err
	})
	return scope, err
}

// newRun checks the options and prepares a run, without a client.
func (w *Workspace) newRun(options CompileOptions) (run *writing.Run, err error) {
	switch {
	case options.Budget < 0:
		return nil, invalid("the budget is %d; give a number of tokens, or 0 for no limit", options.Budget)
	case w.settings.ContextTokens < smallestContext:
		return nil, invalid("context_tokens is %d in %s; compiling needs at least %d", w.settings.ContextTokens, settingsFile, smallestContext)
	}
	run = &writing.Run{
		Store: w.writtenStore(), Gate: w.gate(), Context: w.settings.ContextTokens, Budget: options.Budget, Progress: w.progress, Notice: w.notice,
		By: journal.Writing{Author: w.settings.Model, Held: options.Hold || w.settings.Review.Hold},
	}
	if run.Guidance, err = w.guidance(); err == nil {
		run.Scope, err = w.compileScope(options.Source, options.Section)
	}
	return run, err
}

// compile runs the model, unless its shift is taken: then it leaves a request, as shift.run does.
func (m *modelWork) compile(ctx context.Context, options CompileOptions, leave string) (report *CompileReport, taken bool, err error) {
	client, err := m.client(ctx, m.settings.Model)
	if err != nil {
		return nil, false, err
	}
	var run *writing.Run
	before := len(m.changes.Written)
	taken, err = shift{m.Workspace, m.settings.Model}.run(leave, func(request string) (err error) {
		if request != "" { // from an ingest, which asks for all that is unread
			run.By.Held, run.Scope, options = run.By.Held || request == againHeld, writing.Scope{}, CompileOptions{}
			run.Failed, run.LeadsFailed = 0, 0 // they are tried again
			return m.readAndWrite(ctx, run, options)
		}
		// The writer comes first, as it finishes whatever was interrupted.
		err = m.store(ctx, func(*writer) (err error) {
			run, err = m.newRun(options)
			return err
		})
		if err != nil {
			run = nil
			return err
		}
		run.Client, run.AsWriter = client, func(do func() error) error {
			return m.store(ctx, func(*writer) error {
				// A rebuild may have dropped the windows. What was paid for is saved even after Ctrl-C.
				if err := run.Restore(context.WithoutCancel(ctx)); err != nil {
					return err
				}
				return do()
			})
		}
		return m.readAndWrite(ctx, run, options)
	})
	if run == nil {
		return nil, taken, err
	}
	report = newCompileReport(run, err)
	var unsaved error
	if writing.ModelAtFault(err) {
		unsaved = m.store(ctx, func(w *writer) error { return w.publish(ctx) })
	}
	if report.Pages = sortedSet(m.changes.Written[before:]); report.Usage.Calls > 0 {
		unsaved = errors.Join(unsaved, m.store(ctx, func(w *writer) error { return w.logCompile(report) }))
	}
	return report, false, cmp.Or(unsaved, err)
}

func (m *modelWork) readAndWrite(ctx context.Context, run *writing.Run, options CompileOptions) error {
	restore := func(ctx context.Context) error {
		return m.store(ctx, func(*writer) error { return run.Restore(ctx) })
	}
	publish := func(ctx context.Context) error {
		return m.store(ctx, func(w *writer) error { return w.publish(ctx) })
	}
	// A scope is a set of chunks, which other writers may have replaced or removed.
	rescope := func(context.Context) (err error) {
		if run.Scope, err = m.compileScope(options.Source, options.Section); errors.Is(err, ErrNotFound) {
			run.Scope, err = writing.Nothing(), nil
		}
		return err
	}
	judgeAgain := func(ctx context.Context) error { return run.Unspent(m.judgeAgain(ctx, run.GateFor(&run.Reading), 0)) }
	// Leads are written for the pages that exist, so the statements are published first.
	return inTurn(ctx, restore, rescope, run.ReadWindows, publish, rescope, run.WriteLeads, publish, judgeAgain)
}

func (w *writer) logCompile(r *CompileReport) error {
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
func (m *modelWork) compileAfterIngest(ctx context.Context, options IngestOptions) (*CompileReport, error) {
	if m.settings.Model == off || options.NoCompile {
		return nil, nil
	}
	leave, then := again, "and will take the new sources too"
	if options.Budget != 0 { // which the other run would not keep to
		leave, then = "", "so the new sources are left for `ibid compile`"
	} else if options.Hold {
		leave = againHeld
	}
	report, taken, err := m.compile(ctx, CompileOptions{Budget: options.Budget, Hold: options.Hold}, leave)
	switch {
	case taken:
		m.warn("an earlier run has %s reading, %s", m.settings.Model, then)
	case m.goWithout(m.settings.Model, err):
		m.warnings, err = append(m.warnings, err.Error()), nil
	case writing.ModelAtFault(err):
		m.warn("%v; the sources are in, and `ibid compile` carries on", err)
		err = nil
	}
	return report, err
}
