package pagefile

import "strings"

const conflictOpening = "<<<<<<< "

// Sides returns the two texts that git's conflict markers join, and whether there
// are any. Markers in a code fence in the Notes are a reader's own text.
func Sides(text string) (ours, theirs string, conflicted bool) {
	if !strings.Contains(text, conflictOpening) {
		return text, text, false
	}
	// If git's own markers cut a fence in two, only ignoring fences makes them pair up.
	for _, heedFences := range []bool{true, false} {
		if ours, theirs, conflicted, paired := split(text, heedFences); paired {
			return ours, theirs, conflicted
		}
	}
	return text, text, false
}

func split(text string, heedFences bool) (ours, theirs string, conflicted, paired bool) {
	const both, first, base, second = 0, 1, 2, 3
	var a, b side
	in := both
	for line := range strings.Lines(text) {
		fenced := heedFences && (in <= first && a.fence != "" || in == second && b.fence != "")
		switch {
		case !fenced && in == both && strings.HasPrefix(line, conflictOpening):
			in = first
		case !fenced && in == first && strings.HasPrefix(line, "||||||| "):
			in = base
		case !fenced && (in == first || in == base) && strings.TrimRight(line, "\r\n") == "=======":
			in = second
		case !fenced && in == second && strings.HasPrefix(line, ">>>>>>> "):
			in, conflicted = both, true
		default:
			if in == both || in == first {
				a.add(line)
			}
			if in == both || in == second {
				b.add(line)
			}
		}
	}
	return a.String(), b.String(), conflicted, in == both
}

// side is one of the two texts, as far as it has been read.
type side struct {
	strings.Builder
	inNotes bool
	fence   string // that is open in the Notes
}

func (s *side) add(line string) {
	s.WriteString(line)
	line = strings.TrimSpace(line)
	switch {
	case !s.inNotes:
		s.inNotes = line == notesHeading
	case s.fence != "":
		if strings.HasPrefix(line, s.fence) && strings.Trim(line, s.fence[:1]) == "" {
			s.fence = ""
		}
	case strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
		s.fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	}
}
