package modelwork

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
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/ingest"
	"github.com/ibid-wiki/ibid/wiki/internal/models"
	"github.com/ibid-wiki/ibid/wiki/internal/writing"
)

// CompileOptions says what a model is to read. Package wiki documents its fields.
type CompileOptions struct {
	Source, Section string
	Budget          int
	DryRun          bool
	Hold            bool
}

// smallestContext holds the instructions, a part of a window and a reply.
const smallestContext = 1024

// Compile has the model read the sources and write. If another run has the model, it waits its turn.
func Compile(ctx context.Context, w *models.Set, options CompileOptions) (*writing.Result, error) {
	if w.Settings.Model == files.Off {
		return nil, files.Invalid("no model is named; set IBID_MODEL to openai:NAME or ollama:NAME, or `model` in %s", files.SettingsFile)
	}
	work := &work{Set: w, job: "compile"}
	for waited := false; ; waited = true {
		report, taken, err := work.compile(ctx, options, "")
		if !taken {
			return report, err
		}
		if !waited {
			w.Notice("waiting for an earlier run, which has %s reading this workspace", w.Settings.Model)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// Guidance reads SCHEMA.md, which may be missing.
func Guidance(w *files.Folder) (writing.Guidance, error) {
	schema, err := w.Root.Read("SCHEMA.md")
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return writing.ParseGuidance(string(schema)), err
}

func Scope(w *files.Folder, source, section string) (scope writing.Scope, err error) {
	if source == "" && section == "" {
		return scope, nil
	}
	err = w.View(func(c *catalog.Catalog) error {
		sources, err := files.SourcesUnder(c, source)
		found := false
		if scope, found = writing.NewScope(c, sources, section); err == nil && !found {
			return files.NotFound("no heading has the words %q; a source's page lists its sections", section)
		}
		return err
	})
	return scope, err
}

// NewRun checks the options and prepares a run, without a client.
func NewRun(w *models.Set, options CompileOptions) (run *writing.Run, err error) {
	switch {
	case options.Budget < 0:
		return nil, files.Invalid("the budget is %d; give a number of tokens, or 0 for no limit", options.Budget)
	case w.Settings.ContextTokens < smallestContext:
		return nil, files.Invalid("context_tokens is %d in %s; compiling needs at least %d", w.Settings.ContextTokens, files.SettingsFile, smallestContext)
	}
	run = &writing.Run{
		Store: derive.WrittenStore(w.Folder), Gate: w.Gate(), Context: w.Settings.ContextTokens, Budget: options.Budget, Progress: w.Progress, Notice: w.Notice,
		By: journal.Writing{Author: w.Settings.Model, Held: options.Hold || w.Settings.Review.Hold},
	}
	if run.Guidance, err = Guidance(w.Folder); err == nil {
		run.Scope, err = Scope(w.Folder, options.Source, options.Section)
	}
	return run, err
}

// compile runs the model, unless its shift is taken: then it leaves a request, as shift.run does.
func (m *work) compile(ctx context.Context, options CompileOptions, leave string) (report *writing.Result, taken bool, err error) {
	client, err := m.Client(ctx, m.Settings.Model)
	if err != nil {
		return nil, false, err
	}
	var run *writing.Run
	before := len(m.changes.Written)
	taken, err = shift{m.Folder, m.Settings.Model}.run(leave, func(request string) (err error) {
		if request != "" { // from an ingest, which asks for all that is unread
			run.By.Held, run.Scope, options = run.By.Held || request == againHeld, writing.Scope{}, CompileOptions{}
			run.Failed, run.LeadsFailed = 0, 0 // they are tried again
			return m.readAndWrite(ctx, run, options)
		}
		// The writer comes first, as it finishes whatever was interrupted.
		err = m.store(ctx, func(*derive.Writer) (err error) {
			run, err = NewRun(m.Set, options)
			return err
		})
		if err != nil {
			run = nil
			return err
		}
		run.Client, run.AsWriter = client, func(do func() error) error {
			return m.store(ctx, func(*derive.Writer) error {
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
	report = &writing.Result{Run: run, Stopped: err}
	var unsaved error
	if writing.ModelAtFault(err) {
		unsaved = m.store(ctx, func(w *derive.Writer) error { return w.Publish(ctx) })
	}
	if report.Pages = files.SortedSet(m.changes.Written[before:]); report.Usage().Calls > 0 {
		unsaved = errors.Join(unsaved, m.store(ctx, func(w *derive.Writer) error { return logCompile(w, report) }))
	}
	return report, false, cmp.Or(unsaved, err)
}

func (m *work) readAndWrite(ctx context.Context, run *writing.Run, options CompileOptions) error {
	restore := func(ctx context.Context) error {
		return m.store(ctx, func(*derive.Writer) error { return run.Restore(ctx) })
	}
	publish := func(ctx context.Context) error {
		return m.store(ctx, func(w *derive.Writer) error { return w.Publish(ctx) })
	}
	// A scope is a set of chunks, which other writers may have replaced or removed.
	rescope := func(context.Context) (err error) {
		if run.Scope, err = Scope(m.Set.Folder, options.Source, options.Section); errors.Is(err, files.ErrNotFound) {
			run.Scope, err = writing.Nothing(), nil
		}
		return err
	}
	judgeAgain := func(ctx context.Context) error { return run.Unspent(m.judgeAgain(ctx, run.GateFor(&run.Reading), 0)) }
	// Leads are written for the pages that exist, so the statements are published first.
	return files.InTurn(ctx, restore, rescope, run.ReadWindows, publish, rescope, run.WriteLeads, publish, judgeAgain)
}

func logCompile(w *derive.Writer, r *writing.Result) error {
	usage, repaired := r.Usage(), r.Repaired()
	details := []string{
		fmt.Sprintf("%s read, %d left; %s written", display.Count(r.Read, "window"), r.WindowsLeft, display.Count(len(r.Leads), "lead")),
		fmt.Sprintf("%s accepted, %d repaired, %d refused", display.Count(r.Accepted, "sentence"), repaired, len(r.Refused)-repaired),
		fmt.Sprintf("%s, %d prompt and %d completion tokens, of which leads took %d", display.Count(usage.Calls, "call"),
			usage.PromptTokens, usage.CompletionTokens, r.Leading.PromptTokens+r.Leading.CompletionTokens),
	}
	return w.Log("compile", r.By.Author, details...)
}

// compileAfterIngest has the model, if one is named, read what it has not yet
// read. A model that cannot be used does not fail the ingest.
func (m *work) compileAfterIngest(ctx context.Context, options ingest.Options) (*writing.Result, error) {
	if m.Settings.Model == files.Off || options.NoCompile {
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
		m.warn("an earlier run has %s reading, %s", m.Settings.Model, then)
	case m.GoWithout(m.Settings.Model, err):
		m.warnings, err = append(m.warnings, err.Error()), nil
	case writing.ModelAtFault(err):
		m.warn("%v; the sources are in, and `ibid compile` carries on", err)
		err = nil
	}
	return report, err
}
