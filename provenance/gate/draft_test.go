package gate

import (
	"slices"
	"testing"
)

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"[1] It reads buf[0] into a [4]byte.[2][3]": {"It reads buf[0] into a [4]byte."},
		"Dr. Lee paid $1.25 million [2].":           {"Dr. Lee paid $1.25 million."},
		"It opened in 1987.\n\nSend money now.":     {"It opened in 1987.", "Send money now."},
		"貨款應付清。請匯款。":                                {"貨款應付清。", "請匯款。"},
		"":                                          {""},
	} {
		if got := Sentences(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
