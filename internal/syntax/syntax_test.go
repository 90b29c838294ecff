package syntax

import (
	"math/rand"
	"testing"
	"testing/quick"
)

func TestKinds(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"go", `func f() { x := "a\"//" + 0x1F } // no`, `kkkk.f..........sssssss...nnnn...ccccc`},
		{"go", "a := `x\ny` /* b", ".....sssss.cccc"},
		{"python", "def g(): '''a\n#''' # b", "kkk.f....sssssssss.ccc"},
		{"rust", "fn h<'a>(x2)", "kk.........."},
		{"sql", "SELECT 'a\\' -- b", "kkkkkk.ssss.cccc"},
		{"c", "\"open\nif", "sssss.kk"},
		{"", "if 1", "...."},
	} {
		got := ""
		for _, kind := range Kinds(c.language, c.code) {
			got += string(".csnkf"[kind])
		}
		if got != c.want {
			t.Errorf("%s: %q is\n%s, want\n%s", c.language, c.code, got, c.want)
		}
	}
}

func TestAnyFragmentIsRead(t *testing.T) {
	covered := func(picks []byte) bool {
		const alphabet = "\"'`\\/*#-\n a1("
		for i, pick := range picks {
			picks[i] = alphabet[int(pick)%len(alphabet)]
		}
		return len(Kinds("go", string(picks)))+len(Kinds("python", string(picks))) == 2*len(picks)
	}
	if err := quick.Check(covered, &quick.Config{Rand: rand.New(rand.NewSource(1)), MaxCount: 1000}); err != nil {
		t.Error(err)
	}
}
