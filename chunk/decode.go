package chunk

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	byteOrderMark    = "\uFEFF"
	encodingExamples = "windows-1252, gb18030, big5, shift_jis or utf-16le"
)

// decode returns data as valid UTF-8. UTF-8 keeps its own bytes, UTF-16 is
// known by its byte order mark, and the rest is read in the named encoding.
func decode(data []byte, encoding string) (string, error) {
	if bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")) {
		encoding = "utf-16"
	} else if encoding == "" {
		encoding = "utf-8"
	}
	from, err := htmlindex.Get(encoding)
	if err != nil {
		return "", fmt.Errorf("unknown encoding %q; give --encoding a name such as %s", encoding, encodingExamples)
	}
	// ASCII alone proves nothing: ISO-2022-JP is written in it.
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 &&
		(from == unicode.UTF8 || utf8.RuneCount(data) < len(data)) {
		return string(data), nil
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(from.NewDecoder()), data)
	if err != nil {
		return "", fmt.Errorf("decode as %s: %w", encoding, err)
	}
	text := string(decoded)
	if strings.IndexByte(text, 0) >= 0 {
		return "", ErrBinary
	}
	// Decoders put U+FFFD where the bytes make no sense.
	if bad := strings.IndexRune(text, utf8.RuneError); bad >= 0 {
		line := 1 + strings.Count(withLineFeeds(text[:bad]), "\n")
		return "", fmt.Errorf("line %d is not valid %s; name the file's encoding with --encoding, such as %s",
			line, strings.ToUpper(encoding), encodingExamples)
	}
	return text, nil
}
