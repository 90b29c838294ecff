package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is a file of JSON records: one after another, as in JSON Lines, or in one array.
type File struct {
	name string
	data []byte
}

// ReadFile reads a file that is UTF-8, or UTF-16 with a byte order mark.
func ReadFile(path string) (File, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return File{path, data}, err
}

// Records decodes each record and passes it on with its place, "file:line".
// Every error, use's included, starts with a place.
func Records[T any](f File, use func(record T, place string) error) error {
	line, counted := 1, 0
	placeOf := func(offset int) string {
		offset = min(max(offset, counted), len(f.data))
		line, counted = line+bytes.Count(f.data[counted:offset], []byte("\n")), offset
		return fmt.Sprintf("%s:%d", f.name, line)
	}
	decoder := json.NewDecoder(bytes.NewReader(f.data))
	inArray := bytes.HasPrefix(bytes.TrimSpace(f.data), []byte("["))
	if inArray {
		_, _ = decoder.Token() // the bracket just seen
	}
	for decoder.More() {
		start := len(f.data) - len(bytes.TrimLeft(f.data[decoder.InputOffset():], ", \t\r\n"))
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%s: the file ends inside this record; complete it or remove it", placeOf(start))
		} else if err != nil {
			return fmt.Errorf("%s: this record is not valid JSON (%w); write one JSON object on each line", placeOf(start), err)
		}
		if !utf8.Valid(raw) {
			return fmt.Errorf("%s: this record is not UTF-8; save the file as UTF-8", placeOf(start))
		}
		var record T
		err := json.Unmarshal(raw, &record)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("%s: %s", placeOf(start+int(mismatch.Offset)), describe(mismatch))
		}
		place := placeOf(start)
		if err == nil {
			err = use(record, place)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
	}
	switch rest := bytes.TrimSpace(f.data[decoder.InputOffset():]); {
	case inArray && len(rest) == 0:
		return fmt.Errorf("%s: the file ends before its list does; it may be cut short", placeOf(len(f.data)))
	case len(rest) > 0 && (!inArray || string(rest) != "]"):
		return fmt.Errorf("%s: text follows the last record; remove it", placeOf(len(bytes.TrimRight(f.data, " \t\r\n"))-len(rest)))
	}
	return nil
}

func describe(mismatch *json.UnmarshalTypeError) string {
	want := "a number"
	switch mismatch.Type.Kind() {
	case reflect.String:
		want = "text in quotes"
	case reflect.Slice, reflect.Array:
		want = "a list"
	case reflect.Struct, reflect.Map:
		want = "an object"
	case reflect.Bool:
		want = "true or false"
	}
	if mismatch.Field == "" {
		return fmt.Sprintf("a record must be %s, not a JSON %s", want, mismatch.Value)
	}
	return fmt.Sprintf("%q must be %s, not a JSON %s", strings.ToLower(mismatch.Field), want, mismatch.Value)
}

// Text is a string that a file may also write as a bare number.
type Text string

// UnmarshalJSON accepts a string or a number.
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || data[0] >= '0' && data[0] <= '9' {
		*t = Text(data)
		return nil
	}
	if json.Unmarshal(data, (*string)(t)) != nil {
		return fmt.Errorf("%.40s must be text or a number", data)
	}
	return nil
}
