package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func letters(kinds []Kind) (spelled string) {
	for _, kind := range kinds {
		spelled += string(".csnkf"[kind])
	}
	return spelled
}

func TestKinds(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"go", `func f() { x := "a\"//" + 0x1F } // no`, `kkkk.f..........sssssss...nnnn...ccccc`},
		{"go", "\ufeffif 1 // é\r\n\"\xff\xfe\ufffd\" + 2\rif", "...kk.n.ccccc..sssssss...n.kk"},
		{"go", "of a comment. */\nreturn 1", ".................kkkkkk.n"},
		{"PY", "def g(): '''a\n#''' # b", "kkk.f....sssssssss.ccc"},
		{"rust", "fn h<'a>(x2)", "kk.f........"},
		{"sql", "SELECT 'a\\' -- b", "kkkkkk.ssss.cccc"},
		{"svelte", "<!--a-->", "cccccccc"},
		{"markdown", "`a` 1", "....."},
		{"no such language", "if 1", "...."},
		{"", "if 1", "...."},
	} {
		if got := letters(Kinds(c.language, c.code)); got != c.want {
			t.Errorf("%s: %q is\n%s, want\n%s", c.language, c.code, got, c.want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"go", `f("a\"//", '"') // no`, `..sssssss..sss..ccccc`},
		{"go", "a := `x\ny` /* b", ".....sssss.cccc"},
		{"python", "def g(): '''a\n#''' # b", ".........sssssssss.ccc"},
		{"javascript", "`a\\`\n\xff` + b", "sssssss...."},
		{"rust", "fn h<'a>(x2)", "............"},
		{"sql", "SELECT 'a\\' -- b", ".......ssss.cccc"},
		{"c", "\"open\nif", "sssss..."},
		{"", "// 1", "...."},
	} {
		if got := letters(Literals(c.language, c.code)); got != c.want {
			t.Errorf("%s: %q is\n%s, want\n%s", c.language, c.code, got, c.want)
		}
	}
}

func TestAnyFragmentIsRead(t *testing.T) {
	pieces := []string{`"`, "'", "`", `\`, "/", "*", "#", "-", "\n", "\r\n", " ", "a", "1", "(", "{{", "${", "é", "\xff", "\ufeff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		code := ""
		for range random.IntN(30) {
			code += pieces[random.IntN(len(pieces))]
		}
		for _, language := range []string{"go", "python", "javascript", "c", "shell"} {
			if len(Kinds(language, code)) != len(code) || len(Literals(language, code)) != len(code) {
				t.Fatalf("%s: %q", language, code)
			}
		}
	}
}

func TestCraftedCodeEnds(t *testing.T) {
	for _, code := range []string{strings.Repeat("/* ", 8000), `"` + strings.Repeat(`\\`, 200)} {
		start := time.Now()
		if len(Kinds("go", code)) != len(code) || time.Since(start) > mostTime/2 {
			t.Errorf("%.10q took %v", code, time.Since(start))
		}
	}
}
