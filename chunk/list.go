package chunk

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// governing matches a lead-in that turns its items round or makes conditions of them, whatever case they open in.
var governing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\b(not|never|cannot|prohibited|forbidden|banned|avoid|except|unless|if|exclude[sd]?|exclusions|rejected)|n['’]t)\b(\W+\w+){0,5}\W*$|不得|不应|不應|禁止|严禁|嚴禁`)
})

// attachLeadIns gives the items of a list the sentence that introduces it, where they do not stand without it:
// "keep pets" after "The tenant must not:".
func attachLeadIns(doc *Document, text string) {
	var lead *Sentence
	leadIndent, governs := -1, false // the indent is -1 unless the lead-in is itself an item
	for i := range doc.Sentences {
		s := &doc.Sentences[i]
		if opens := i == 0 || doc.Sentences[i-1].Paragraph != s.Paragraph; opens && lead != nil {
			words, indent := listItem(text, s.Span)
			if indent <= leadIndent || s.Kind != Prose || s.Section != lead.Section {
				lead = nil
			} else if governs || unicode.IsLower(firstRune(words)) {
				s.Header = lead.Span
			}
		}
		ending := strings.TrimRight(s.of(text), "*_")
		if s.Kind == Prose && s.Header.empty() && (strings.HasSuffix(ending, ":") || strings.HasSuffix(ending, "：")) {
			_, leadIndent = listItem(text, s.Span)
			lead, governs = s, governing().MatchString(tailOf(ending, 120))
		}
	}
}

// listItem returns the words of a sentence that opens a list item, and the item's indent, which is -1 if it opens none.
func listItem(text string, sentence Span) (words string, indent int) {
	before := tailOf(text[:sentence.Start], 40)
	line := before[strings.LastIndexByte(before, '\n')+1:] + headOf(sentence.of(text), 40)
	item := strings.TrimLeft(line, " \t>")
	marker := listMarkerLength(item)
	if marker == 0 {
		return "", -1
	}
	return strings.TrimLeft(item[marker:], " \t*_"), len(line) - len(item)
}
