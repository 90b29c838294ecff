// Package transcript turns WebVTT and SubRip captions into running text. It touches only the text
// that it is given, and from ibid imports flow and lazy.
package transcript

import (
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/chunk/internal/extract/flow"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

const (
	sectionLength = time.Minute
	pause         = 2 * time.Second // a silence that ends a paragraph
	maxParagraph  = 600             // bytes; past it a paragraph ends at the next stop, or at twice that without one
)

const timestamp = `(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,]\d+)?`

var (
	cueTiming    = lazy.Regexp(`^` + timestamp + `\s*-->\s*` + timestamp)
	cueTag       = lazy.Regexp(`(?i)<rt>[^<]*|</?(?:[cibuv]|lang|ruby|rt|font|span)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}`)
	voiceTag     = lazy.Regexp(`<v(?:\.[^ <>]*)? ([^<>]{1,80})>`)
	speakerLabel = lazy.Regexp(`^(?:(\p{Lu}[\pL.'’-]{0,24}(?: [\p{Lu}\d(][\pL\d.'’()-]{0,24}){0,3}): |(\p{Han}{2,4})：)`)
)

// An utterance is one line of a cue.
type utterance struct {
	start, end time.Duration
	speaker    string // empty when the line names none
	turn       bool   // a dash or chevrons mark a new, unnamed speaker
	text       string
}

// Read joins the cues into paragraphs, each behind its time and opening with
// its speaker. About every minute a section starts, titled with its time.
func Read(source string) (*flow.Text, error) {
	lines := utterances(source)
	if len(lines) == 0 {
		return nil, errors.New("no captions found: expected times such as 00:00:01,000 --> 00:00:04,000 above each; name the file .txt to add it as text")
	}
	var out flow.Builder
	var text strings.Builder
	var speaker string
	start, section := lines[0].start, -sectionLength
	flush := func() {
		if (start - section).Abs() >= sectionLength {
			section = start
			out.Open(1, clock(start), false)
		}
		out.Item(flow.Paragraph, "["+clock(start)+"] ", text.String())
		text.Reset()
	}
	for i, u := range lines {
		if i > 0 {
			last := lines[i-1]
			changed := u.turn || u.speaker != "" && u.speaker != speaker
			// A named speaker is named again at each cue that starts a sentence, so that quotes carry the name.
			rests := speaker != "" || u.start-last.end >= pause || text.Len() > maxParagraph
			if changed || rests && flow.EndsSentence(last.text) && u.start != last.start || text.Len() > 2*maxParagraph {
				flush()
				start = u.start
			}
		}
		if u.turn || u.speaker != "" {
			speaker = u.speaker
		}
		if text.Len() == 0 && speaker != "" {
			text.WriteString(speaker + ":")
		}
		text.WriteString(flow.Joint(text.String(), u.text) + u.text)
	}
	flush()
	return out.Text(), nil
}

func utterances(source string) (found []utterance) {
	lines := strings.Split(strings.TrimPrefix(source, "\uFEFF"), "\n")
	rolling := strings.Contains(source, "><c>") // automatic captions show each line again above the next
	var cue utterance
	inCue, named := false, false
	for i, raw := range lines {
		line := strings.TrimSpace(raw)
		if m := cueTiming().FindStringSubmatch(line); m != nil {
			cue, inCue, named = utterance{start: duration(m[1:4]), end: duration(m[4:7])}, true, false
			continue
		}
		if line == "" {
			continue
		}
		afterBlank := i > 0 && strings.TrimSpace(lines[i-1]) == ""
		if word, _, _ := strings.Cut(line, " "); afterBlank && (word == "NOTE" || word == "STYLE" || word == "REGION") {
			inCue = false
		}
		_, err := strconv.Atoi(line)
		isID := i+1 < len(lines) && (afterBlank || err == nil) && cueTiming().MatchString(strings.TrimSpace(lines[i+1]))
		if !inCue || isID {
			continue
		}
		u := readLine(cue, line, named)
		named = named || voiceTag().MatchString(line)
		if cue.speaker = ""; u.text == "" {
			cue.speaker = u.speaker // a name on a line of its own
		} else if n := len(found); !rolling || n == 0 || found[n-1].text != u.text {
			found = append(found, u)
		}
	}
	return found
}

// readLine takes the markup off a line. In a cue that has named its speaker, a colon is only a colon.
func readLine(u utterance, line string, named bool) utterance {
	u.text = flow.Line(html.UnescapeString(cueTag().ReplaceAllString(line, "")))
	for _, mark := range []string{">> ", "- "} {
		if rest, ok := strings.CutPrefix(u.text, mark); ok {
			u.text, u.turn = rest, true
		}
	}
	if m := voiceTag().FindStringSubmatch(line); m != nil {
		u.speaker = flow.Line(html.UnescapeString(m[1]))
	} else if m := speakerLabel().FindStringSubmatch(u.text); m != nil && !named {
		u.speaker, u.text = m[1]+m[2], strings.TrimSpace(u.text[len(m[0]):])
	}
	return u
}

func duration(parts []string) (d time.Duration) {
	for _, part := range parts {
		n, _ := strconv.Atoi(part) // the hours may be absent
		d = d*60 + time.Duration(n)*time.Second
	}
	return d
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%02d:%02d:%02d", int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60)
}
