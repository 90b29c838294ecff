package llmtest

import (
	"encoding/json"
	"slices"
	"strings"
)

// Judging reports whether a call is the second judge's.
func (r Request) Judging() bool {
	return strings.HasPrefix(r.System, "You check statements against sources.")
}

// Judge plays a second judge that says of each statement what verdict returns.
func Judge(verdict func(source, statement string) string) Handler {
	return func(r Request) Reply {
		type item struct {
			Number    int    `json:"number"`
			Source    string `json:"source,omitempty"`
			Statement string `json:"statement,omitempty"`
			Verdict   string `json:"verdict"`
		}
		var items []item
		if err := json.NewDecoder(strings.NewReader(r.User)).Decode(&items); err != nil {
			return Text(err.Error())
		}
		for i, asked := range items {
			items[i] = item{Number: asked.Number, Verdict: verdict(asked.Source, asked.Statement)}
		}
		return JSON(struct {
			Verdicts []item `json:"verdicts"`
		}{items})
	}
}

// SharesWords is a credulous verdict: a statement is supported if its source has two thirds of its longer words.
func SharesWords(source, statement string) string {
	const stem = 4 // bytes
	words := slices.DeleteFunc(word.FindAllString(strings.ToLower(statement), -1), func(w string) bool { return len(w) < 3 })
	all := len(words)
	lacking := slices.DeleteFunc(words, func(w string) bool { return strings.Contains(strings.ToLower(source), w[:min(len(w), stem)]) })
	if len(lacking)*3 > all {
		return "unsupported"
	}
	return "supported"
}
