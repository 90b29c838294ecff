//go:build unix

package wiki

import (
	"maps"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cost is what some work took: CPU time on all cores, and the peak of the heap above where it began.
type cost struct {
	cpu  time.Duration
	peak uint64
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func costOf(b *testing.B, work func()) cost {
	runtime.GC()
	base, done, peak := heapSize(), make(chan struct{}), make(chan uint64)
	go func() {
		for most := base; ; {
			select {
			case <-time.After(5 * time.Millisecond):
				most = max(most, heapSize())
			case <-done:
				peak <- max(most, heapSize()) - base
				return
			}
		}
	}()
	start := cpuTime(b)
	work()
	cpu := cpuTime(b) - start
	close(done)
	return cost{cpu, <-peak}
}

// least keeps the lower of each measure, as other work on the machine only ever adds to one.
func (c cost) least(other cost) cost {
	if c == (cost{}) {
		return other
	}
	return cost{min(c.cpu, other.cpu), min(c.peak, other.peak)}
}

func ingestCost(b *testing.B, files map[string]string) cost {
	w, docs := newWorkspace(b, Options{}), docsFolder(b, files)
	return costOf(b, func() { mustIngest(b, w, docs) })
}

// upkeepCost is that of what follows an ingest: taking in an edit of one line, a question, lint, a rebuild and a removal.
func upkeepCost(b *testing.B, files map[string]string) cost {
	w, docs := newWorkspace(b, Options{}), docsFolder(b, files)
	mustIngest(b, w, docs)
	name := slices.Min(slices.Collect(maps.Keys(files)))
	writeFiles(b, docs, map[string]string{name: strings.Replace(files[name], "0", "7", 1) + "\n"})
	return costOf(b, func() {
		wantTally(b, mustIngest(b, w, docs), [5]int{0, 1, len(files) - 1, 0, 0})
		must(w.Query(b.Context(), "What did Harlow Mills ship to "+spelled(7)+" in Leeds?", QueryOptions{}))(b)
		must(w.Lint(b.Context(), LintOptions{}))(b)
		mustRebuild(b, w)
		must(w.Remove(b.Context(), RemoveOptions{Sources: []string{"raw/docs/" + name}}))(b)
	})
}

func benchmarkGrowth(b *testing.B, measure func(*testing.B, map[string]string) cost) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			var small, large cost
			for b.Loop() {
				small, large = small.least(measure(b, s.files(s.n))), large.least(measure(b, s.files(4*s.n)))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.cpu.Seconds(), "cpu-s")
			b.ReportMetric(float64(large.peak)/1e6, "peak-MB")
			b.ReportMetric(float64(large.cpu)/float64(small.cpu), "times-cpu")
			b.ReportMetric(float64(large.peak)/float64(small.peak), "times-memory")
		})
	}
}

// BenchmarkGrowthOfIngest reports how many times the CPU and memory four times the input takes. The target is five.
func BenchmarkGrowthOfIngest(b *testing.B) { benchmarkGrowth(b, ingestCost) }

// BenchmarkGrowthOfUpkeep is BenchmarkGrowthOfIngest for the later work on such a workspace.
func BenchmarkGrowthOfUpkeep(b *testing.B) { benchmarkGrowth(b, upkeepCost) }

// BenchmarkTableAgainstProse sets CSVs of 200,000 rows against the plain-text book
// that IBID_BOOK names, byte for byte. The target is three times the CPU.
func BenchmarkTableAgainstProse(b *testing.B) {
	book, err := os.ReadFile(os.Getenv("IBID_BOOK"))
	if err != nil {
		b.Skip("set IBID_BOOK to a book")
	}
	for _, files := range []func(int) map[string]string{ordersCSV, salesCSV, readingsCSV} {
		for name, table := range files(200_000) {
			b.Run(name, func(b *testing.B) {
				var ofTable, ofBook cost
				for b.Loop() {
					ofTable = ofTable.least(ingestCost(b, map[string]string{name: table}))
					ofBook = ofBook.least(ingestCost(b, map[string]string{"book.txt": string(book)}))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(len(table))/1e6, "MB")
				b.ReportMetric(ofTable.cpu.Seconds(), "cpu-s")
				b.ReportMetric(float64(ofTable.peak)/1e6, "peak-MB")
				b.ReportMetric(float64(ofTable.cpu)/float64(len(table))/(float64(ofBook.cpu)/float64(len(book))), "times-prose")
			})
		}
	}
}
