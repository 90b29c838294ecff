package chunk

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var blockTags = lex.Set(`p div li ul ol dl dt dd table thead tbody tfoot caption details summary blockquote
	section article aside header footer nav figure figcaption center hr h1 h2 h3 h4 h5 h6`)

var struckTags = lex.Set("del s strike")

func isKnownTag(raw string) bool {
	return strings.HasPrefix(raw, "<!--") || atom.Lookup([]byte(leadingWord(strings.TrimLeft(raw, "</")))) != 0
}

// htmlBlock adds the text inside raw HTML in a markdown file. Each paragraph
// runs from its first word to its last; inline tags between them stay.
func (m *markdownReader) htmlBlock(span Span) {
	var words, header Span
	inRow, headerCells, dataCells, headingLevel, headingAt := false, false, false, 0, 0
	add := m.prose
	flush := func() {
		switch words = trimmed(m.text, words); {
		case words.empty():
		case headingLevel > 0:
			m.openHeading(headingAt, headingLevel, words)
		case inRow:
			m.content(words, func(s Span) { m.row(s, header) })
			if headerCells && !dataCells {
				header = words
			}
		default:
			m.endParagraph()
			m.content(words, add)
		}
		words, add = Span{}, m.prose
		inRow, headerCells, dataCells, headingLevel = false, false, false, 0
	}
	z := html.NewTokenizer(strings.NewReader(span.of(m.text)))
	for at := span.Start; at < span.End; {
		kind := z.Next()
		token := Span{at, at + len(z.Raw())}
		at = token.End
		switch kind {
		case html.ErrorToken: // a tag that never closes
			flush()
			m.content(Span{token.Start, span.End}, m.verbatim)
			at = span.End
		case html.CommentToken, html.DoctypeToken:
			flush()
			if comment := token.of(m.text); hasDigit(comment) || strings.Count(oneLine(comment), " ") > 5 {
				m.content(token, m.verbatim)
			}
		case html.TextToken:
			if text := trimmed(m.text, token); !text.empty() {
				if words.empty() {
					words.Start = text.Start
				}
				words.End = text.End
			}
		default:
			name, _ := z.TagName()
			opens := kind == html.StartTagToken
			switch tag := string(name); {
			case struckTags.Has(tag): // a quote cannot leave the text out, so it shows the marks
				if words.empty() {
					words.Start = token.Start
				}
				words.End = token.End
			case tag == "tr":
				flush()
				inRow = opens
			case tag == "th" || tag == "td":
				headerCells, dataCells = headerCells || tag == "th", dataCells || tag == "td"
			case tag == "pre" || tag == "script" || tag == "style":
				if flush(); opens {
					add = m.verbatim
				}
			case blockTags.Has(tag) && (!inRow || tag == "table"):
				if flush(); tag == "table" {
					header = Span{}
				}
				if opens && len(tag) == 2 && tag[0] == 'h' && tag != "hr" {
					headingLevel, headingAt = int(tag[1]-'0'), token.Start
				}
			}
		}
	}
	flush()
	m.endParagraph()
}
