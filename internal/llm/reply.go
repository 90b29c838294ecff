package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

const (
	thinkTags = `</?think(?:ing)?>`
	// An object or a list of objects, even a malformed one, but not a brace in prose.
	valueStart = `\[\s*\{|\{\s*(?:["'}]|\w+\s*:|$)`
)

var (
	thinkTag = lazy.Regexp(thinkTags)
	landmark = lazy.Regexp(thinkTags + "|" + valueStart)

	errUnfinished = errors.New("it breaks off")
)

// decodeReply stores the one object in text that fits the schema and the type
// that target points to. On an error it stores nothing.
func decodeReply(text string, schema json.RawMessage, target reflect.Value) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	values, err := outerValues(text)
	if err != nil {
		return err
	}
	var found reflect.Value
	problem := errors.New("it holds no JSON object")
	for _, value := range values {
		fresh := reflect.New(target.Type().Elem())
		if err := decodeObject([]byte(value), schema, fresh.Interface()); err != nil {
			problem = err
			continue
		}
		if found.IsValid() && !reflect.DeepEqual(found.Interface(), fresh.Interface()) {
			return errors.New("it holds several different objects")
		}
		found = fresh
	}
	if !found.IsValid() {
		return problem
	}
	target.Elem().Set(found.Elem())
	return nil
}

// decodeObject refuses an object that has none of the schema's required fields:
// it would decode without complaint, as if the model had found nothing to say.
func decodeObject(value []byte, schema json.RawMessage, into any) error {
	if value[0] != '{' {
		return errors.New("it is a list, not an object")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(value, &fields); err != nil {
		return err
	}
	var wanted struct {
		Required []string `json:"required"`
	}
	_ = json.Unmarshal(schema, &wanted) // no schema requires nothing
	if len(wanted.Required) > 0 && !slices.ContainsFunc(wanted.Required, func(name string) bool { return fields[name] != nil }) {
		return fmt.Errorf("it lacks the field %q", wanted.Required[0])
	}
	return json.Unmarshal(value, into)
}

// outerValues returns the outermost bracketed values in text, passing over
// thoughts, fences and chatter. It never looks inside one, so a piece of a
// broken object is not mistaken for the whole, and a tag within a string is text.
func outerValues(text string) ([]string, error) {
	var values []string
	for {
		at := landmark().FindStringIndex(text)
		if at == nil {
			return values, nil
		}
		switch mark := text[at[0]:at[1]]; {
		case strings.HasPrefix(mark, "</"): // the chat template opened the thought, so all before was one
			values, text = nil, text[at[1]:]
		case strings.HasPrefix(mark, "<"):
			var closed bool
			if _, text, closed = strings.Cut(text[at[1]:], "</"+mark[1:]); !closed {
				return nil, errUnfinished
			}
		default:
			text = text[at[0]:]
			n := bracketedLength(text)
			if n == 0 {
				return nil, errUnfinished
			}
			values, text = append(values, text[:n]), text[n:]
		}
	}
}

// bracketedLength returns the length of the value that opens text, or 0 if it never closes.
func bracketedLength(text string) int {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case inString && b == '\\':
			i++
		case b == '"':
			inString = !inString
		case inString:
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
