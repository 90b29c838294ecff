package agent

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ibid-wiki/ibid/wiki"
)

const editingInstructions = `
When the user asks you to write for the wiki: call next_window and submit_claims in turn until "done", then next_lead and submit_lead likewise. save_answer files an answer as a page.
Each sentence that you submit is checked against the source sentences that it cites. Use your own words, keep their figures, names, negations, hedges and conditions, and add nothing. A refusal says why: mend that sentence and submit it again.
No tool adds sources; the user runs "ibid ingest PATH".`

// writing describes a tool that changes the workspace, by adding to it unless it replaces.
func writing(name, title string, replaces bool, description string) *mcp.Tool {
	return &mcp.Tool{Name: name, Title: title, Description: description,
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &replaces, OpenWorldHint: new(false)}}
}

func (t tools) addEditing(server *mcp.Server) {
	add(server, writing("next_window", "Take the next unread text", false,
		"Take a window of numbered source sentences that nobody has read, with the pages and claims near them and the rules for writing. "+
			"It is yours for ten minutes; other agents get other windows. Answer with submit_claims."), t.nextWindow)
	add(server, writing("submit_claims", "Submit claims about a window", false,
		`Submit the main facts of a window, one short sentence each. Those that pass the check go onto their subjects' pages, or wait for review if "held". `+
			"Each refused one comes back with the reason; submit just those again, mended. The window then counts as read: submit no claims for one with nothing worth saying."), t.submitClaims)
	add(server, writing("next_lead", "Take a page that needs a lead", false,
		"Take a page whose opening paragraph is missing or out of date, with the numbered quotes to write it from. Answer with submit_lead."), t.nextLead)
	add(server, writing("submit_lead", "Submit a page's lead", true,
		"Submit a page's opening paragraph, sentence by sentence: first what the subject is, then what matters most. "+
			"The sentences that pass replace the last lead, so after a refusal submit the whole lead again."), t.submitLead)
	add(server, writing("save_answer", "Save an answer as a page", true,
		`Save your answer to a question as a wiki page, in place of an earlier answer to it. Each sentence cites claim ids, which query returns, as do search and read_source with "claims": true. `+
			"If any sentence is refused, nothing is saved. Figures that you leave out and sources that disagree are added as quotes."), t.saveAnswer)
}

type withAuthor struct {
	Author string `json:"author" jsonschema:"your model's name, which the page shows"`
}

// nextStep tells an agent what to call next, and whether there was nothing left to take.
type nextStep struct {
	Done bool   `json:"done"`
	Next string `json:"next"`
}

type windowInput struct {
	Source string `json:"source,omitempty" jsonschema:"take only from the sources whose path starts with this"`
}

type windowResult struct {
	*wiki.Window
	nextStep
}

func (t tools) nextWindow(ctx context.Context, in windowInput) (windowResult, error) {
	window, err := t.workspace.NextWindow(ctx, wiki.WindowOptions{Source: in.Source})
	if window == nil {
		return windowResult{nextStep: nextStep{true, "Every window is read, or taken in the last ten minutes. Go on with next_lead."}}, err
	}
	return windowResult{window, nextStep{Next: "Call submit_claims with this id as window."}}, err
}

// draft is a wiki.Draft, described for agents.
type draft struct {
	Text        string   `json:"text" jsonschema:"one complete sentence in the source's language, with names in place of pronouns and no links or marks"`
	Sentences   []int    `json:"sentences" jsonschema:"the numbers of the sentences that say it"`
	Subjects    []string `json:"subjects,omitempty" jsonschema:"what it is about, as the source spells the names"`
	Contradicts []string `json:"contradicts,omitempty" jsonschema:"the ids of the window's claims that disagree with it"`
}

type claimsInput struct {
	Window string  `json:"window" jsonschema:"the id that next_window gave"`
	Claims []draft `json:"claims"`
	withAuthor
}

func (t tools) submitClaims(ctx context.Context, in claimsInput) (*wiki.Submission, error) {
	var drafts []wiki.Draft
	for _, d := range in.Claims {
		drafts = append(drafts, wiki.Draft(d))
	}
	return t.workspace.SubmitClaims(ctx, in.Window, in.Author, drafts)
}

type leadInput struct {
	Page string `json:"page,omitempty" jsonschema:"a page's title or path; leave it out for the page that most needs a lead"`
}

type leadResult struct {
	*wiki.LeadTask
	nextStep
}

func (t tools) nextLead(ctx context.Context, in leadInput) (leadResult, error) {
	task, err := t.workspace.NextLead(ctx, in.Page)
	if task == nil {
		return leadResult{nextStep: nextStep{true, "Every lead is up to date, or taken in the last ten minutes."}}, err
	}
	return leadResult{task, nextStep{Next: "Call submit_lead with this page's path."}}, err
}

type leadSentence struct {
	Text      string `json:"text" jsonschema:"one complete sentence, with no links or marks"`
	Sentences []int  `json:"sentences" jsonschema:"the numbers of next_lead's sentences that say it"`
}

type submitLeadInput struct {
	Page string         `json:"page" jsonschema:"the page's path"`
	Lead []leadSentence `json:"lead"`
	withAuthor
}

func (t tools) submitLead(ctx context.Context, in submitLeadInput) (*wiki.Submission, error) {
	var drafts []wiki.Draft
	for _, s := range in.Lead {
		drafts = append(drafts, wiki.Draft{Text: s.Text, Sentences: s.Sentences})
	}
	return t.workspace.SubmitLead(ctx, in.Page, in.Author, drafts)
}

// answerSentence is a wiki.AnswerDraft, described for agents.
type answerSentence struct {
	Text   string   `json:"text" jsonschema:"one complete sentence, with no links or marks"`
	Claims []string `json:"claims" jsonschema:"the ids of the source sentences that say it"`
}

type answerInput struct {
	Question  string           `json:"question" jsonschema:"the question, which is the page's title"`
	Sentences []answerSentence `json:"sentences"`
	withAuthor
}

func (t tools) saveAnswer(ctx context.Context, in answerInput) (*wiki.Answer, error) {
	var drafts []wiki.AnswerDraft
	for _, s := range in.Sentences {
		drafts = append(drafts, wiki.AnswerDraft(s))
	}
	answer, err := t.workspace.SubmitAnswer(ctx, in.Question, in.Author, drafts...)
	if err == nil {
		fewConflicts(answer)
	}
	return answer, err
}
