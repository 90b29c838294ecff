package wiki

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// These benchmarks set ibid against SQLite's FTS5, through the sqlite3 program,
// in the same run. IBID_BOOK names a long plain-text book.

func bookAndSQLite(b *testing.B) (book, text string) {
	book = os.Getenv("IBID_BOOK")
	data, err := os.ReadFile(book)
	if _, missing := exec.LookPath("sqlite3"); err != nil || missing != nil {
		b.Skip("set IBID_BOOK to a book, and install sqlite3")
	}
	return book, string(data)
}

// sqlite runs a script and returns how long that took.
func sqlite(b *testing.B, database, script string) time.Duration {
	command := exec.Command("sqlite3", "-bail", database)
	command.Stdin = strings.NewReader(script)
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("sqlite3: %v: %.300s", err, output)
	}
	return time.Since(start)
}

func sqlString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// fts5Script indexes a text, a row for each paragraph, in one transaction.
func fts5Script(text string) string {
	var script strings.Builder
	script.WriteString("CREATE VIRTUAL TABLE book USING fts5(text, tokenize='porter unicode61');\nBEGIN;\n")
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r", ""), "\n\n") {
		fmt.Fprintf(&script, "INSERT INTO book VALUES(%s);\n", sqlString(strings.ReplaceAll(paragraph, "\n", " ")))
	}
	return script.String() + "COMMIT;\n"
}

func BenchmarkBookAgainstFTS5(b *testing.B) {
	book, text := bookAndSQLite(b)
	script := fts5Script(text)
	var ours, theirs time.Duration
	for b.Loop() {
		theirs += sqlite(b, filepath.Join(b.TempDir(), "fts.db"), script)
		start := time.Now()
		mustIngest(b, newWorkspace(b, Options{}), book)
		ours += time.Since(start)
	}
	b.ReportMetric(ours.Seconds()/float64(b.N), "ibid-s")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "fts5-s")
	b.ReportMetric(float64(ours)/float64(theirs), "times-fts5")
}

// BenchmarkKeywordSearchAgainstFTS5 asks for the ten best passages, with their
// text, for six words of 200 sentences of the book.
func BenchmarkKeywordSearchAgainstFTS5(b *testing.B) {
	book, text := bookAndSQLite(b)
	w, database := newWorkspace(b, Options{}), filepath.Join(b.TempDir(), "fts.db")
	mustIngest(b, w, book)
	sqlite(b, database, fts5Script(text))
	var queries []string
	var script bytes.Buffer
	words := strings.FieldsFunc(text, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
	for i := range 200 {
		var asked, quoted []string
		for _, word := range words[i*(len(words)/200):][:100] {
			if len(word) > 4 && len(asked) < 6 { // no stop words, which only ibid would drop
				asked, quoted = append(asked, word), append(quoted, `"`+word+`"`)
			}
		}
		queries = append(queries, strings.Join(asked, " "))
		fmt.Fprintf(&script, "SELECT text FROM book WHERE book MATCH %s ORDER BY rank LIMIT 10;\n", sqlString(strings.Join(quoted, " OR ")))
	}
	var ours, theirs time.Duration
	for b.Loop() {
		theirs += sqlite(b, database, script.String()) - sqlite(b, database, "SELECT 1;")
		start := time.Now()
		for _, query := range queries {
			if len(must(w.Search(b.Context(), query, SearchOptions{Mode: ModeKeyword}))(b)) == 0 {
				b.Fatalf("nothing for %q", query)
			}
		}
		ours += time.Since(start)
	}
	searches := float64(b.N * len(queries))
	b.ReportMetric(ours.Seconds()*1000/searches, "ibid-ms")
	b.ReportMetric(theirs.Seconds()*1000/searches, "fts5-ms")
	b.ReportMetric(float64(ours)/float64(theirs), "times-fts5")
}
