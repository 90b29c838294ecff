package wiki

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestConflictsAndTheirLookAlikes(t *testing.T) {
	cases := map[string]map[string]string{}
	for _, file := range must(txtar.ParseFile("testdata/conflicts.txtar"))(t).Files {
		parts := strings.SplitN(file.Name, "/", 3)
		name := parts[0] + "/" + parts[1]
		if cases[name] == nil {
			cases[name] = map[string]string{}
		}
		cases[name][parts[2]] = string(file.Data)
	}
	for name, files := range cases {
		w, _ := reviewWorkspace(t, files)
		got := reviewSummary(t, w)
		if reported := strings.Contains(got, "conflict") || strings.Contains(got, "timeline"); reported != strings.HasPrefix(name, "yes/") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWhatKindOfPaperDecidesAConflict(t *testing.T) {
	contract := func(title, date, supplier, fee string) string {
		return title + "\n\nThis document is made on " + date + ` between Harbor Ltd (the "Customer") and ` + supplier + ` (the "Supplier").` +
			"\n\n1. Fees. " + fee + "he Customer shall pay the Supplier £" + date[len(date)-4:] + " per month. The parties agree to this agreement.\n"
	}
	agreement := contract("Services Agreement", "12 February 2024", "Norfield Ltd", "T")
	const timeout, introduced = "Kessock Gateway closes an idle connection after ", "This policy was introduced in Kessock Gateway version "
	const prices = "Item,Price\nPallet wrap,"
	for _, c := range []struct{ name, a, first, b, second, want string }{
		{"an amendment", "a.txt", agreement, "b.txt", contract("AMENDMENT NO. 1", "15 January 2025", "Norfield Ltd", "With effect from 1 March 2025, t"), "conflict: £2024 per month against £2025 per month"},
		{"another's amendment", "a.txt", agreement, "b.txt", contract("First Amendment", "15 January 2025", "Birch Ltd", "T"), ""},
		{"another contract", "a.txt", agreement, "b.txt", contract("Cleaning Agreement", "15 January 2025", "Norfield Ltd", "T"), ""},
		{"datelines", "a.md", "# Travel Policy\nDate: 2024-01-10\n\nWine is not reimbursed.\n", "b.md", "# Travel Policy\nDate: 2025-03-03\n\nWine is not reimbursed.\n", ""},
		{"two suppliers", "Alder prices.csv", prices + "£12.50\n", "Birch prices.csv", prices + "£11.00\n", ""},
		{"two folders", "alder/prices.csv", prices + "£12.50\n", "birch/prices.csv", prices + "£11.00\n", ""},
		{"two months", "prices Jan.csv", prices + "£12.50\nTape,£1\n", "prices March.csv", prices + "£11.00\nTape,£1\n", ""},
		{"two editions", "prices draft.csv", prices + "£12.50\n", "prices final.csv", prices + "£11.00\n", "conflict: £12.50 against £11.00"},
		{"two invoices", "a.txt", "Invoice 1001\nDate: 3 March 2025\n\nThe total due to Packwell Ltd is £420.\n", "b.txt", "Invoice 1002\nDate: 3 March 2025\n\nThe total due to Packwell Ltd is £615.\n", ""},
		{"one invoice", "a.md", "# Invoice No. A-7\n\nThe total due to Packwell Ltd is £420.\n", "b.md", "# Invoice No. A-7\n\nThe total due to Packwell Ltd is £615.\n", "conflict: £420 against £615"},
		{"two releases", "CHANGELOG.md", "# Changes\n\n## 1.2\n\nKessock Gateway now requires OpenSSL 3.2 to build.\n\n## 1.1\n\nKessock Gateway now requires OpenSSL 3.1 to build.\n", "b.md", "None.", ""},
		{"two release notes", "a.md", "# Gateway 1.1 release notes\n\n" + timeout + "30 seconds.", "b.md", "# Gateway 1.2 release notes\n\n" + timeout + "60 seconds.", ""},
		{"a history", "a.md", "# History\n\n## v1.1.0\n\n" + timeout + "30 seconds.\n\n## v1.2.0 (beta)\n\n" + timeout + "60 seconds.", "b.md", "None.", ""},
		{"a release and the manual", "CHANGELOG.md", "## 1.1\n\n" + timeout + "30 seconds.", "b.md", timeout + "60 seconds.", "conflict: 30 seconds against 60 seconds"},
		{"numbered sections", "a.md", "## 3.1 Changes\n\n" + timeout + "30 seconds.", "b.md", "## 4.2 Changes\n\n" + timeout + "60 seconds.", "conflict: 30 seconds against 60 seconds"},
		{"two identifiers", "READ_WAIT.md", "# READ_WAIT\n\n" + timeout + "30 seconds.", "SEND_WAIT.md", "# SEND_WAIT\n\n" + timeout + "60 seconds.", ""},
		{"two functions", "a.md", "## till.read(key)\n\n" + timeout + "30 seconds.\n\n## till.send()\n\n" + timeout + "60 seconds.", "b.md", "None.", ""},
		{"one function", "a.md", "## till.read(key)\n\n" + timeout + "30 seconds.", "b.md", "## till.read()\n\n" + timeout + "60 seconds.", "conflict: 30 seconds against 60 seconds"},
		{"plurals", "a.md", "## Limit(s)\n\n" + timeout + "30 seconds.", "b.md", "## Timeout(s)\n\n" + timeout + "60 seconds.", "conflict: 30 seconds against 60 seconds"},
		{"two files' names", "call_notes.md", timeout + "30 seconds.", "site_visit.md", timeout + "60 seconds.", "conflict: 30 seconds against 60 seconds"},
		{"two entries", "a.md", "# KG01\n\n" + introduced + "2.6.", "b.md", "# KG02\n\n" + introduced + "3.4.", ""},
		{"one entry", "a.md", "# KG01\n\n" + introduced + "2.6.", "b.md", "# KG01 draft\n\n" + introduced + "3.4.", "conflict: 2.6 against 3.4"},
		{"minutes", "2025-01-04.md", "# Ops\n\nThe meeting closed at 11:30am. The next meeting is on 4 February 2025. Leeds shipped 120 orders this week.\n",
			"2025-02-04.md", "# Ops\n\nThe meeting closed at 12:30pm. The next meeting is on 4 March 2025. Leeds shipped 220 orders this week.\n", ""},
	} {
		w, _ := reviewWorkspace(t, map[string]string{c.a: c.first, c.b: c.second})
		var got []string
		for _, item := range reviewList(t, w, false) {
			got = append(got, item.Kind+": "+item.Message)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestVerifyReadsAStatementInItsPaper(t *testing.T) {
	policy := func(date, limit string) string {
		return "# Travel Policy\nDate: " + date + "\n\nThe hotel limit in London is " + limit + " per night.\n"
	}
	w, _ := reviewWorkspace(t, map[string]string{
		"a.md": policy("2024-01-10", "£150"), "b.md": policy("2025-03-03", "£180"), "c.md": policy("2025-09-03", "£200"),
		"1.txt": "Invoice 1001\n\nThe total due to Packwell Ltd is £420.\n", "2.txt": "Invoice 1002\n\nThe total due to Packwell Ltd is £615.\n",
	})
	for statement, want := range map[string]string{
		"The hotel limit in London is £200 per night.": Supported, "The hotel limit in London is £180 per night.": Contradicted,
		"The total due to Packwell Ltd is £420.": Supported,
	} {
		if got := must(w.Verify(t.Context(), statement, VerifyOptions{}))(t)[0]; got.Verdict != want {
			t.Errorf("%s: got %s (%s), want %s", statement, got.Verdict, got.Reason, want)
		}
	}
}

func TestAnAnswerWarnsThatItsOriginHasChanged(t *testing.T) {
	w, docs := reviewWorkspace(t, map[string]string{"a.md": "Probation lasts six months.\n"})
	warnings := func() string {
		return strings.Join(must(w.Query(t.Context(), "How long does probation last?", QueryOptions{}))(t).Warnings, "; ")
	}
	if got := warnings(); got != "" {
		t.Errorf("before the change: %s", got)
	}
	writeFiles(t, docs, map[string]string{"a.md": "Probation lasts three months.\n"})
	if got := warnings(); !strings.HasSuffix(got, "a.md has changed since it was ingested; run `ibid ingest`") {
		t.Errorf("after the change: %s", got)
	}
	if err := os.Remove(filepath.Join(docs, "a.md")); err != nil || warnings() != "" {
		t.Errorf("raw/ holds a copy, so an origin may go: %v %s", err, warnings())
	}
}
