package chunk

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func benchmarkRead(b *testing.B, name string, data []byte) {
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(context.Background(), name, data, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkReadBook reads the file that IBID_BENCH_BOOK names.
func BenchmarkReadBook(b *testing.B) {
	file := os.Getenv("IBID_BENCH_BOOK")
	data, err := os.ReadFile(file)
	if err != nil {
		b.Skip("set IBID_BENCH_BOOK to a text file")
	}
	benchmarkRead(b, filepath.Base(file), data)
}

func BenchmarkReadNote(b *testing.B) {
	body := strings.Repeat("The Kessock plant opened in 1987 and runs three shifts. It closes in August.\n\n", 6)
	benchmarkRead(b, "note.md", []byte("---\ntags: [plant]\n---\n# Kessock plant\n\n"+body))
}

func BenchmarkReadRepetitive(b *testing.B) {
	for _, unit := range repeatedUnits {
		for _, name := range []string{"a.md", "a.txt"} {
			b.Run(fmt.Sprintf("%s/%q", name, unit), func(b *testing.B) {
				benchmarkRead(b, name, []byte(strings.Repeat(unit, 1<<20/len(unit))))
			})
		}
	}
}
