package pagefile

import (
	"regexp"
	"strings"

	"github.com/ibid-wiki/ibid/internal/digest"
)

var sealLine = regexp.MustCompile(`(?m)^ibid: "?([0-9a-f]+)"?\n`)

func sealOf(text string) string { return digest.Hex(sumDigits, strings.Fields(text)...) }

// Seal ends the frontmatter of a file that is wholly ibid's, such as the index, with a checksum.
func Seal(text string) string {
	return strings.Replace(text, "\n---\n", "\nibid: \""+sealOf(text)+"\"\n---\n", 1)
}

// Broken reports whether a person changed a sealed file that is to be replaced by next.
func Broken(text, next string) bool {
	text = plain(text)
	if ours, theirs, conflicted := Sides(text); conflicted {
		return !within(sealLine.ReplaceAllString(ours+theirs, ""), next)
	}
	seal := sealLine.FindStringSubmatch(text)
	return seal == nil || seal[1] != sealOf(strings.Replace(text, seal[0], "", 1))
}
