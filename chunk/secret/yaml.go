package secret

import (
	"cmp"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

var (
	blockMark  = lazy.Regexp(`^[|>][-+]?\s*$`)
	secretKind = lazy.Regexp(`^kind: *["']?Secret["']?\s*(?:#|$)`)
	dataField  = lazy.Regexp(`^\s*(?:data|stringData):\s*$`)
	dataEntry  = lazy.Regexp(`^\s*["']?([\w.-]+)["']?: +["']?(.*?)["']?\s*(?: #.*)?$`)
)

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// eachIndented calls do for the lines after the one that holds at, while they
// are blank or indented deeper than depth. It returns where they end.
func (s *scan) eachIndented(at, depth int, do func(start int, line string)) int {
	for at = s.nextLine(at + len(s.lineAfter(at, longestValue))); at < len(s.text); {
		line := s.lineAfter(at, longestValue)
		if strings.TrimSpace(line) != "" {
			if indentOf(line) <= depth {
				break
			}
			do(at, line)
		}
		at = s.nextLine(at + len(line))
	}
	return at
}

// readBlock adds a value that YAML writes on the lines below its name, if a block opens at start.
func (s *scan) readBlock(m mention, start int) bool {
	if !blockMark().MatchString(s.lineAfter(start, 80)) {
		return false
	}
	if start >= s.blockRead {
		s.blockRead = s.eachIndented(start, len(m.before), func(at int, line string) {
			if value := strings.TrimSpace(line); !strings.HasPrefix(value, "-----") && m.admits(value) {
				s.add(at+indentOf(line), at+indentOf(line)+len(value), m.rule)
			}
		})
	}
	return true
}

// readManifest adds the data of a Kubernetes Secret, whatever its entries are called.
func (s *scan) readManifest(at int) {
	const rule, reach = "kubernetes-secret", 64 << 10
	before := s.lineBefore(at, 80)
	if at < s.manifestRead || strings.Trim(before, " -") != "" || !secretKind().MatchString(s.lineAfter(at, 80)) {
		return
	}
	// The manifest is the run of lines around that are indented at least as deep.
	depth, start := len(before), at-len(before)
	inside := func(line string) bool {
		return strings.TrimSpace(line) == "" || indentOf(line) >= depth && !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "```")
	}
	for !strings.Contains(before, "-") && start > max(s.manifestRead, at-reach) {
		floor := max(s.manifestRead, at-reach)
		above := floor + strings.LastIndexByte(s.text[floor:start-1], '\n') + 1
		if !inside(s.text[above:start]) {
			break
		}
		start = above
	}
	for start < len(s.text) {
		line := s.lineAfter(start, longestValue)
		if start > at && !inside(line) {
			break
		}
		if indentOf(line) != depth || !dataField().MatchString(line) {
			start = s.nextLine(start + len(line))
			continue
		}
		encoded, entryDepth := !strings.Contains(line, "string"), 0
		start = s.eachIndented(start, depth, func(at int, line string) {
			entryDepth = cmp.Or(entryDepth, indentOf(line))
			from, to := indentOf(line), len(strings.TrimRight(line, " "))
			if entry := dataEntry().FindStringSubmatchIndex(line); entry != nil && from == entryDepth {
				from, to = entry[4], entry[5]
			} else if !encoded { // a file, which is read like any text
				return
			}
			if value := line[from:to]; isLiteral(value) && !strings.Contains(value, " ") && (encoded || isMixed(value)) {
				s.add(at+from, at+to, rule)
			}
		})
	}
	s.manifestRead = start
}
