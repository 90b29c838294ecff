package digest

import "testing"

func TestHex(t *testing.T) {
	if got := Hex(7, "abc"); got != "ba7816b" { // the example in FIPS 180
		t.Errorf("got %s", got)
	}
	if Hex(16, "a", "bc") == Hex(16, "ab", "c") || Hex(16, "a", "bc") != Hex(16, "a\x00bc") {
		t.Error("texts should be parted by NUL")
	}
}
