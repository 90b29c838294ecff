package chunk

import (
	"cmp"
	"errors"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/email"
	"github.com/ibid-wiki/ibid/chunk/internal/extract/flow"
)

// extractMail reads a message as the plain text that it decodes to. A charset that it declares outranks the given encoding.
func extractMail(data []byte, encoding string) (*extraction, error) {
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
	return &extraction{Text: &flow.Text{Body: message.Text, Title: message.Subject, Date: message.Date}, format: Plain}, nil
}
