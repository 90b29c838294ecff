package retrieve

import "strings"

// Respell returns the commonest indexed term that is one slip of the keyboard
// from term, or term itself if it is indexed, short, or not plain letters.
// The first letter is taken to be right.
func (x *Index) Respell(term string) string {
	const letters, shortest, longest = "abcdefghijklmnopqrstuvwxyz", 5, 20
	const shortestChanged = 7 // in a shorter stem, another letter often makes another word: "summar" and "summer"
	if len(term) < shortest || len(term) > longest || strings.Trim(term, letters) != "" || x.term(term).Chunks > 0 {
		return term
	}
	best, most := term, 0
	try := func(variant string) {
		if n := len(x.words.Lookup(variant)); n > most && len(variant) >= shortest {
			best, most = variant, n
		}
	}
	for i := 1; i <= len(term); i++ {
		head, tail := term[:i], term[i:]
		for _, letter := range strings.Split(letters, "") {
			if try(head + letter + tail); tail != "" && len(term) >= shortestChanged {
				try(head + letter + tail[1:])
			}
		}
		if tail != "" {
			try(head + tail[1:])
		}
		if len(tail) > 1 {
			try(head + tail[1:2] + tail[:1] + tail[2:])
		}
	}
	return best
}
