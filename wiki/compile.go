package wiki

import (
	"context"

	"github.com/ibid-wiki/ibid/wiki/internal/modelwork"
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
