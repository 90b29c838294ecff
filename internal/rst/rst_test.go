package rst

import "testing"

func TestIs(t *testing.T) {
	for name, want := range map[string]bool{
		"docs/use.rst": true, "README.RST": true, "_sources/use.rst.txt": true,
		"first.txt": false, "use.rst.md": false, "a.rst/use.txt": false, "": false,
	} {
		if got := Is(name); got != want {
			t.Errorf("Is(%q) = %v", name, got)
		}
	}
}
