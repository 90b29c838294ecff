package secret

import "strings"

// readPrivateKey finds the body of a key in PEM form, however its lines are
// quoted, escaped or indented. A header with no body is only a mention.
func (s *scan) readPrivateKey(at int) {
	const shortestLine, longestGap, longestHeaders = 32, 64, 240
	after := strings.TrimPrefix(s.ahead(at+len("PRIVATE KEY"), 16), " BLOCK")
	if at < s.keyRead || !strings.Contains(s.lineBefore(at, 32), "BEGIN ") || !strings.HasPrefix(strings.TrimPrefix(after, " "), "----") {
		return
	}
	start, end, run := -1, at, 0
	tail, tailEnd := 0, 0 // the runs since the last whole line, and where they end
	for i := at + len("PRIVATE KEY"); i <= len(s.text); i++ {
		if i < len(s.text) && isKeyByte(s.text, i) {
			run++
			continue
		}
		switch {
		case run >= shortestLine && !(start < 0 && s.at(i-run-1) == ','): // that is the vector of an encrypted key
			if end, tail = i, 0; start < 0 {
				start = i - run
			}
		case run > 0:
			tail, tailEnd = tail+1, i
		}
		run = 0
		if strings.HasPrefix(s.text[i:], "--END") || strings.HasPrefix(s.text[i:], "-- END") {
			if 0 < tail && tail <= 2 { // the short last line, and PGP's checksum
				end = tailEnd
			}
			break
		}
		if start >= 0 && i > end+longestGap+shortestLine || i > end+longestHeaders {
			break
		}
	}
	if start >= 0 && !readsAsWords(s.text[start:min(end, start+64)]) {
		s.keyRead = end
		s.add(start, end, rulePrivateKey)
	}
}

// isKeyByte reports whether text[i] is base64, and not an escape or the plus that joins two strings.
func isKeyByte(text string, i int) bool {
	near := func(j int) bool { return j >= 0 && j < len(text) && (isBase64(text[j]) || text[j] == '=') }
	switch text[i] {
	case '+':
		return near(i-1) || near(i+1)
	case 'n', 'r', 't':
		return i == 0 || text[i-1] != '\\'
	}
	return near(i)
}
