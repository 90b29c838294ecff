package chunk

import (
	"path"
	"regexp"
)

var isoDay = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// findDate returns the first unambiguous date in s, or "".
func findDate(s string) string { return isoDay.FindString(s) }

func dateFromName(name string) string { return findDate(path.Base(name)) }
