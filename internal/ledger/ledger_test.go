package ledger

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk/disktest"
)

func filled(t *testing.T) File {
	t.Helper()
	f := File{Root: disktest.Root(t, t.TempDir()), Name: "ledger"}
	if err := f.View(func(*Tx) error { return nil }); !errors.Is(err, ErrMissing) {
		t.Fatalf("before Create: %v", err)
	}
	err := errors.Join(f.Create(), f.Update(func(tx *Tx) error {
		for n := range uint32(200) {
			tx.Put("words", Key(n), bytes.Repeat([]byte("secret"), 50))
		}
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestCompactDropsDeletedBytes(t *testing.T) {
	f := filled(t)
	err := errors.Join(f.Update(func(tx *Tx) error {
		tx.Drop("words")
		return nil
	}), f.Compact(), f.Check())
	if data, _ := os.ReadFile(f.String()); err != nil || bytes.Contains(data, []byte("secret")) {
		t.Errorf("the text remains, or: %v", err)
	}
}

func TestFailedUpdateChangesNothing(t *testing.T) {
	f := filled(t)
	err := f.Update(func(tx *Tx) error {
		tx.SetCount("n", 1)
		tx.Damaged("a test says so")
		return nil
	})
	if !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	_ = f.View(func(tx *Tx) error {
		if tx.Count("n") != 0 {
			t.Error("it was committed")
		}
		return nil
	})
}

func TestDamageIsAnErrorAndLeavesNoLock(t *testing.T) {
	size := os.Getpagesize()
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"a stub":    func(data []byte) []byte { return data[:100] },
		"truncated": func(data []byte) []byte { return data[:3*size] },
		"zeroed":    func(data []byte) []byte { return append(data[:2*size], make([]byte, len(data)-2*size)...) },
	} {
		f := filled(t)
		data, _ := os.ReadFile(f.String())
		if err := os.WriteFile(f.String(), damage(data), 0o644); err != nil {
			t.Fatal(err)
		}
		nothing := func(*Tx) error { return nil }
		for _, err := range []error{f.Update(nothing), f.Check(), f.View(nothing), f.Update(nothing)} {
			if !errors.Is(err, ErrDamaged) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if err := errors.Join(f.Create(), f.Update(nothing)); err != nil {
			t.Errorf("%s, made again: %v", name, err)
		}
	}
}

func TestReaderOfAReplacedLedgerSeesNoDamage(t *testing.T) {
	f := filled(t)
	old, err := f.open(reading)
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close()
	if f.Create() != nil {
		t.Skip("this system cannot replace a file that is open")
	}
	if err := old.whole(); err != nil {
		t.Errorf("with a shorter ledger now in its place: %v", err)
	}
}
