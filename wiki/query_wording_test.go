package wiki

import (
	"strings"
	"testing"
)

func TestSlipsAreMendedAloudAndThinMatchesAreOwned(t *testing.T) {
	w := newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, map[string]string{"voyage.txt": strings.Join([]string{
		"The crew came to resent the mate.", "The cook invented a stew.", "We sold the oil in France.", "The harpoon weighs 12 pounds.",
		"At dawn Bassett mended the sail.", "The capital was spent on rope.",
	}, "\n\n# Next\n\n")}))
	for _, c := range []struct{ question, says, warning string }{
		{"How do I reset my password?", "", ""},
		{"Who invented the telephone?", "", ""},
		{"What does the harpon weigh?", "12 pounds", `no source has "harpon", so it was read as "harpoon"`},
		{"What did Basset repair?", "the sail", `no source has "Basset", so it was read as "Bassett"; the best passage lacks "repair", so these quotes may not answer the question`},
		{"Who rules France?", "France", `the best passage lacks "rules", so these quotes may not answer the question`},
		{"Why didn't the crew resent the mate?", "resent", ""},
	} {
		a := must(w.Query(t.Context(), c.question, QueryOptions{}))(t)
		if a.Answered != (c.says != "") || !strings.Contains(a.Text, c.says) || strings.Join(a.Warnings, "; ") != c.warning {
			t.Errorf("%s: got %q with the warnings %q", c.question, a.Text, a.Warnings)
		}
	}
}
