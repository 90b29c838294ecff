package provenance

import (
	"testing"
)

func TestClaimIDIgnoresHowTextIsSaved(t *testing.T) {
	id := ClaimID("Kutúzov paid 2% in May.")
	for text, same := range map[string]bool{
		"Kutu\u0301zov paid\r\n2%  in May.": true, "Kutúzov paid 3% in May.": false, "Kutúzov paid 2 % in May.": false,
	} {
		if (ClaimID(text) == id) != same {
			t.Errorf("%q: same id is %v, want %v", text, !same, same)
		}
	}
}
