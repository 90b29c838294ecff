package provenance_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
)

func readLines(t *testing.T, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
}

func TestCheckPassages(t *testing.T) {
	for _, line := range readLines(t, "testdata/gate.jsonl") {
		var c struct {
			Source, Statement string
			OK                bool
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if j := provenance.Check(c.Statement, []provenance.Evidence{{Text: c.Source}}); j.Faithful != c.OK || j.Supported != c.OK {
			t.Errorf("%s\ngot %+v", line, j)
		}
	}
}

// verdicts gives the test of a judgement for each letter of testdata/statements.txt.
var verdicts = map[string]func(provenance.Judgement) bool{
	"S": func(j provenance.Judgement) bool { return j.Supported },
	"F": func(j provenance.Judgement) bool { return j.Faithful },
	"P": func(j provenance.Judgement) bool { return j.Faithful && !j.Supported },
	"N": func(j provenance.Judgement) bool { return !j.Supported },
	"R": func(j provenance.Judgement) bool { return !j.Faithful },
	"C": func(j provenance.Judgement) bool { return !j.Faithful && j.Contradicted },
	"U": func(j provenance.Judgement) bool { return !j.Faithful && !j.Contradicted },
}

func TestCheckStatements(t *testing.T) { checkStatements(t, "testdata/statements.txt") }

func TestCheckSmallWords(t *testing.T) { checkStatements(t, "testdata/small_words.txt") }

func TestCheckOfficeDocuments(t *testing.T) { checkStatements(t, "testdata/office.txt") }

func TestCheckRestrictions(t *testing.T) { checkStatements(t, "testdata/restrictions.txt") }

func checkStatements(t *testing.T, path string) {
	var (
		evidence []provenance.Evidence
		next     provenance.Evidence
	)
	for n, line := range readLines(t, path) {
		mark, text, _ := strings.Cut(line, " ")
		switch mark {
		case "#":
		case "":
			evidence, next = nil, provenance.Evidence{}
		case "@":
			next.Context = text
		case "^":
			next.Header = text
		case "=":
			next.Text = strings.ReplaceAll(text, `\r\n`, "\r\n")
			evidence = append(evidence, next)
		default:
			statement, respelled, _ := strings.Cut(text, " => ")
			j := provenance.Check(statement, evidence)
			consistent := (j.Faithful || !j.Supported) && !(j.Faithful && j.Contradicted) && j.Supported == (j.Reason == "")
			if !verdicts[mark](j) || !consistent || respelled != "" && j.Text != respelled {
				t.Errorf("line %d: %s\ngot %+v", n+1, line, j)
			}
			if j.Faithful && !provenance.Check(j.Text, evidence).Faithful {
				t.Errorf("line %d: refused once respelled: %s", n+1, j.Text)
			}
		}
	}
}
