package wiki

import "context"

// Usage is what calls to a model cost.
type Usage struct {
	Calls            int `json:"calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// restoreWritten files what the journal holds of a model's work on the chunks
// added since the pages were last published. It calls no model.
func (w *writer) restoreWritten(context.Context) error { return nil }

// compileAfterIngest has the model, if one is named, read what it has not yet read.
func (w *writer) compileAfterIngest(context.Context, IngestOptions, *IngestReport) error { return nil }

// CompileReport says what a model did.
type CompileReport struct {
	Pages []string `json:"pages"`
	Usage Usage    `json:"usage"`
}
