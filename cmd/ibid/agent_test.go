package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAgentScripts(t *testing.T) { scripts(t, "testdata/agent", nil) }

// agentProcess prepares the program, which TestMain has put on PATH, to run in a workspace with no model.
func agentProcess(t *testing.T, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "ibid", args...)
	command.Env = append(os.Environ(), "IBID_DIR="+dir, "IBID_EMBEDDER=none", "IBID_RERANKER=none", "IBID_MODEL=none", "IBID_ANSWER_MODEL=none")
	return command
}

func TestMCPOnStandardStreams(t *testing.T) {
	dir := t.TempDir()
	if output, err := agentProcess(t, dir, "ingest", "../../examples/vendors").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// An unknown setting brings a warning, which must stay off the protocol's stream.
	if err := os.WriteFile(filepath.Join(dir, "ibid.toml"), []byte("colour = 1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	server, warnings := agentProcess(t, dir, "mcp", "--read-only"), &strings.Builder{}
	server.Stderr = warnings
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server, TerminateDuration: time.Minute}, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The server holds no lock, and sees what is added while it runs.
	ingest := agentProcess(t, dir, "ingest", "-")
	ingest.Stdin = strings.NewReader("The Orrin ferry carries 40 cars.")
	if output, err := ingest.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "search", Arguments: map[string]string{"query": "Orrin ferry"}})
	if err != nil || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "40 cars") {
		t.Errorf("got %+v and %v", result, err)
	}
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "next_window"}); err == nil {
		t.Error("--read-only offers next_window")
	}
	if err := session.Close(); err != nil || !strings.Contains(warnings.String(), "colour") {
		t.Errorf("ended with %v and %q", err, warnings)
	}
}
