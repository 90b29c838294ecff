package chunk

import (
	"bytes"
	"cmp"
	"context"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/markup"
)

// Hider returns a text with parts of it overwritten, at the same length. name
// is the file's, or "" for a text that was extracted from it.
type Hider func(name, text string) string

// Masked is a file from which Read can get nothing that was hidden.
type Masked struct {
	// Data is the file in its own format and encoding where that can be done, and else a stand-in.
	Data []byte
	// Name and Text are what the Hider was given. Text is empty if nothing was hidden.
	Name, Text string
	// Document is what Read gives for Data. It is nil unless Mask had to do most of that work.
	Document *Document
}

var encodedPart = regexp.MustCompile(`(?im)^Content-Transfer-Encoding:\s*(base64|quoted-printable)`)

// Mask hides parts of a file. It fails where Read would find no text.
func Mask(ctx context.Context, name string, data []byte, options Options, hide Hider) (Masked, error) {
	if err := checkSize(data); err != nil {
		return Masked{}, err
	}
	if format, _ := extractedFormat(name, data); format == Table { // whose text is the file's own
		return maskInPlace(name, data, options.Encoding, hide)
	}
	e, err := extract(ctx, name, data, options)
	if err != nil {
		return Masked{}, err
	} else if e == nil {
		return maskInPlace(name, data, options.Encoding, hide)
	}
	shown := e.Body
	changed := e.hide(hide)
	m := Masked{Data: data}
	binary := e.format == PDF || e.format == DOCX || e.format == EPUB
	// A mail may repeat its text in an encoded part that is not read.
	if !e.fromStandIn && !binary && !(changed && e.format == Plain && encodedPart.Match(data)) {
		encoding := options.Encoding
		if e.format == HTML {
			encoding = cmp.Or(encoding, markup.DeclaredEncoding(data))
		}
		// Markup and transfer encodings can split what the text shows whole, so the result is read again.
		if inPlace, err := maskInPlace(name, data, encoding, hide); err == nil && inPlace.Text != "" {
			if again, err := extract(ctx, name, inPlace.Data, options); err == nil && again != nil && covers(again.Body, e.Body, shown) && !again.hide(hide) {
				m, e, changed = inPlace, again, false
			} else {
				changed = true
			}
		}
	}
	if changed {
		// The hash saves reading it again. That of a text file would let a short password be guessed.
		if !e.fromStandIn && binary {
			e.standsFor = hashOf(string(data))
		}
		m = Masked{Data: e.standIn(), Text: shown}
	}
	m.Document, err = e.document(name)
	return m, err
}

// covers reports whether masked has each byte in which hidden differs from shown.
func covers(masked, hidden, shown string) bool {
	if hidden == shown {
		return true
	}
	for i := range len(shown) {
		if len(masked) != len(shown) || hidden[i] != shown[i] && masked[i] != hidden[i] {
			return false
		}
	}
	return true
}

// hide applies a Hider to all the words of an extraction, and reports whether that changed any.
func (e *extraction) hide(hide Hider) (changed bool) {
	texts := []*string{&e.Body, &e.Title}
	for i := range e.Marks {
		texts = append(texts, &e.Marks[i].Title)
	}
	for _, text := range texts {
		hidden := hide("", *text)
		*text, changed = hidden, changed || hidden != *text
	}
	return changed
}

// maskInPlace hides parts of a file that is text.
func maskInPlace(name string, data []byte, named string, hide Hider) (Masked, error) {
	text, err := decode(data, named)
	if err != nil {
		return Masked{}, err
	}
	hidden := hide(name, text)
	if hidden == text {
		return Masked{Data: data}, nil
	}
	var to encoding.Encoding
	switch {
	case text == string(data):
		to = encoding.Nop
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		to = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		to = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		if to, err = htmlindex.Get(named); err != nil {
			return Masked{}, err
		}
	}
	data, err = to.NewEncoder().Bytes([]byte(hidden))
	return Masked{Data: data, Name: name, Text: text}, err
}
