package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// A streaming is how a server is asked to send a reply piece by piece, from the most useful way to none.
type streaming int

const (
	streamWithUsage streaming = iota
	streamBare
	noStream
)

// fields are how a request's body says it. go-openai writes those of noStream.
func (s streaming) fields() string {
	return [...]string{`"stream":true,"stream_options":{"include_usage":true}`, `"stream":true`, `"stream":false`}[s]
}

// watcher passes on the items of a reply that is still being written.
type watcher struct {
	each   func(json.RawMessage)
	list   string
	key    string
	text   string // the reply so far
	passed int
}

// begun reports whether an item has been passed on, so that another reply cannot take this one's place.
func (w *watcher) begun() bool { return w != nil && w.passed > 0 }

// objectOpening is what may come before the reply's object. After anything else,
// an object may be part of a thought, which only the rest of the reply can show.
var objectOpening = lazy.Regexp("(?s)^\\s*(?:<think(?:ing)?>.*?</think(?:ing)?>\\s*)?(?:```\\w*\\s*)?\\{")

func (w *watcher) see(text string) {
	w.text = text
	opening := objectOpening().FindString(text)
	if opening == "" {
		return
	}
	if text = text[len(opening)-1:]; len(w.key) >= shortestRealKey {
		text = strings.ReplaceAll(text, w.key, "[key]")
	}
	for items := wholeItems(text, w.list); w.passed < len(items); w.passed++ {
		w.each(items[w.passed])
	}
}

// wholeItems returns the finished items of a named list in an unfinished object.
func wholeItems(text, list string) (items []json.RawMessage) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for before := json.Token(nil); ; {
		token, err := decoder.Token()
		if err != nil {
			return nil
		}
		if token == json.Delim('[') && before == list {
			break
		}
		before = token
	}
	for decoder.More() {
		var item json.RawMessage
		if decoder.Decode(&item) != nil {
			break
		}
		items = append(items, item)
	}
	return items
}

// streamEvent is one of a stream's.
type streamEvent struct {
	Choices []struct {
		Delta struct {
			Content, Refusal, Reasoning string
			ReasoningContent            string `json:"reasoning_content"`
		}
		FinishReason openai.FinishReason `json:"finish_reason"`
	}
	Usage *openai.Usage
}

// gather reads a stream of events, and returns the response that a server which does not stream would have sent.
func (w *watcher) gather(resp *http.Response) ([]byte, error) {
	var text, thoughts strings.Builder
	var choice openai.ChatCompletionChoice
	var whole openai.ChatCompletionResponse
	lines, ended := bufio.NewScanner(io.LimitReader(resp.Body, maxReplyBytes)), false
	lines.Buffer(nil, maxReplyBytes)
	for !ended && lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		data = bytes.TrimSpace(data)
		if ended = isData && string(data) == "[DONE]"; ended || !isData {
			continue
		}
		if f := replyFault(resp, data); f != nil {
			return nil, f
		}
		var event streamEvent
		_ = json.Unmarshal(data, &event) // a field of another type stays empty
		whole.Usage = *cmp.Or(event.Usage, &whole.Usage)
		for _, c := range event.Choices[:min(1, len(event.Choices))] {
			text.WriteString(c.Delta.Content)
			thoughts.WriteString(cmp.Or(c.Delta.ReasoningContent, c.Delta.Reasoning))
			choice.Message.Refusal += c.Delta.Refusal
			if choice.FinishReason = cmp.Or(c.FinishReason, choice.FinishReason); strings.Contains(c.Delta.Content, "}") {
				w.see(text.String())
			}
		}
	}
	if !ended && choice.FinishReason == "" {
		return nil, connectionFault(cmp.Or(lines.Err(), io.ErrUnexpectedEOF), true)
	}
	choice.Message.Content, choice.Message.ReasoningContent = text.String(), thoughts.String()
	whole.Choices = append(whole.Choices, choice)
	return json.Marshal(whole)
}
