package veto

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Unstruck splits a sentence into what stands and what markdown's ~~strike-through~~
// takes back. A strike may have opened in an earlier sentence, or close in a later one.
func Unstruck(text string) (standing string, struck []string) {
	parts := strings.Split(text, "~~")
	if len(parts) == 2 && strings.Trim(parts[1], " .。") == "" {
		parts = []string{"", parts[0]}
	}
	for i, part := range parts {
		if i%2 == 0 {
			standing += part
		} else {
			struck = append(struck, part)
		}
	}
	return standing, struck
}

// checkStruck refuses a name or figure that the evidence has only struck out, and a statement that draws on little else.
func (r *Reading) checkStruck() *Finding {
	for i, t := range r.said.Terms {
		if has(r.struck, &t) && !r.inEvidence(&t) && (t.Figure != nil || r.drawn(r.struck, whole(r.struck))*2 > len(r.said.Terms) || r.said.Tokens[t.From].Capital && i > 0) {
			return refuse(`the source has struck out "%s"`, spelling(r.said, i))
		}
	}
	return nil
}

// OpenTask returns a sentence without its unticked box, and reports whether it had one.
func OpenTask(text string) (task string, open bool) {
	return strings.CutPrefix(strings.TrimLeft(text, "-*+ "), "[ ]")
}

// checkOpenTask refuses to take an unticked task as done.
func (r *Reading) checkOpenTask() *Finding {
	task := r.main()
	_, open := OpenTask(task.Text)
	pending := slices.ContainsFunc(r.said.Tokens, func(t lex.Token) bool {
		return slices.Contains([]string{"will", "must", "should", "yet", "still", "open", "task"}, t.Lower)
	}) || slices.ContainsFunc(r.said.Terms, func(t sentence.Term) bool { // "to" before the task's own verb
		return r.said.Tokens.Is(t.From-1, "to") && slices.ContainsFunc(task.Terms, func(verb sentence.Term) bool {
			return verb.Key == t.Key && (verb.From == task.Terms[0].From || task.Tokens.Is(verb.From-1, "to") && task.Terms[0].Class == sentence.Name)
		})
	})
	if open && !pending && negations(r.said) == 0 {
		return refuse("states what the source lists as still to do")
	}
	return nil
}
