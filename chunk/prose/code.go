package prose

import (
	"math"
	"strings"
)

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Code lines up a quote of code. Its first line was cut after the indent, so the others lose as much:
// what they have in common, less one level if they lie inside what the first line opens.
func Code(quote string) string {
	lines := strings.Split(Lines(quote), "\n")
	common, second := math.MaxInt, ""
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if common = min(common, indentOf(line)); second == "" {
			second = line
		}
	}
	if second == "" {
		return strings.Join(lines, "\n")
	}
	if first := strings.TrimSpace(lines[0]); indentOf(second) == common && strings.ContainsAny(first[max(0, len(first)-1):], "{([:") {
		level := 4
		if second[0] == '\t' {
			level = 1
		}
		common = max(0, common-level)
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(common, indentOf(lines[i])):]
	}
	return strings.Join(lines, "\n")
}
