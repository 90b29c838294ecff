package chunk

import (
	"cmp"
	"errors"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/email"
)

// readMail reads a message as the plain text that it decodes to. A charset that it declares outranks the given encoding.
func readMail(name string, data []byte, encoding string) (*Document, error) {
	message, err := email.Read(data, func(data []byte, charset string) (string, error) {
		text, err := decode(data, cmp.Or(charset, encoding))
		if err != nil && charset != "" && encoding != "" { // it was declared wrongly
			return decode(data, encoding)
		}
		return text, err
	})
	if err != nil {
		return nil, err
	}
	if trimmed(message.Text, Span{0, len(message.Text)}).empty() {
		return nil, errors.New("the message has no text")
	}
	if err := checkLines(message.Text); err != nil {
		return nil, err
	}
	doc := readPlain(name, message.Text)
	doc.Title, doc.Date = cmp.Or(clipped(message.Subject, maxTitle), doc.Title), cmp.Or(message.Date, doc.Date)
	return doc, nil
}
