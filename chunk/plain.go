package chunk

import "strings"

// readPlain reads text that has no markup.
func readPlain(name, text string) *Document {
	s := newStructure(Plain, text)
	start, at := 0, 0
	for line := range strings.Lines(s.text) {
		at += len(line)
		if strings.TrimSpace(line) == "" {
			s.prose(Span{start, at})
			start = at
		}
	}
	s.prose(Span{start, at})
	return s.finish(name)
}
