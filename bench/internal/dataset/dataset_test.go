package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	twoDocs = `{"id":"a","title":"A","text":"Aa."}` + "\n" + `{"id":7,"title":"B","text":"Bb."}` + "\n"
	asked   = `{"question":"Q?","answers":["Aa",12],"evidence":[{"doc":"a","quote":"Aa."},{"doc":7}],"scope":"a"}` + "\n"
)

// load writes pairs of names and contents, and loads the last file.
func load(t *testing.T, files ...string) (*Set, error) {
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(dir, files[len(files)-2]))
}

// outline names each question's documents by title.
func outline(s *Set) string {
	text := fmt.Sprint(len(s.Docs), " docs")
	for _, q := range s.Questions {
		text += fmt.Sprintf("; %s %s %q", q.ID, q.Type, q.Answers)
		for _, e := range q.Evidence {
			if at := slices.IndexFunc(s.Docs, func(d Doc) bool { return d.ID == e.Doc }); at >= 0 {
				e.Doc = s.Docs[at].Title
			}
			text += " " + e.Doc + ":" + e.Quote
		}
	}
	return text
}

func TestFormats(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asked)
	const own = `2 docs; 1 multi-hop ["Aa" "12"] A:Aa. B:`
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"folder":   {[]string{"questions.jsonl", asked, "corpus.jsonl", twoDocs}, own},
		"windows":  {[]string{"corpus.jsonl", "\ufeff" + strings.ReplaceAll(twoDocs, "\n", "\r\n\r\n"), "mine.jsonl", utf16}, own},
		"an array": {[]string{"corpus.jsonl", twoDocs, "mine.json", "[\n" + asked + "]\n"}, own},
		"workspace": {[]string{"q.jsonl", `{"question":"Q?","file":"a.go"} {"question":"R?","answers":[]} {"question":"S?","answer":"x"}`},
			`0 docs; 1 single-hop [] a.go:; 2 unanswerable []; 3 single-hop ["x"]`},
		"squad": {[]string{"dev.json", `{"version":"v2.0","data":[{"title":"Old_Mill","paragraphs":[{"context":"Built in 1850.","qas":[
			{"id":"s1","question":"When?","answers":[{"text":"1850","answer_start":9},{"text":"1850","answer_start":9999}],"is_impossible":false},
			{"id":"s2","question":"Who?","answers":[],"plausible_answers":[{"text":"Built","answer_start":0}],"is_impossible":true}]}]}]}`},
			`1 docs; s1 numeric ["1850"] Old Mill:Built in 1850. Old Mill:Built in 1850.; s2 unanswerable []`},
		"hotpot": {[]string{"dev.json", `[{"_id":"h1","question":"Q?","answer":"yes","type":"bridge","supporting_facts":[["A",1],["B",9]],
			"context":[["A",["One."," Two."]],["B",["Three."]]]},
			{"_id":"h2","question":"R?","answer":"x","type":"comparison","supporting_facts":[["B",0]],"context":[["B",["Three."]],["C",["Four."]]]}]`},
			`3 docs; h1 bridge ["yes"] A:Two. B:; h2 comparison ["x"] B:Three.`},
		"musique": {[]string{"dev.jsonl", `{"id":"m1","question":"Q?","answer":"x","answer_aliases":["y"],"answerable":true,"paragraphs":[` +
			`{"title":"A","paragraph_text":"One.","is_supporting":true},{"title":"A","paragraph_text":"Two.","is_supporting":true},{"title":"C","paragraph_text":"Three."}]}
			{"id":"m1","question":"Q?","answer":"x","answerable":false,"paragraphs":[]}`},
			`3 docs; m1 2hop ["x" "y"] A: A:`},
	} {
		if set, err := load(t, c.files...); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := outline(set); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMalformedSetsNameTheFileAndLine(t *testing.T) {
	for _, c := range [][3]string{
		{"corpus.jsonl", twoDocs + "\n{oops}\n", "corpus.jsonl:4: this record is not valid JSON"},
		{"corpus.jsonl", twoDocs + `{"id":"c","te`, "corpus.jsonl:3: the file ends inside"},
		{"corpus.jsonl", twoDocs + `{"id":"a","text":"x"}`, `corpus.jsonl:3: the id "a" is already used`},
		{"corpus.jsonl", twoDocs + `{"id":"c"}`, `corpus.jsonl:3: a document needs`},
		{"corpus.jsonl", twoDocs + "}\n", `corpus.jsonl:3: text follows`},
		{"q.jsonl", " \n", "q.jsonl:1: the file has no record"},
		{"q.jsonl", "question,answer\n", "q.jsonl:1: this record is not valid JSON"},
		{"q.jsonl", asked + `{"question":"Q?","answers":"x"}`, `q.jsonl:2: "answers" must be a list`},
		{"q.jsonl", asked + `{"question":"Q?","answers":[{"text":"x"}]}`, `q.jsonl:2: {"text":"x"} must be text or a number`},
		{"q.jsonl", asked + `{"question":"Q?","solution":["x"]}`, `q.jsonl:2: a question needs "answers"`},
		{"q.jsonl", asked + `{"answers":["x"]}`, `q.jsonl:2: the record has no "question"`},
		{"q.jsonl", asked + `"text"`, `q.jsonl:2: a record must be an object`},
		{"q.jsonl", asked + `{"question":"Q?","file":"z"}`, `q.jsonl:2: the corpus has no document "z"`},
		{"q.jsonl", asked + "{\"question\":\"Caf\xe9?\",\"answers\":[]}", "q.jsonl:2: this record is not UTF-8"},
		{"q.json", "[" + asked, `q.json:2: the file ends before`},
		{"c.jsonl", `{"claim":"x","label":"true"}`, `c.jsonl:1: the label is "true"`},
		{"c.jsonl", `{"claim":"x","label":"supported","scope":"z"}`, `c.jsonl:1: the corpus has no document "z"`},
		{"s.json", "{\"data\":[\n\n{\"title\":3}]}", `s.json:3: "data.title" must be text`},
		{"h.json", `[{"question":"Q?","context":[],"supporting_facts":[["A",0]]}]`, `h.json:1: question "" needs "A"`},
		{"m.jsonl", `{"question":"Q?","paragraphs":[]}`, `m.jsonl:1: no paragraph has`},
	} {
		if _, err := load(t, "corpus.jsonl", twoDocs, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func TestBuiltinLabelsAreInTheirDocuments(t *testing.T) {
	set, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range set.Questions {
		quotes := ""
		for _, e := range q.Evidence {
			if quotes += e.Quote; !slices.ContainsFunc(set.Docs, func(d Doc) bool { return d.ID == e.Doc && strings.Contains(d.Text, e.Quote) }) {
				t.Errorf("%s: %s lacks %q", q.ID, e.Doc, e.Quote)
			}
		}
		if q.Answerable() && !slices.ContainsFunc(q.Answers, func(a string) bool { return strings.Contains(quotes, a) }) {
			t.Errorf("%s: no answer is in its evidence", q.ID)
		}
	}
}

func TestSamplesNest(t *testing.T) {
	items := Random(9).Perm(100)
	small, large := Sample(items, 10, 1), Sample(items, 30, 1)
	outside := slices.ContainsFunc(small, func(item int) bool { return !slices.Contains(large, item) })
	if len(small) != 10 || outside || slices.Equal(small, Sample(items, 10, 2)) || len(Sample(items, 0, 1)) != 100 {
		t.Errorf("samples %v and %v", small, large)
	}
}

func FuzzRecords(f *testing.F) {
	for _, seed := range []string{asked, "[" + asked + "]", `[{"context":[["a",["b"]]],"supporting_facts":[["a",-1]]}]`, `{"data":[{"paragraphs":[{"qas":[{}]}]}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := File{"f", data}
		for _, err := range []error{
			new(Set).readCorpus(file), new(Set).readQuestions(file), new(Set).readClaims(file),
			new(Set).readSQuAD(file, pool{}), new(Set).readHotpot(file, pool{}), new(Set).readMuSiQue(file, pool{}),
		} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("no place in %q", err)
			}
		}
	})
}
