package writing

import "testing"

func TestIsName(t *testing.T) {
	for text, want := range map[string]bool{"Doe": true, "Ads": true, "IT": true, "刘备": true, "They": false, "30 days": false, "Why not?": false} {
		if isName(text) != want {
			t.Errorf("isName(%q) is not %t", text, want)
		}
	}
}
