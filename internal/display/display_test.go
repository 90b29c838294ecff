package display

import "testing"

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 pages", 1: "1 page", 999: "999 pages", 1000: "1,000 pages", 12_004_050: "12,004,050 pages", -120: "-120 pages"} {
		if got := Count(n, "page"); got != want {
			t.Errorf("Count(%d) = %q, want %q", n, got, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("a\tb\n\x1b[2J\r\u202e青\u2066"), "a\tb\n\ufffd[2J\ufffd\ufffd青\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
