package llm

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

type tree struct {
	Text     string `json:"text"`
	Children []tree `json:"children,omitempty"`
}

var treeSchema = json.RawMessage(`{"required":["text"]}`)

func TestDecodeReply(t *testing.T) {
	const untouched = "untouched"
	for reply, want := range map[string]string{
		`{"text":"a"}`:                                       "a",
		"\ufeff```json\n{\"text\": \"a\"}\n```":              "a",
		`Sure {as asked} [1] :{ ! {"text":"a"} Bye }`:        "a",
		`<think>[{"text":"draft"}] {"</think>{"text":"a"}`:   "a",
		`<thinking>{"text":"draft"}</thinking>{"text":"a"}`:  "a",
		`so {"text":"draft"} it is</think>{"text":"a"}`:      "a",
		`Given {"type":"object"}, here it is: {"text":"a"}`:  "a",
		`{"text":"a"} That is: {"text": "a"}`:                "a",
		`{"text":"<think>x</think> \" } {"}`:                 `<think>x</think> " } {`,
		"{\"text\":\"```go\"}":                               "```go",
		" \n":                                                untouched,
		`I cannot help.`:                                     untouched,
		`null`:                                               untouched,
		`{}`:                                                 untouched,
		`<think>{"text":"draft"}`:                            untouched,
		`{"text":"a"}` + "\n" + `{"text":"b"}`:               untouched,
		`{"text":"a"}` + "\n" + `{"text":"b`:                 untouched,
		`[{"text":"a"},{"text":"b"}]`:                        untouched,
		`{"text":"a","children":7}`:                          untouched,
		`{"text":"a","children":[{"text":"inner"},]}`:        untouched,
		`{text: "a", children: [{"text":"inner"}]}`:          untouched,
		`{"text":"a","children":[{"text":"inner"},{"text":"`: untouched,
	} {
		got := tree{Text: untouched}
		err := decodeReply(reply, treeSchema, reflect.ValueOf(&got))
		if got.Text != want || (err != nil) != (want == untouched) {
			t.Errorf("%s: got %q, %v; want %q", reply, got.Text, err, want)
		}
	}
}

func TestOnlyAWholeReplyDecodes(t *testing.T) {
	pieces := []string{"{", "}", "[", "]", `"`, `\`, "</think>", "<think>", "```", `{"text":"x"}`, "萬", " "}
	words := func(picks []uint8) (text string) {
		for _, p := range picks[:min(len(picks), 6)] {
			text += pieces[int(p)%len(pieces)]
		}
		return text
	}
	property := func(outer, inner []uint8) bool {
		want := tree{Text: words(outer), Children: []tree{{Text: words(inner)}, {Text: "last"}}}
		whole, _ := json.Marshal(want)
		for n := range len(whole) {
			if decodeReply(string(whole[:n]), treeSchema, reflect.ValueOf(new(tree))) == nil {
				return false
			}
		}
		var got tree
		err := decodeReply("<think>"+words(nil)+"{</think>Here: "+string(whole)+" Done.", treeSchema, reflect.ValueOf(&got))
		return err == nil && reflect.DeepEqual(got, want)
	}
	if err := quick.Check(property, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
