//go:build unix

package wiki

import (
	"go/build"
	"path/filepath"
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// BenchmarkMaskingACodebase sets the CPU time of an ingest of Go's net against that of one with KeepSecrets. The target is 1.15.
func BenchmarkMaskingACodebase(b *testing.B) {
	paths := []string{filepath.Join(build.Default.GOROOT, "src", "net")}
	if files.Gone(paths[0]) {
		b.Skip("set GOROOT to Go's own folder")
	}
	measure := func(keep bool) cost {
		w := newWorkspace(b, Options{})
		return costOf(b, func() { ingestWith(b, w, IngestOptions{Paths: paths, KeepSecrets: keep}) })
	}
	var masked, kept cost
	for b.Loop() {
		masked, kept = masked.least(measure(false)), kept.least(measure(true))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(masked.cpu.Seconds(), "cpu-s")
	b.ReportMetric(float64(masked.cpu)/float64(kept.cpu), "times-cpu")
}
