package chunk

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	xencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\uFEFF"

// decode returns data as valid UTF-8. A byte order mark outranks the named
// encoding, and UTF-8 keeps its own bytes.
func decode(data []byte, encoding string) (string, error) {
	var from xencoding.Encoding = xunicode.UTF8
	if encoding != "" {
		var err error
		if from, err = htmlindex.Get(encoding); err != nil {
			return "", fmt.Errorf("unknown encoding %q", encoding)
		}
	}
	if from != xunicode.UTF8 || bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")) {
		var err error
		if data, _, err = transform.Bytes(xunicode.BOMOverride(from.NewDecoder()), data); err != nil {
			return "", err
		}
	}
	text := string(data)
	if strings.IndexByte(text, 0) >= 0 {
		return "", ErrBinary
	}
	if !utf8.ValidString(text) {
		return "", fmt.Errorf("not valid UTF-8; name the encoding with --encoding, such as windows-1252, gb18030 or big5")
	}
	return text, nil
}
