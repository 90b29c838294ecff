package wiki

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Work that grows with the square also allocates with the square, and that can be counted without a clock.
func TestFourTimesTheInputAllocatesAtMostFiveTimesAsMuch(t *testing.T) {
	allocated := func(t *testing.T, files map[string]string) float64 {
		w, docs := newWorkspace(t, Options{}), docsFolder(t, files)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		mustIngest(t, w, docs)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for _, s := range shapes {
		if !slices.Contains([]string{"Go enums", "TypeScript types", "Java classes", "folders of one name", "CSV of orders", "CSV of many columns", "log", "like sentences"}, s.name) {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			if ratio := allocated(t, s.files(s.n/2)) / allocated(t, s.files(s.n/8)); ratio > 5 {
				t.Errorf("it allocates %.1f times as much", ratio)
			}
		})
	}
}

func TestPiecesOfAWideRowStandUnderTheirOwnColumns(t *testing.T) {
	lines := strings.SplitAfter(wideCSV(300)["wide.csv"], "\n")[:3]
	csv := strings.Join(lines, "")
	bars := func(line string) string {
		return "| " + strings.ReplaceAll(strings.TrimSpace(line), ",", " | ") + " |\n"
	}
	for name, text := range map[string]string{
		"wide.csv": csv, "wide.tsv": strings.ReplaceAll(csv, ",", "\t"),
		"wide.md": bars(lines[0]) + strings.Repeat("|---", 300) + "|\n" + bars(lines[1]) + bars(lines[2]),
	} {
		w := pagesOf(t, map[string]string{name: text})
		claims, cells := must(w.Claims(ClaimFilter{}))(t), 0
		for _, claim := range claims {
			for pair := range strings.SplitSeq(claim.Text, "; ") {
				if column, value, _ := strings.Cut(pair, ": "); !strings.HasPrefix(value, column+"-") {
					t.Fatalf("%s has %q in %.80q", name, pair, claim.Text)
				}
				cells++
			}
		}
		if len(claims) < 6 || cells != 600 {
			t.Errorf("%s has %d cells in %d claims", name, cells, len(claims))
		}
	}
}

func TestLongCellKeepsItsColumn(t *testing.T) {
	w := pagesOf(t, map[string]string{"tickets.csv": "id,note,status\n7,\"" + strings.Repeat("It rang, and rang, and nobody came. ", 60) + "The end.\",open\n"})
	claims := must(w.Claims(ClaimFilter{}))(t)
	if len(claims) < 2 || slices.ContainsFunc(claims[1:], func(c Claim) bool { return !strings.HasPrefix(c.Text, "note: ") }) {
		t.Errorf("claims = %+v", claims)
	}
}

func TestAnExportGivesPagesToItsCommonestNamesAndEveryRowCanBeQuoted(t *testing.T) {
	const customers = 1100
	var rows strings.Builder
	for i := range 6*customers + 1 {
		fmt.Fprintf(&rows, "%d,Greta %s,%s,$%d\n", i, spelled(customers-1-i%customers), []string{"Leeds", "Porto"}[i%2], 7*i)
	}
	w := newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, map[string]string{"sales.csv": "id,customer,city,amount\n" + rows.String()}))
	if pages := must(w.Pages(PageFilter{Type: "entity", Limit: 2 * customers}))(t); len(pages) != 1000 {
		t.Errorf("%d names have pages", len(pages))
	}
	pageHas(t, w, "Greta "+spelled(customers-1), "| id | customer | city | amount |", "## Appears with\n\n[Leeds](leeds.md)\n")
	pageless := "Greta " + spelled(0)
	if _, err := w.Page(pageless); err == nil {
		t.Errorf("%s has a page", pageless)
	}
	answer := must(w.Query(t.Context(), "What amount did "+pageless+" pay?", QueryOptions{}))(t)
	if !answer.Answered || !strings.Contains(answer.Sentences[0].Text, "customer: "+pageless+"; city: Porto; amount: $") {
		t.Errorf("answer = %+v", answer)
	}
}

func TestImportLeadsToItsOwnFolderAmongManyOfThatName(t *testing.T) {
	w := pagesOf(t, apps(6))
	for i := range 6 {
		pageHas(t, w, fmt.Sprintf("docs/app%d/util", i), fmt.Sprintf("## Used by\n\n[docs/app%d](../app%[1]d.md)\n", i))
	}
}
