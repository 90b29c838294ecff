package article

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// InferredLabel is cited as [^inferred] to mark a sentence as an inference.
const InferredLabel = "inferred"

func isInferredLabel(label string) bool { return label == InferredLabel || label == "inference" }

// Private characters carry citations through the markdown parser, which would take them for links.
const citeOpens, citeCloses = '\uE000', '\uE001'

var (
	citation   = lazy.Regexp(`(^|[^\\])[ \t]*((?:\[\^[^\[\]\n]+\][ ,]*)*\[\^[^\[\]\n]+\])`)
	oneCite    = lazy.Regexp(`\[\^([^\]]+)\]`)
	wikiLink   = lazy.Regexp("`[^`\n]*`|\\[\\[([^\\[\\]|\n]+?)(?:\\\\?\\|([^\\[\\]\n]+))?\\]\\]")
	expression = lazy.Regexp(`\{=([^{}\n]+)\}`)
)

// protect rewrites what markdown lacks: citations, [[links]] and the asterisks of {= expressions}.
func protect(markdown string) string {
	markdown = strings.NewReplacer(string(citeOpens), "", string(citeCloses), "").Replace(markdown)
	markdown = citation().ReplaceAllStringFunc(markdown, func(found string) string {
		out, _, _ := strings.Cut(found, "[^")
		for _, cite := range submatches(oneCite(), found) {
			labels := []string{cite[1]}
			if !strings.Contains(cite[1], "@") { // a path may have commas
				labels = strings.Split(cite[1], ",")
			}
			for _, label := range labels {
				out += string(citeOpens) + strings.Trim(label, " ^") + string(citeCloses)
			}
		}
		return out
	})
	markdown = wikiLink().ReplaceAllStringFunc(markdown, func(found string) string {
		link := wikiLink().FindStringSubmatch(found)
		if link[1] == "" {
			return found
		} else if link[2] == "" {
			link[2] = link[1]
		}
		return "[" + link[2] + "](<" + wikiScheme + strings.Trim(link[1], "`") + ">)"
	})
	return expression().ReplaceAllStringFunc(markdown, func(found string) string { return strings.ReplaceAll(found, "*", "×") })
}

const wikiScheme = "wiki:"

// line is the words of a paragraph, an item or a cell, with what was written among them.
type line struct {
	text  string
	cites []cite
	marks []placedMark

	label *strings.Builder // of the citation that is being read
}

type cite struct {
	at    int
	label string
}

type placedMark struct {
	start, end int
	kind       journal.MarkKind
	target     string
}

func (p *parser) inline(node ast.Node) *line {
	l := new(line)
	l.read(node, p.source)
	l.text = strings.TrimRight(l.text, " ")
	return l
}

// write adds text with its white space made single, and takes the citations out of it.
func (l *line) write(text string) {
	out := []byte(l.text)
	for _, r := range text {
		switch {
		case r == citeOpens:
			l.label = new(strings.Builder)
			if n := len(out); n > 0 && out[n-1] == ' ' {
				out = out[:n-1]
			}
		case r == citeCloses && l.label != nil:
			l.cites, l.label = append(l.cites, cite{len(out), l.label.String()}), nil
		case l.label != nil:
			l.label.WriteRune(r)
		case !unicode.IsSpace(r):
			out = utf8.AppendRune(out, r)
		case len(out) > 0 && out[len(out)-1] != ' ':
			out = append(out, ' ')
		}
	}
	l.text = string(out)
}

func (l *line) read(node ast.Node, source []byte) {
	start, mark := len(l.text), placedMark{}
	switch node := node.(type) {
	case *ast.Text:
		value := node.Value(source)
		if !node.IsRaw() {
			value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
		}
		if l.write(string(value)); node.SoftLineBreak() || node.HardLineBreak() {
			l.write(" ")
		}
	case *ast.AutoLink:
		l.write(string(node.URL(source)))
	case *ast.RawHTML:
		l.write(string(node.Segments.Value(source)))
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		l.write(string(node.Lines().Value(source)))
	case *ast.CodeSpan:
		mark.kind = journal.Code
	case *ast.Emphasis:
		if mark.kind = journal.Emphasis; node.Level > 1 {
			mark.kind = journal.Strong
		}
	case *ast.Link:
		mark.kind, mark.target = journal.Link, string(node.Destination)
	case *ast.Image:
		defer l.write(" (![](" + string(node.Destination) + "))") // which the gate refuses as markup
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		l.read(child, source)
	}
	if name, ok := strings.CutPrefix(mark.target, wikiScheme); ok {
		mark.target = name
	} else if strings.Contains(mark.target, ":") || strings.HasPrefix(mark.target, "//") { // an address stands only if the source has it
		l.write(" (" + mark.target + ")")
		return
	}
	if mark.start, mark.end = start, len(l.text); mark.kind != "" && mark.end > mark.start {
		l.marks = append(l.marks, mark)
	}
	if node.Type() == ast.TypeBlock {
		l.write(" ")
	}
}

func (l *line) labels() (labels []string) {
	for _, c := range l.cites {
		labels = append(labels, c.label)
	}
	return labels
}

// onlyLink returns the target of a line that is one link and nothing else, or "".
func (l *line) onlyLink() string {
	for _, m := range l.marks {
		if m.kind == journal.Link && m.start == 0 && m.end >= len(l.text) && len(l.cites) == 0 {
			return m.target
		}
	}
	return ""
}

// bounds returns where each sentence ends. A citation after a full stop always ends one.
func (l *line) bounds() (ends []int) {
	from := 0
	for _, c := range append(slices.Clone(l.cites), cite{at: len(l.text)}) {
		to := min(c.at, len(l.text))
		if to <= from || to < len(l.text) && !stopped(l.text[from:to]) {
			continue
		}
		sentences := gate.Sentences(l.text[from:to])
		for _, sentence := range sentences[:len(sentences)-1] {
			if at := strings.Index(l.text[from:to], sentence); at >= 0 && sentence != "" {
				from += at + len(sentence)
				ends = append(ends, from)
			}
		}
		ends, from = append(ends, to), to
	}
	return ends
}

// sentences cuts the line up. A sentence that cites nothing takes the citations of the next one that does,
// as writers often cite once for two.
func (l *line) sentences() (sentences []*Sentence) {
	start := 0
	for _, end := range l.bounds() {
		s := &Sentence{Wording: strings.TrimSpace(l.text[start:end])}
		for _, c := range l.cites {
			if (c.at > start || start == 0) && (c.at <= end || end == len(l.text)) {
				s.Labels = append(s.Labels, c.label)
			}
		}
		for _, m := range l.marks {
			if m.start >= start && m.start < end {
				words := strings.TrimSpace(l.text[m.start:min(m.end, end)])
				s.Marks = append(s.Marks, journal.Mark{Kind: m.kind, Text: words, Skip: strings.Count(l.text[start:m.start], words), Target: m.target})
			}
		}
		if start = end; s.Wording != "" {
			sentences = append(sentences, s)
		}
	}
	for i := len(sentences) - 2; i >= 0; i-- {
		if s := sentences[i]; len(s.Labels) == 0 {
			s.Labels, s.borrowed = slices.DeleteFunc(slices.Clone(sentences[i+1].Labels), isInferredLabel), true
		}
	}
	return sentences
}
