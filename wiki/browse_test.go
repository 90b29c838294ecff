package wiki

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

func browseWorkspace(t *testing.T, name, text string) *Workspace {
	dir := t.TempDir()
	if _, err := Init(dir); err != nil {
		t.Fatal(err)
	}
	w, err := Open(dir, Options{Embedder: files.Off, Model: files.Off})
	if err == nil {
		_, err = w.Ingest(t.Context(), IngestOptions{Files: []File{{name, []byte(text)}}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestCite(t *testing.T) {
	w := browseWorkspace(t, "a.md", "# Terms\n\nIt rains. It rains a lot. The **fee** is [due](x.md) in\n30 days. Then it stops.\n\n| Item | Price |\n|---|---|\n| Tape | $2 |\n")
	for _, c := range []struct {
		line        int
		quote, want string
	}{
		{3, "It rains.", "It rains."},
		{3, "It rains a lot.", "It rains a lot."},
		{3, "The fee is due in 30 days. Then it stops.", "The **fee** is [due](x.md) in\n30 days. Then it stops."},
		{3, "The fee is…", "The **fee** is [due](x.md) in\n30 days."},
		{8, "Item: Tape; Price: $2", "| Tape | $2 |"},
		{0, "It rains a lot.", "It rains a lot."},
		{0, "The fee is due in 30 days.", "The **fee** is [due](x.md) in\n30 days."},
		{0, "Item: Tape; Price: $2", "| Tape | $2 |"},
		{0, "", ""},
		{3, "", "It rains."},
		{3, "It snows.", ""},
		{8, "It rains.", ""},
		{99, "", ""},
	} {
		cited, err := w.Cite([]Citation{{Source: "raw/a.md", Line: c.line, Quote: c.quote}})
		if err != nil || c.want == "" && cited[0].End != 0 || c.want != "" && cited[0].Quote != c.want {
			t.Errorf("%q on line %d: %+v, %v", c.quote, c.line, cited, err)
		}
	}
}

func TestExcerptsAdjoin(t *testing.T) {
	text := "\ufeff"
	for i := range 80 {
		text += fmt.Sprintf("## Día %d\r\n\r\n%s\r\n\r\n", i, strings.Repeat("The tide rose again over\r\nthe 石 steps. ", 1+i%7*9))
	}
	w, whole := browseWorkspace(t, "a.md", text), ""
	for len(whole) < len(text) {
		e, err := w.Excerpt("a.md", len(whole), len(whole)+700)
		if err != nil || e.Start != len(whole) || e.Text == "" || e.Line != 1+strings.Count(whole, "\n") || e.Sentences[0].Start < e.Start {
			t.Fatalf("at %d: %+v, %v", len(whole), e, err)
		}
		whole += e.Text
	}
	if _, err := w.Excerpt("a.md", 5, 4); whole != text || !errors.Is(err, ErrInvalid) {
		t.Errorf("the excerpts make %d bytes of %d; a range that runs backward gives %v", len(whole), len(text), err)
	}
}
