package review

import (
	"testing"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
)

func TestLookalikes(t *testing.T) {
	for _, c := range []struct {
		kind, a, b string
		want       bool
	}{
		{"entity", "Tidewater Foods", "Tide Water Foods", true},
		{"entity", "Saint Kilda", "St. Kilda", true},
		{"entity", "J. R. Reed", "J.R. Reed", true},
		{"entity", "Harbour Pilots Association", "HPA", true},
		{"concept", "Colour model", "Color models", true},
		{"entity", "Harbour Pilots Association dinner", "HPA", false},
		{"entity", "MW-2", "MW-3", false},
		{"entity", "MW-2-3", "MW-23", false},
		{"entity", "Draft report", "Final report", false},
		{"entity", "Go", "GO", false},
		{"entity", "Barbour", "Barbor", false},
		{"entity", "William", "Williams", false},
		{"concept", "Statistic", "Statistics", false},
		{"source", "Tidewater", "Tide Water", false},
	} {
		prefix := map[string]string{"source": provenance.SourceKey}[c.kind]
		spelled, abbreviated := lookalikes([]*directory.Page{{Key: prefix + subject.Key(c.a), Title: c.a, Type: c.kind}, {Key: prefix + subject.Key(c.b), Title: c.b, Type: c.kind}})
		if got := len(spelled)+len(abbreviated) > 0; got != c.want {
			t.Errorf("%s and %s: got %v", c.a, c.b, got)
		}
	}
}
