package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

// cue is a word about credentials. Where no statement ties a value to it, a run of characters nearby
// is a secret if it looks enough like one: the vaguer the cue, the more it must.
type cue struct {
	start, end int
	topic      topic
}

type topic = int

const (
	ofPassword topic = iota // password, creds
	ofAccess                // login, wifi, secret
	ofKey                   // key, token
	ofAccount               // user, admin
	topics
)

// cueWords are the cues that classify does not know as names, or would give a weaker topic.
var cueWords = [topics][]string{
	ofPassword: {"creds", "credential", "credentials"},
	ofAccess: {"login", "logins", "logon", "log in", "log on", "log into", "logged in", "sign in", "sign-in", "signin", "auth", "authenticate", "wifi", "wi-fi", "wlan", "ssid",
		"locked", "unlock", "decrypt", "encrypt", "encrypted", "protected with", "protected by", "jwt", "hmac", "totp", "2fa", "mfa", "登录", "登陆", "ログイン"},
	ofKey:     {"令牌", "秘钥", "私钥"},
	ofAccount: {"-u ", "user", "username", "admin", "administrator", "root", "account", "email", "gmail", "sudo", "ssh", "sftp", "ftp", "vpn", "账号", "帐号", "用户名"},
}

var (
	// introducers show that the run after them is the name of something.
	introducers = set(`the a an my our your their this that for on from at in into by of as via than and or see like called named
		user username login account admin host hostname server node database db ssid network wifi fi wlan ticket issue order invoice room model
		commit revision build release branch request session trace serial`)
	// offers show that it is what the reader is to type.
	offers = set(`with use using try enter type is now`)
	// publicWords show that it identifies something and does not open it.
	publicWords = set(`id ids fingerprint thumbprint hash digest checksum commit public rsa ecdsa`)
)

// How far from a cue its secret may start.
const nearBefore, nearAfter = 60, 120

// readCue notes a cue word that stands alone, or as one part of a name.
func (s *scan) readCue(c cue) {
	opens := !isAlnum(s.at(c.start-1)) || isLower(s.at(c.start-1)) && isUpper(s.at(c.start))
	closes := !isLetter(s.at(c.end)) || !isLetter(s.at(c.end-1)) || isLower(s.at(c.end-1)) && isUpper(s.at(c.end))
	if opens && closes || s.at(c.start) >= utf8.RuneSelf {
		s.cues = append(s.cues, c)
	}
}

// asCue returns what a name says of the runs around it.
func (m mention) asCue() cue {
	c := cue{m.start, m.end, ofKey}
	switch {
	case m.rule == rulePassword && m.proof == anyValue:
		c.topic = ofPassword
	case m.rule == rulePassword, m.rule == ruleSecret, m.proof == anyValue:
		c.topic = ofAccess
	}
	return c
}

// readCues adds the secrets near the cues. What the names led to must be masked by now.
func (s *scan) readCues() {
	if s.translations {
		return
	}
	listRead := 0
	for _, c := range s.cues {
		if c.start >= listRead {
			listRead = s.readUnder(c)
		}
		lineEnd := c.end + len(s.lineAfter(c.end, nearAfter))
		end := min(len(s.text), c.end+nearAfter)
		if s.format == code || s.format == table {
			end = lineEnd
		} else if c.topic != ofPassword {
			end = min(end, lineEnd+2+len(s.lineAfter(s.skip(lineEnd, "\r\n"), nearAfter)))
		}
		s.readNear(c, c.start-len(s.lineBefore(c.start, nearBefore)), lineEnd, end)
	}
}

// readNear weighs the runs that start between start and end. The cue's line ends at lineEnd.
func (s *scan) readNear(c cue, start, lineEnd, end int) {
	answered := false // the cue has had its value, and from then on counts only as ofAccount
	for at := start; at < end; at++ {
		from := at
		if at = s.runAt(from); at-from < 4 || from == start && from > 0 && s.runAt(from-1) >= from {
			continue
		}
		if strings.Contains(s.text[from:at], "xxxx") {
			answered = answered || at > c.end
			continue
		}
		if at-from < shortestRun || !strings.ContainsAny(s.text[from:at], numerals+marks) {
			continue
		}
		n := s.neighbourAt(from, at)
		if n.start < c.end && n.end > c.start && (n.shape != odd || c.topic == ofKey) || n.shape == plain {
			continue
		}
		weighed := c
		if answered {
			weighed.topic = ofAccount
		}
		if s.isSecretOf(weighed, n, lineEnd) {
			s.add(n.start, n.end, [topics]string{rulePassword, ruleSecret, ruleKey, rulePassword}[c.topic])
			answered = answered || at > c.end
		}
	}
}

// readUnder adds the values that end the lines under a heading such as "Passwords", and returns where those end.
func (s *scan) readUnder(c cue) (end int) {
	rest := s.lineAfter(c.end, 8)
	if s.format != prose || c.topic > ofAccess || lower[s.at(c.end-1)] != 's' || strings.Trim(rest, ":* ") != "" || len(s.lineBefore(c.start, 40)) > 30 {
		return 0
	}
	for end = s.skip(c.end+len(rest), "\r\n=-"); ; {
		line := s.lineAfter(end, longestRow)
		item := strings.TrimRight(line, " `*")
		if item == "" || item[0] == '#' {
			return end
		}
		from := strings.LastIndexAny(item, " \t`") + 1
		n, lead := s.neighbourAt(end+from, end+len(item)), strings.TrimRight(item[:from], " \t`")
		names := words(strings.ToLower(lead))
		isValue := chars.HasSuffix(lead, ":", " -", "–", "—") && len(names) > 0 && !introducers[names[len(names)-1]] && !aspects[names[len(names)-1]]
		if (n.shape == odd || (n.paired || isValue) && n.shape != plain && n.shape != hexDigits) && s.runAt(n.start) >= n.end {
			s.add(n.start, n.end, rulePassword)
		}
		end = s.nextLine(end + len(line))
	}
}

// runAt returns the end of the run at i: what could be one value, with the punctuation around it.
func (s *scan) runAt(i int) int {
	for limit := min(len(s.text), i+1024); i < limit; {
		r, size := rune(s.text[i]), 1
		if r >= utf8.RuneSelf {
			if r, size = utf8.DecodeRuneInString(s.text[i:]); !unicode.Is(unicode.Latin, r) {
				break
			}
		} else if r <= ' ' || isQuote(byte(r)) || r == '<' || r == '>' || r == '|' || r == '\\' {
			break
		}
		i += size
	}
	return i
}

// neighbour is a run near a cue.
type neighbour struct {
	start, end int
	shape      shape
	paired     bool // it follows an account's name, as in ann:value or ann / value
}

func (s *scan) neighbourAt(start, end int) neighbour {
	run := strings.TrimLeft(s.text[start:end], "([{:,")
	start = end - len(run)
	if run = strings.TrimRight(run, ".,;:)]}?"); strings.HasPrefix(run, "*") {
		start += len(run) - len(strings.TrimLeft(run, "*"))
		run = strings.Trim(run, "*")
	}
	n := neighbour{start: start, end: start + len(run), shape: s.shapeOf(run), paired: chars.HasSuffix(strings.TrimRight(s.lineBefore(start, 8), "`*'\""), " / ")}
	if cut := strings.IndexAny(run, ":/"); n.shape == plain && cut > 0 && isIdentifier(strings.Replace(run[:cut], "@", "", 1)) && !isDigits(run[:cut]) {
		head := strings.ToLower(run[:cut])
		isField := aspects[head] || introducers[head] && head != "admin"
		if tail := s.shapeOf(run[cut+1:]); tail == odd || run[cut] == ':' && tail < odd && !isField {
			n.start, n.shape, n.paired = start+cut+1, tail, true
		}
	}
	return n
}

// shapeOf remembers the last shapes, as a run is weighed for each cue near it and logs repeat themselves.
func (s *scan) shapeOf(run string) shape {
	known, ok := s.shapes[run]
	if !ok {
		if s.shapes == nil || len(s.shapes) > 4096 {
			s.shapes = map[string]shape{}
		}
		known = shapeOf(run)
		s.shapes[run] = known
	}
	return known
}

// isSecretOf reports whether a run is odd enough for where it stands.
func (s *scan) isSecretOf(c cue, n neighbour, lineEnd int) bool {
	before, after := s.lineBefore(n.start, 200), s.lineAfter(n.end, 80)
	opener := s.at(n.start - 1)
	quoted := isQuote(opener) && s.at(n.end) == opener
	switch {
	case s.format == code && !(quoted || c.topic == ofPassword && isQuoted(before)), opener == '\\' || opener == '<' || opener == '[',
		s.at(n.end) == '(', quoted && s.at(n.end+1) == ':':
		return false
	case n.shape == odd:
		return true
	case s.format == table || strings.HasPrefix(after, ":") || strings.HasPrefix(strings.TrimSpace(after), "=") || s.isDigest(n.start):
		return false
	case n.start < c.start: // "hunter22 is the password"
		return c.topic == ofPassword && strings.HasPrefix(strings.TrimLeft(after, "`*'\""), " is the ") && !endsStatement(s.text[n.end:c.start])
	}
	between := words(strings.ToLower(s.text[c.end:n.start]))
	last := strings.ToLower(s.text[c.start:c.end])
	if len(between) > 0 {
		last = between[len(between)-1]
	}
	field := strings.TrimRight(before, " \t`*'\"")
	isOtherField := len(between) > 0 && (strings.HasSuffix(field, "=") || strings.HasSuffix(field, ":") && (s.format != prose || opener == '"'))
	isIntroduced := !chars.HasSuffix(field, ",", "(") && (introducers[strings.TrimPrefix(last, "wi-")] || aspects[last] && !offers[last])
	switch {
	case !n.paired && (isOtherField || isIntroduced),
		len(between) > 0 && aspects[strings.TrimSuffix(between[0], "s")], // password policy
		s.format != code && slices.ContainsFunc(between, func(word string) bool { return publicWords[word] }):
		return false
	case n.start > lineEnd:
		return s.isAnswer(c, n, lineEnd)
	case endsStatement(s.text[c.end:n.start]):
		return false
	case c.topic == ofAccount:
		return n.paired && n.shape == chosen && len(between) <= 1 || chars.HasSuffix(field, " -p", " -P", " -w")
	}
	offered := n.paired || len(between) == 0 || offers[last] || strings.HasSuffix(field, ":") && s.format == prose &&
		(len(between) == 1 || between[0] == "for" || between[0] == "to" || n.shape >= generated)
	switch n.shape {
	case hexDigits:
		return s.format != code && (len(between) <= 1 || offered && len(between) <= 6)
	case generated:
		return c.topic == ofPassword || c.topic == ofAccess && (offered || quoted) || s.format != code && len(between) <= 6
	case chosen:
		return c.topic == ofPassword || c.topic == ofAccess && (offered || quoted || s.format == settings)
	}
	if s.format == code {
		return c.topic == ofPassword && quoted && isDigits(s.text[n.end-2:n.end])
	}
	return c.topic == ofPassword || c.topic == ofAccess && n.paired && len(between) <= 6
}

// isAnswer reports whether a run on the line after a cue's is a reply in a chat, or a value under its caption.
func (s *scan) isAnswer(c cue, n neighbour, lineEnd int) bool {
	rest, lead := s.text[c.end:lineEnd], strings.Trim(s.text[lineEnd:n.start], " \t\r\n`")
	last := !strings.ContainsFunc(s.lineAfter(n.end, 80), isWordRune)
	switch {
	case strings.Contains(lead, "\n") || endsStatement(rest+" "):
		return false
	case c.topic == ofPassword && strings.ContainsAny(rest, "?？"):
		return true
	case c.topic == ofPassword:
		inChat := strings.ContainsAny(s.lineBefore(c.start, nearBefore), ":>")
		return last && (!strings.ContainsFunc(lead, unicode.IsLetter) || (n.shape == chosen || inChat) && chars.HasSuffix(lead, ":", ">") && !strings.Contains(rest, ":"))
	}
	return last && lead == "" && n.shape >= generated && c.topic != ofAccount && chars.HasSuffix(strings.TrimRight(rest, " *"), ":", "：")
}

func endsStatement(text string) bool {
	return strings.Contains(text, ". ") || strings.Contains(text, "。")
}
