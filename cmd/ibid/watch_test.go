package main

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/wiki"
)

func TestWatchReportsEachIngestAndStopsCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	for _, test := range []struct{ flag, want string }{{"--json", `"added":1`}, {"--quiet", "1 added"}} {
		dir := t.TempDir()
		if _, err := wiki.Init(dir); err != nil {
			t.Fatal(err)
		}
		watch, warnings := agentProcess(t, dir, "watch", "--settle", "20ms", test.flag), &strings.Builder{}
		watch.Stderr = warnings
		output, err := watch.StdoutPipe()
		if err == nil {
			err = watch.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(output)
		lines.Scan() // it has caught up
		if err := os.WriteFile(filepath.Join(dir, "raw", "ferry.md"), []byte("The Orrin ferry carries 40 cars."), 0o644); err != nil {
			t.Fatal(err)
		}
		for !strings.Contains(lines.Text(), test.want) {
			if test.flag == "--json" && !json.Valid(lines.Bytes()) || !lines.Scan() {
				t.Fatalf("%s: got %q, want %s", test.flag, lines.Text(), test.want)
			}
		}
		if err = watch.Process.Signal(os.Interrupt); err == nil {
			err = watch.Wait()
		}
		if err != nil || strings.Contains(warnings.String(), "interrupted") {
			t.Errorf("%s: ended with %v and %q", test.flag, err, warnings)
		}
	}
}
