package fold

import "testing"

func TestLower(t *testing.T) {
	for in, want := range map[string]string{
		"Kutúzov": "kutuzov", "Straße": "strasse", "ﬁnal": "final", "２０２３": "2023",
		"賠償上限": "赔偿上限", "Ahab’s": "ahab's", "\ufeffsoft\u00adware": "software", "한국": "한국", "が": "が",
	} {
		if got := Lower(in); got != want {
			t.Errorf("Lower(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestHanIsIdempotent(t *testing.T) {
	for traditional := range simplified() {
		if once := Han(traditional); Han(once) != once {
			t.Errorf("%c folds to %c, which folds again", traditional, once)
		}
	}
}
