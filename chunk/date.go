package chunk

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	monthPattern = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
	dayPattern = `(\d\d?)(?:st|nd|rd|th)?`
)

// dateForms are tried on the text that ends with, or starts with, a year. Each
// names its groups in order: year, month, day, or x for a day or a month.
var (
	beforeYear = []dateForm{
		{regexp.MustCompile(`(?i)\b` + dayPattern + `(?:\s+day)?(?:\s+of)?[\s-]+` + monthPattern + `,?[\s-]+$`), "dm"},
		{regexp.MustCompile(`(?i)\b` + monthPattern + `\s+` + dayPattern + `,?\s+$`), "md"},
		{regexp.MustCompile(`\b(\d\d?)[-/.](\d\d?)[-/.]$`), "xx"},
		{regexp.MustCompile(`(?i)\b` + monthPattern + `,?\s+$`), "m"},
	}
	afterYear = []dateForm{
		{regexp.MustCompile(`^[-/._](\d\d?)[-/._](\d\d?)`), "md"},
		{regexp.MustCompile(`^ ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号號]`), "md"},
		{regexp.MustCompile(`^ ?年 ?(\d\d?) ?月`), "m"},
	}
	yearMonth = regexp.MustCompile(`^(?:19|20)\d\d-(?:0[1-9]|1[0-2])$`)
)

type dateForm struct {
	pattern *regexp.Regexp
	groups  string
}

// findDate returns the first date in s as YYYY-MM-DD or YYYY-MM. It returns ""
// if there is none, or if the first could be read two ways, as 01/02/2024 can.
func findDate(s string) string {
	date, _ := locateDate(s)
	return date
}

func locateDate(s string) (date string, where Span) {
	for i := 0; i < len(s); i++ {
		if s[i] < '0' || s[i] > '9' {
			continue
		}
		start := i
		if i = skipRunes(s, i, "0123456789"); i-start != 4 || s[start] != '1' && s[start] != '2' {
			continue
		}
		year, before, after := s[start:i], tailOf(s[:start], 32), headOf(s[i:], 24)
		if !mayBeDate(before, after) {
			continue
		}
		for _, form := range afterYear {
			if m := form.pattern.FindStringSubmatch(after); m != nil && !hasDigit(headOf(after[len(m[0]):], 1)) {
				return form.date(year, m[1:]), Span{start, i + len(m[0])}
			}
		}
		for _, form := range beforeYear {
			if m := form.pattern.FindStringSubmatch(before); m != nil {
				return form.date(year, m[1:]), Span{start - len(m[0]), i}
			}
		}
	}
	return "", Span{}
}

// mayBeDate spares the patterns a year that stands alone.
func mayBeDate(before, after string) bool {
	before = strings.TrimRight(before, ",.-/ \t\r\n")
	word := trailingWord(before)
	return hasDigit(tailOf(before, 3)) || hasDigit(headOf(after, 6)) || len(word) >= 3 && monthNumber(word) > 0
}

func monthNumber(name string) int {
	return 1 + slices.IndexFunc(months, func(month string) bool { return strings.EqualFold(month, name[:3]) })
}

var months = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")

func (f dateForm) date(year string, groups []string) string {
	var n [2]int
	for i, g := range groups {
		var err error
		if n[i], err = strconv.Atoi(g); err != nil {
			n[i] = monthNumber(g)
		}
	}
	month, day := n[0], n[1]
	if f.groups == "dm" || f.groups == "xx" && month > 12 {
		month, day = day, month
	}
	if f.groups == "xx" && day <= 12 && day != month {
		return ""
	}
	date := fmt.Sprintf("%s-%02d-%02d", year, month, day)
	if f.groups == "m" {
		return validDate(date[:7])
	}
	return validDate(date)
}

func validDate(date string) string {
	if _, err := time.Parse(time.DateOnly[:len(date)], date); err != nil {
		return ""
	}
	return date
}

// compactDate reads all of "20240315", a note id such as "202403151030", or "2024-03".
func compactDate(s string) string {
	switch n := len(s); {
	case (n == 8 || n == 12 || n == 14) && strings.Trim(s, "0123456789") == "" && (s[:2] == "19" || s[:2] == "20"):
		return validDate(s[:4] + "-" + s[4:6] + "-" + s[6:8])
	case n == 7 && yearMonth.MatchString(s):
		year, _ := strconv.Atoi(s[2:4])
		if month, _ := strconv.Atoi(s[5:]); month != year+1 { // "2011-12" may be a season
			return s
		}
	}
	return ""
}

// datedKinds are the things that a date in a title or file name dates. In
// "7 July 2005 London bombings" it is the subject instead.
var datedKinds = newWordSet(`meeting minutes notes note report memo letter agenda invoice newsletter update
	standup call journal diary log review amendment statement monday tuesday wednesday thursday friday saturday sunday`)

// dateFromLabel returns the date that a title or file name reads as.
func dateFromLabel(label string) string {
	if !hasDigit(label) {
		return ""
	}
	date, where := locateDate(label)
	rest := label[:where.Start] + " " + label[where.End:]
	if date != "" && (strings.Trim(where.of(label), "0123456789-_./") == "" || !hasWord(rest) || datedKinds.occursIn(rest)) {
		return date
	}
	first, _, _ := strings.Cut(strings.NewReplacer("_", " ", "-", " ").Replace(label), " ")
	last := label[strings.LastIndexAny(label, " _-")+1:]
	if datedKinds.occursIn(label) && compactDate(last) != "" {
		return compactDate(last)
	}
	if len(first) >= 8 {
		return compactDate(first)
	}
	return compactDate(label)
}

// dateFromName reads the file's name, and folders laid out as 2024/03/15.md.
func dateFromName(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if date := dateFromLabel(path.Base(stem)); date != "" {
		return date
	}
	if tail := tailOf(stem, 10); strings.Count(tail, "/") == 2 {
		return findDate(tail)
	}
	return ""
}
