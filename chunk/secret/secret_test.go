package secret

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func randomText(random *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

type testCase struct{ name, marked string }

var unmark = strings.NewReplacer("«", "", "»", "")

func readCases(t testing.TB) (cases []testCase) {
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	text := regexp.MustCompile(`(RANDOM|HEX)\d+`).ReplaceAllStringFunc(string(data), func(slot string) string {
		n, _ := strconv.Atoi(strings.TrimLeft(slot, "RANDOMHEX"))
		if slot[0] == 'H' {
			return randomText(random, "0123456789abcdef", n)
		}
		return randomText(random, alphanumerics, n)
	})
	for _, file := range strings.Split(strings.NewReplacer("¦", "", "\r", "").Replace(text), "\n== ")[1:] {
		name, marked, _ := strings.Cut(file, "\n")
		cases = append(cases, testCase{name, marked})
	}
	return cases
}

func mark(text string, found []Secret) string {
	var out strings.Builder
	done := 0
	for _, secret := range found {
		out.WriteString(text[done:secret.Start] + "«" + text[secret.Start:secret.End] + "»")
		done = secret.End
	}
	return out.String() + text[done:]
}

func TestFind(t *testing.T) {
	for _, c := range readCases(t) {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text := unmark.Replace(strings.ReplaceAll(c.marked, "\n", lineEnd))
			got := strings.Split(mark(text, Find(c.name, text)), lineEnd)
			for i, want := range strings.Split(c.marked, "\n") {
				if got[i] != want {
					t.Errorf("%s with %q:\n got %s\nwant %s", c.name, lineEnd, got[i], want)
				}
			}
		}
	}
}

func TestMaskKeepsTheShapeOfAKey(t *testing.T) {
	line := randomText(rand.New(rand.NewPCG(2, 2)), alphanumerics+"/", 64)
	for _, between := range []string{"\n", "\r\n    ", `\n`, "\\n\" +\n\t\"", "\n# "} {
		key := func(line string) string {
			return "k = \"-----BEGIN PRIVATE" + " KEY-----" + between + line + between + line + between + line[:8] + between + "-----END PRIVATE" + " KEY-----\"\n"
		}
		if got, want := Mask(key(line), Find("a.js", key(line))), key(strings.Repeat("x", 64)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

// checkContract tests what Find and Mask promise of any text.
func checkContract(t *testing.T, name, text string) {
	found, end := Find(name, text), 0
	for _, secret := range found {
		if secret.Start < end || secret.End <= secret.Start || secret.Rule == "" {
			t.Fatalf("%s: %q has %v", name, text, found)
		}
		end = secret.End
	}
	masked := Mask(text, found)
	if len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") || strings.ToValidUTF8(masked, "") != masked {
		t.Fatalf("%s: %q became %q", name, text, masked)
	}
	if again := Find(name, masked); again != nil {
		t.Fatalf("%s: %q became %q", name, text, mark(masked, again))
	}
}

func TestSplicedTextsKeepTheContract(t *testing.T) {
	cases, random := readCases(t), rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		var text strings.Builder
		for range 1 + random.IntN(5) {
			from := unmark.Replace(cases[random.IntN(len(cases))].marked)
			start := random.IntN(len(from))
			text.WriteString(from[start:min(len(from), start+random.IntN(200))])
		}
		checkContract(t, cases[random.IntN(len(cases))].name, strings.ToValidUTF8(text.String(), ""))
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	const data = "../../../../shared/data/"
	for _, root := range []string{"books", "everyday"} {
		if _, err := os.Stat(data + root); err != nil {
			t.Skip(err)
		}
		err := filepath.WalkDir(data+root, func(path string, _ fs.DirEntry, err error) error {
			text, _ := os.ReadFile(path)
			for _, secret := range Find(filepath.ToSlash(path), string(text)) {
				t.Errorf("%s: %q is masked", path, text[secret.Start:secret.End])
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.name, unmark.Replace(c.marked))
	}
	f.Fuzz(func(t *testing.T, name, text string) { checkContract(t, name, strings.ToValidUTF8(text, "")) })
}
