package wiki

import (
	"cmp"
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/modelwork"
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

// Compile has the workspace's model read the sources and write statements and
// leads, each of which passes the gate or is left out. What was paid for is
// kept if the run ends early; the report is then returned beside the error.
// Other writers are not kept waiting for the model. It fails with ErrUntrusted if that may not be called.
func (w *Workspace) Compile(ctx context.Context, options CompileOptions) (*CompileReport, error) {
	if options.DryRun {
		return w.estimateCompile(ctx, options)
	}
	result, err := modelwork.Compile(ctx, w.models, modelwork.CompileOptions(options))
	return describeCompile(result), err
}

// Usage is what calls to a model cost.
type Usage struct {
	Calls            int `json:"calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// CompileReport says what a model did.
type CompileReport struct {
	Model string `json:"model"`
	// Pages are the paths written.
	Pages []string `json:"pages"`
	// Usage is the whole cost, and LeadUsage the part of it that went on leads.
	Usage     Usage `json:"usage"`
	LeadUsage Usage `json:"lead_usage"`
	// Windows that Failed are among those Left.
	Windows struct {
		Read   int `json:"read"`
		Left   int `json:"left"`
		Failed int `json:"failed"`
	} `json:"windows"`
	// Statements counts the sentences that the model wrote, those of leads
	// included, by whether they passed the gate at once, after a repair, or not at all.
	Statements struct {
		Accepted int `json:"accepted"`
		Repaired int `json:"repaired"`
		Refused  int `json:"refused"`
	} `json:"statements"`
	// Refusals holds every first wording that the gate refused, repaired or not.
	Refusals []RefusedDraft `json:"refusals"`
	// Leads are those that changed. Those that failed are among the LeadsLeft.
	Leads       []LeadChange `json:"leads"`
	LeadsLeft   int          `json:"leads_left"`
	LeadsFailed int          `json:"leads_failed"`
	// Held says that what was written waits for approval.
	Held bool `json:"held"`
	// Stopped says why the run ended early, if it did.
	Stopped  string           `json:"stopped,omitempty"`
	Estimate *CompileEstimate `json:"estimate,omitempty"`
}

// StoppedByBudget is CompileReport.Stopped when the budget ended a run.
const StoppedByBudget = "the next call could pass the budget"

// RefusedDraft is a sentence that the gate kept off the pages.
type RefusedDraft struct {
	// Draft is its place, from 1, among the drafts of a submission.
	Draft int `json:"draft,omitempty"`
	// Text is the first wording, and Citations what it cited.
	Text      string     `json:"text"`
	Reason    string     `json:"reason"`
	Citations []Citation `json:"citations"`
	// Judge is who refused it: "rules", or a model's name.
	Judge string `json:"judge"`
	// Repaired is the second wording, if that passed.
	Repaired string `json:"repaired,omitempty"`
	// Page is set for a sentence of a lead.
	Page string `json:"page,omitempty"`
}

// LeadChange is a page's new lead, and the one that it had.
type LeadChange struct {
	Page     string `json:"page"`
	Text     string `json:"text"`
	Replaces string `json:"replaces,omitempty"`
}

// CompileEstimate is what a run would cost, repairs apart.
type CompileEstimate struct {
	Windows      int   `json:"windows"`
	SourceTokens int   `json:"source_tokens"`
	Leads        int   `json:"leads"`
	Usage        Usage `json:"usage"`
	LeadUsage    Usage `json:"lead_usage"`
	// Seconds assumes a typical speed for a server on this machine, or for a hosted one.
	Seconds int `json:"seconds"`
}

func describeRefusal(r writing.Refusal) RefusedDraft {
	return RefusedDraft{Text: r.Wording, Reason: r.Reason, Judge: r.Judge, Citations: provenance.CiteAll(r.Cited), Repaired: r.Text, Page: r.Page}
}

func describeCompile(run *writing.Run) *CompileReport {
	if run == nil {
		return nil
	}
	r := &CompileReport{
		Model: run.By.Author, Held: run.By.Held, Usage: Usage(run.Total()), LeadUsage: Usage(run.Leading),
		Pages: listOf(run.Pages), Refusals: lists.Map(run.Refused, describeRefusal), LeadsLeft: run.LeadsLeft, LeadsFailed: run.LeadsFailed,
		Leads: lists.Map(run.Leads, func(lead writing.ChangedLead) LeadChange { return LeadChange(lead) }),
	}
	r.Windows.Read, r.Windows.Left, r.Windows.Failed, r.Statements.Accepted = run.Read, run.WindowsLeft, run.Failed, run.Accepted
	r.Statements.Repaired, r.Statements.Refused = run.Repaired(), len(run.Refused)-run.Repaired()
	slices.SortFunc(r.Leads, func(a, b LeadChange) int { return cmp.Compare(a.Page, b.Page) })
	if run.Stopped != nil {
		r.Stopped = run.Stopped.Error()
	} else if run.OutOfBudget {
		r.Stopped = StoppedByBudget
	}
	return r
}

// Typical speeds in tokens a second: of a mid-sized model on a laptop, and of a hosted one.
var (
	localSpeed  = struct{ reading, writing int }{200, 15}
	hostedSpeed = struct{ reading, writing int }{5000, 60}
)

func (w *Workspace) estimateCompile(ctx context.Context, options CompileOptions) (*CompileReport, error) {
	speed, atOnce, limits := localSpeed, 1, w.models.KnownLimits(nil)
	if w.folder.Settings.Model != files.Off {
		client, err := w.models.NewClient(w.folder.Settings.Model, 0)
		if err != nil {
			return nil, err
		}
		limits = w.models.KnownLimits(client)
		if atOnce = client.Parallel(); !client.Endpoint().Local() {
			speed = hostedSpeed
		}
	}
	run, err := modelwork.NewRun(w.models, modelwork.CompileOptions(options), limits)
	if err != nil {
		return nil, err
	}
	e, err := run.Estimate(ctx, run.Scope, run.Guidance, run.Context)
	if err != nil {
		return nil, err
	}
	report, total := describeCompile(run), Usage(e.Total())
	report.Windows.Left, report.LeadsLeft = e.Windows, e.Leads
	report.Estimate = &CompileEstimate{
		Windows: e.Windows, SourceTokens: e.SourceTokens, Leads: e.Leads, Usage: total, LeadUsage: Usage(e.Leading),
		Seconds: (total.PromptTokens/speed.reading + total.CompletionTokens/speed.writing) / max(1, min(atOnce, total.Calls)),
	}
	return report, nil
}
