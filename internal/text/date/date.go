// Package date reads calendar dates in English and Chinese text, both for the date of a
// document and for dates as figures, and compares dates in the form in which ibid stores them:
// YYYY-MM-DD, YYYY-MM or YYYY.
//
// It does no I/O, never reads the clock, and imports only package lex from ibid.
package date

import (
	"cmp"
	"fmt"
	"strconv"
	"time"
)

// Date has 0 for each part that is not given.
type Date struct{ Year, Month, Day int }

// String gives "2024-03-15", "2024-03" or "2024", and "--03-15" for a date with no year.
func (d Date) String() string {
	s := "-"
	if d.Year > 0 {
		s = strconv.Itoa(d.Year)
	}
	if d.Month > 0 {
		s += fmt.Sprintf("-%02d", d.Month)
	}
	if d.Day > 0 {
		s += fmt.Sprintf("-%02d", d.Day)
	}
	return s
}

// Valid reports whether s is YYYY-MM-DD, YYYY-MM or YYYY, and is in the calendar.
func Valid(s string) bool {
	if len(s) != len("2006") && len(s) != len("2006-01") && len(s) != len(time.DateOnly) {
		return false
	}
	_, err := time.Parse(time.DateOnly[:len(s)], s)
	return err == nil
}

// Compare orders two stored dates by the parts that both have. So 2024 equals 2024-03, and "" equals any date.
func Compare(a, b string) int {
	shared := min(len(a), len(b))
	return cmp.Compare(a[:shared], b[:shared])
}
