package secret

import (
	"go/build"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkFind reads the source of Go's net/http.
func BenchmarkFind(b *testing.B) {
	texts, size := map[string]string{}, 0
	err := filepath.WalkDir(filepath.Join(build.Default.GOROOT, "src", "net", "http"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.HasSuffix(path, ".go") {
			texts[filepath.ToSlash(path)], size = string(data), size+len(data)
		}
		return err
	})
	if err != nil {
		b.Skip("set GOROOT: ", err)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for name, text := range texts {
			Find(name, text)
		}
	}
}

// BenchmarkGrowth reports how much longer four times the text takes, for texts that are full of keywords.
func BenchmarkGrowth(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, tt := range []struct{ name, head, unit string }{
		{"picture.html", "data:image/png;base64,", "RANDOM"},
		{"mail.eml", "", "RANDOM\n"},
		{"one-line.json", "", `{"user":"a","password":"RANDOM","key":"b"},`},
		{"one-word.txt", "", "password"},
		{"names.txt", "", "password "},
		{"cues.txt", "", "login Otter-2291 user "},
		{"lists.md", "", "Passwords\n- a: Otter2291\n"},
		{"joined.txt", "", "user:a1!"},
		{"auth.log", "", "sshd[7]: auth: Failed password for user12 from 10.0.0.1 req=RANDOM\n"},
		{"tokens.log", "", "GET /items Authorization: Bearer RANDOM\n"},
		{"unclosed.py", "", `password="`},
		{"chained.sh", "", "password="},
		{"prefixes.txt", "", "ghp_sk-a."},
		{"addresses.txt", "", "://a:b@"},
		{"headers.txt", "", "-----BEGIN PRIVATE" + " KEY-----"},
		{"rows.csv", "name,password\n", "ann,RANDOM\n"},
		{"words.csv", "", "password,password\n"},
		{"rows.html", "<table>", "<tr><td>password</td></tr>"},
		{"rows.sql", "INSERT INTO a (b, password) VALUES ", "('b', 'RANDOM'),"},
		{"open.sql", "", "INSERT INTO a (password) VALUES (\n"},
		{"manifests.yaml", "", "kind: Secret\ndata:\n  password: |\n"},
	} {
		b.Run(tt.name, func(b *testing.B) {
			const size = 1 << 17
			text := []byte(tt.head)
			for len(text) < 4*size {
				text = append(text, strings.ReplaceAll(tt.unit, "RANDOM", randomText(random, alphanumerics+"+/", 76))...)
			}
			var took [2]time.Duration
			for b.Loop() {
				for i, part := range []string{string(text[:size]), string(text)} {
					start := time.Now()
					Find(tt.name, part)
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "times")
			b.ReportMetric(float64(b.N*len(text))/1e6/took[1].Seconds(), "MB/s")
		})
	}
}
