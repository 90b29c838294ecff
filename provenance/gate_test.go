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
