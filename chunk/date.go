package chunk

import (
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// compactDate reads all of "20240315", or of a note's id such as "202403151030".
func compactDate(s string) string {
	if n := len(s); (n == 8 || n == 12 || n == 14) && strings.Trim(s, "0123456789") == "" && (s[:2] == "19" || s[:2] == "20") {
		if day := s[:4] + "-" + s[4:6] + "-" + s[6:8]; date.Valid(day) {
			return day
		}
	}
	return ""
}

// datedKinds are the things that a date in a title or file name dates. In
// "7 July 2005 London bombings" it is the subject instead.
var datedKinds = lex.Set(`meeting minutes notes note report memo letter agenda invoice newsletter update
	standup call journal diary log review amendment statement`, lex.Weekdays)

// gluedDigit is a digit that follows a word as it does in a file's name: "notes-2024", "report2024".
var gluedDigit = regexp.MustCompile(`([A-Za-z])-?(\d)`)

// serialNumber is the "1." of "1.2024-03-15", which would be read as a decimal with the year.
var serialNumber = regexp.MustCompile(`(?:^|\s)\d+\.(\d{4}[-.]\d)`)

// dateFromLabel returns the date that a title or file name reads as.
func dateFromLabel(label string) string {
	if !hasDigit(label) {
		return ""
	}
	spaced := gluedDigit.ReplaceAllString(strings.ReplaceAll(label, "_", "-"), "$1 $2")
	spaced = serialNumber.ReplaceAllString(spaced, " $1")
	m := date.First(spaced)
	rest := spaced[:m.Start] + " " + spaced[m.End:]
	dayInDigits := len(m.Date) == len(time.DateOnly) && strings.Trim(spaced[m.Start:m.End], "0123456789-./") == ""
	if m.Date != "" && (dayInDigits || !hasWord(rest) || datedKinds.OccursIn(rest)) {
		return m.Date
	}
	first, _, _ := strings.Cut(strings.NewReplacer("_", " ", "-", " ").Replace(label), " ")
	last := label[strings.LastIndexAny(label, " _-")+1:]
	if datedKinds.OccursIn(label) && compactDate(last) != "" {
		return compactDate(last)
	}
	return compactDate(first)
}

// dateFromName reads the file's name, and folders laid out as 2024/03/15.md.
func dateFromName(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if found := dateFromLabel(path.Base(stem)); found != "" {
		return found
	}
	if tail := tailOf(stem, 10); strings.Count(tail, "/") == 2 {
		return date.First(tail).Date
	}
	return ""
}
