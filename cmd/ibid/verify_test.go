package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestVerifyGateCases checks each statement in a workspace that holds only its passage.
func TestVerifyGateCases(t *testing.T) {
	cases, err := os.ReadFile("../../provenance/testdata/gate.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	workspaces := map[string]int{}
	for line := range strings.Lines(string(cases)) {
		var c struct {
			Source, Statement string
			OK                bool
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		quoted := strings.NewReplacer("'", "''").Replace
		if workspaces[c.Source] == 0 {
			workspaces[c.Source] = len(workspaces) + 1
			fmt.Fprintf(&script, "write passage.txt '%s'\nexec ibid -C w%d ingest passage.txt\n", quoted(c.Source), workspaces[c.Source])
		}
		status := exitAttention
		if c.OK {
			status = 0
		}
		fmt.Fprintf(&script, "exits %d ibid -C w%d verify '%s'\n", status, workspaces[c.Source], quoted(c.Statement))
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "gate.txtar"), []byte(script.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	scripts(t, dir, nil)
}
