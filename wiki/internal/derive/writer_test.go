package derive

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files/filestest"
)

func TestSecondWriterWaitsAndNamesTheFirst(t *testing.T) {
	ws := filestest.Folder(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ws.Options.Notice = func(string) { cancel() }
	second := func(*Writer) error { return errors.New("two writers ran at once") }
	err := Lock(t.Context(), ws, "first", func(*Writer) error { return Lock(ctx, ws, "second", second) })
	if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "ibid first") {
		t.Errorf("got %v", err)
	}
}

func TestGlossaryIsUnappliedUntilApplied(t *testing.T) {
	ws := filestest.Folder(t)
	want := func(want bool) {
		t.Helper()
		if got, err := Unapplied(ws); got != want || err != nil {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
	for _, term := range []string{"Purchase order: PO", "Purchase order: PO, order form"} {
		if err := Lock(t.Context(), ws, "test", (*Writer).ApplyDecisions); err != nil {
			t.Fatal(err)
		}
		want(false)
		if err := ws.Root.Write("SCHEMA.md", []byte("## Glossary\n- "+term+"\n")); err != nil {
			t.Fatal(err)
		}
		want(true)
	}
}
