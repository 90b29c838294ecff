package scale

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/bench/internal/score"
)

// Cost is what a command took as a whole process.
type Cost struct {
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// PeakBytes is its peak resident memory, or 0 where the system does not say.
	PeakBytes int64 `json:"peak_bytes"`
}

// typical is the median time and the greatest memory of several runs.
func typical(costs []Cost) (c Cost) {
	var seconds, cpu []float64
	for _, cost := range costs {
		seconds, cpu, c.PeakBytes = append(seconds, cost.Seconds), append(cpu, cost.CPUSeconds), max(c.PeakBytes, cost.PeakBytes)
	}
	c.Seconds, c.CPUSeconds = score.Median(seconds), score.Median(cpu)
	return c
}

// exitAttention is ibid's status for work that was done, with something to look at.
const exitAttention = 3

// command runs the program on a workspace, with no chat model. If into is not nil, it receives the JSON.
func (p Plan) command(ctx context.Context, workspace string, into any, args ...string) (Cost, error) {
	flags := []string{"-C", workspace, "--quiet", "--embedder", p.Embedder, "--model", "none"}
	var stdout, stderr bytes.Buffer
	if into != nil {
		flags = append(flags, "--json")
	}
	child := exec.CommandContext(ctx, p.Program, append(flags, args...)...)
	if child.Stderr = &stderr; into != nil {
		child.Stdout = &stdout
	}
	child.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "IBID_") })
	resetPeakMemory()
	start := time.Now()
	err := child.Run()
	seconds := time.Since(start).Seconds()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return Cost{}, ctx.Err()
	case err != nil && (!errors.As(err, &exit) || exit.ExitCode() != exitAttention):
		return Cost{}, fmt.Errorf("`ibid %s` failed (%v): %s", args[0], err, strings.TrimSpace(stderr.String())) //nolint:errorlint // a child's status must not become ours
	case into != nil:
		if err := json.Unmarshal(stdout.Bytes(), into); err != nil {
			return Cost{}, fmt.Errorf("read what `ibid %s` printed: %w", args[0], err)
		}
	}
	state := child.ProcessState
	return Cost{seconds, (state.UserTime() + state.SystemTime()).Seconds(), peakMemory(state)}, nil
}
