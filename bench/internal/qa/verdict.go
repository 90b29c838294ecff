package qa

import (
	"fmt"
	"slices"
	"strings"
)

// decisive are the measures that a verdict rests on. They are few and fixed,
// since among many one is bound to differ by chance.
var decisive = []Measure{Recall5, Answer}

// Verdict says in plain words whether the wiki did better than plain retrieval.
// It is empty unless hybrid and a baseline both ran.
func (s *Summary) Verdict() string {
	var ahead, behind, overall []string
	settled := map[Measure]float64{} // the differences over all questions that are beyond chance
	for _, c := range s.Comparisons {
		if !slices.Contains(decisive, c.Measure) {
			continue
		}
		text := fmt.Sprintf("%s %+.1f points against %s", c.Measure, 100*c.Difference.Mean, c.Baseline)
		if c.Type == "" {
			overall = append(overall, text)
		} else {
			text += " on " + c.Type + " questions"
		}
		switch {
		case !c.Difference.Significant() || settled[c.Measure]*c.Difference.Mean > 0: // a type that agrees with the whole adds nothing
			continue
		case c.Difference.Mean > 0:
			ahead = append(ahead, text)
		default:
			behind = append(behind, text)
		}
		if c.Type == "" {
			settled[c.Measure] = c.Difference.Mean
		}
	}
	better, worse := strings.Join(ahead, "; "), strings.Join(behind, "; ")
	switch {
	case len(overall) == 0:
		return ""
	case better != "" && worse != "":
		return "It depends on the question. The wiki beats the best plain retrieval (" + better + ") and also loses to it (" + worse + ")."
	case better != "":
		return "Yes. The wiki beats the best plain retrieval (" + better + "), and is nowhere clearly worse."
	case worse != "":
		return "No. The wiki loses to plain retrieval (" + worse + "); `ibid query --mode` chooses that instead."
	}
	return "Not shown. The wiki differs from the best plain retrieval (" + strings.Join(overall, "; ") + ") by no more than chance could; more questions might tell them apart."
}
