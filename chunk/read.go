package chunk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk/internal/code"
	"github.com/ibid-wiki/ibid/internal/rst"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size in bytes of the largest file that Read accepts.
const MaxFileSize = 256 << 20

// maxLines is the most lines that Read accepts in plain text, markdown or code.
const maxLines = 1_000_000

// ErrBinary is returned, wrapped or not, for a file that is neither text nor
// in a format that Read knows.
var ErrBinary = errors.New("not text, and not in a format that ibid reads")

// Options adjusts how Read turns a file into text. The zero value is ready to use.
type Options struct {
	// Encoding names the encoding of text that is not UTF-8 and has no byte
	// order mark, by any label of the WHATWG Encoding Standard.
	Encoding string
	// PDFEngine names the library that reads PDF pages: "pdfium", the default, or "light".
	PDFEngine string
	// CacheDir is a folder in which the PDF engine may keep compiled code.
	CacheDir string
}

// Read finds the text and structure of a file. The name, a slash path such as
// "docs/a/b.md", selects the format and supplies the title and date of a file
// that states none. Errors give the cause but not the name. Read is safe for
// concurrent use.
func Read(ctx context.Context, name string, data []byte, options Options) (*Document, error) {
	if err := cmp.Or(ctx.Err(), checkSize(data)); err != nil {
		return nil, err
	}
	if e, err := extract(ctx, name, data, options); err != nil {
		return nil, err
	} else if e != nil {
		return e.document(name)
	}
	doc, err := readOwnText(name, data, options)
	if err == nil {
		markApparatus(name, doc)
	}
	return doc, err
}

func checkSize(data []byte) error {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	if len(data) > MaxFileSize {
		return fmt.Errorf("the file is larger than the limit of %d MB; split it into smaller files", MaxFileSize>>20)
	}
	return nil
}

// readOwnText reads the files that need no extraction: plain text, markdown and code.
func readOwnText(name string, data []byte, options Options) (*Document, error) {
	text, err := decode(data, options.Encoding)
	if errors.Is(err, ErrBinary) && (isMarkdown(name) || strings.EqualFold(path.Ext(name), ".txt")) {
		return nil, errors.New("the file holds NUL bytes, which text does not; if it is UTF-16, pass --encoding utf-16le or utf-16be")
	}
	if err != nil {
		return nil, err
	}
	if err := checkLines(text); err != nil {
		return nil, err
	}
	if trimmed(text, Span{0, len(text)}).empty() {
		return nil, errors.New("the file has no text, only white space")
	}
	switch {
	case isMarkdown(name):
		return readMarkdown(name, text)
	case rst.Is(name):
		return readRST(name, text), nil
	case code.Is(name, text):
		return readCode(name, text), nil
	}
	return readPlain(name, text), nil
}

func checkLines(text string) error {
	if max(strings.Count(text, "\n"), strings.Count(text, "\r")) > maxLines {
		return fmt.Errorf("the file has more lines than the limit of %d; split it into smaller files", maxLines)
	}
	return nil
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"}, strings.ToLower(path.Ext(name)))
}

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

const licenceNames = `(mit|apache|[al]?gpl|bsd|mpl|epl|isc|zlib|boost|cc0|cc-by|lesser|lib|third[-_]?party)[-_.v\d]*`

var (
	// licenceFile is the file in which a project keeps its licence, as LICENSE-MIT or
	// COPYING.md. A "licence-agreement.md" is a document like any other.
	licenceFile = regexp.MustCompile(`(?i)^(` + licenceNames + `)?((un)?licen[cs]e|copying)([-_.]` + licenceNames + `)?(\.(txt|md|rst))?$`)
	// A folder named "tests" may hold a laboratory's results, so its path must also say "fixture", "golden" or the like.
	fixturePath = regexp.MustCompile(`(?i)/(testdata|test_data|__fixtures__|__snapshots__)/|\.(golden|snap)$` +
		`|/(tests?|__tests__|spec)/(.*[/_.-])?(fixtures?|golden|goldens|snapshots?|expected)[/_.-]`)
	formPath = regexp.MustCompile(`(?i)(^|/)(issue|pull_request|merge_request)_templates?(/|\.md$)`)
)

// isFixture recognises the input or the expected output of a test, which asserts nothing.
// The first folder does not count: whoever ingests it wants what it holds.
func isFixture(name string) bool {
	_, inside, ok := strings.Cut(name, "/")
	return ok && fixturePath.MatchString("/"+inside)
}

// markApparatus sets Section.Apparatus throughout a licence, a test's data or an issue template.
func markApparatus(name string, doc *Document) {
	if doc.Code == nil && (licenceFile.MatchString(path.Base(name)) || isFixture(name) || formPath.MatchString(name)) {
		for i := range doc.Sections {
			doc.Sections[i].Apparatus = true
		}
	}
}
