// Package ledger gives transactions on a workspace's database, a bbolt file, with a checksum on every
// value. It knows tables and keys, but not what they hold. It touches only that file, its lock and its
// replacement, through package disk, and encodes records with package row.
//
// bbolt locks the file from open to close, and a writer excludes readers. So
// the file is opened for each transaction, and no transaction may wait for a
// model, an embedder or a PDF. A second lock, held only while opening, queues
// newcomers behind whoever is already waiting.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/fault"
)

// Format is the version of the ledger's layout.
const Format = 2

const (
	lockTimeout = 2 * time.Minute
	growthStep  = 64 << 10 // bbolt's default of 16 MB would dwarf a small workspace
)

var (
	// ErrMissing means that there is no ledger file, as in a fresh git clone.
	ErrMissing = errors.New("the ledger is missing, as it is in a new git clone; run `ibid rebuild` to restore it from raw/ and the journal")
	// ErrDamaged means that the ledger cannot be trusted.
	ErrDamaged = errors.New("the ledger is damaged; run `ibid rebuild` to restore it from raw/ and the journal")
	// ErrOutdated means that the ledger has an earlier format, or was filled by other versions than File.Makers lists.
	ErrOutdated = errors.New("the ledger was made by another version of ibid; run `ibid rebuild` to make it again")
	// ErrNewer means that a later release wrote the file.
	ErrNewer = errors.New("written by a newer ibid; upgrade ibid to open it")
)

// Damage is ErrDamaged, and says what was found.
type Damage string

func (d Damage) Error() string { return fmt.Sprintf("%v (%s)", ErrDamaged, string(d)) }

func (Damage) Unwrap() error { return ErrDamaged }

// The ways to open the file.
type access int

const (
	reading  access = iota
	checking        // reading, and loading the list of free pages as a writer would
	writing
)

// File is the place of a ledger. It does not hold the ledger open.
type File struct {
	Root *disk.Root
	Name string
	// Makers lists the versions of the code that fills the ledger. A ledger that records other
	// versions is outdated. With no Makers, a ledger of any age can be read, to salvage from it.
	Makers string
}

// String is the ledger's path on disk.
func (f File) String() string { return f.Root.Path(f.Name) }

// Create puts an empty ledger in the file's place.
func (f File) Create() error {
	return f.replace(func(db *bolt.DB) error {
		return db.Update(func(btx *bolt.Tx) error {
			tx := newTx(btx)
			tx.SetCount("format", Format)
			tx.Put(counts, makersKey, []byte(f.Makers))
			return tx.err
		})
	})
}

// Compact rewrites the ledger without its free pages, which may still hold
// deleted text. The caller must be the workspace's only writer.
func (f File) Compact() error {
	return f.replace(func(db *bolt.DB) error {
		return f.with(reading, func(old *bolt.DB) error { return bolt.Compact(db, old, 64<<20) })
	})
}

// replace builds a ledger aside and renames it into place.
func (f File) replace(fill func(*bolt.DB) error) error {
	aside := File{Root: f.Root, Name: f.Name + ".new"}
	_ = f.Root.RemoveAll(aside.Name) // left by a crash
	defer func() { _ = f.Root.RemoveAll(aside.Name) }()
	db, err := bolt.Open(aside.String(), 0o644, &bolt.Options{
		Timeout:  lockTimeout,
		OpenFile: func(_ string, flag int, _ os.FileMode) (*os.File, error) { return f.Root.OpenFile(aside.Name, flag) },
	})
	if err != nil {
		return fmt.Errorf("create the ledger: %w", err)
	}
	db.AllocSize = growthStep
	if err := errors.Join(fill(db), db.Close(), fault.At("ledger replace")); err != nil {
		return err
	}
	return f.Adopt(aside)
}

// Adopt moves a finished ledger into this one's place. Readers see the old or the new.
func (f File) Adopt(finished File) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	defer f.queue(ctx, false)() // Windows cannot rename over a file until its readers have left
	return f.Root.Move(finished.Name, f.Name)
}

// Check reads the whole ledger and fails if its structure is unsound.
func (f File) Check() error {
	if err := f.view(reading, doNothing); err != nil {
		return err
	}
	return f.view(checking, (*Tx).check)
}

// View runs read in a read-only transaction. Transactions must not nest.
func (f File) View(read func(*Tx) error) error { return f.view(reading, read) }

func (f File) view(mode access, read func(*Tx) error) error {
	return f.with(mode, func(db *bolt.DB) error {
		return db.View(func(btx *bolt.Tx) error { return f.run(btx, read) })
	})
}

func doNothing(*Tx) error { return nil }

// Update runs write in a transaction that commits unless something fails.
func (f File) Update(write func(*Tx) error) error {
	if err := fault.At("ledger commit"); err != nil {
		return err
	}
	// Opening for writing trusts the file's length and its list of free pages, and
	// a panic there would leave the file locked. So a reader tries both first.
	for _, mode := range []access{reading, checking} {
		if err := f.view(mode, doNothing); err != nil {
			return err
		}
	}
	return f.with(writing, func(db *bolt.DB) error {
		return db.Update(func(btx *bolt.Tx) error { return f.run(btx, write) })
	})
}

func (f File) run(btx *bolt.Tx, do func(*Tx) error) (err error) {
	tx := newTx(btx)
	switch format := tx.format; {
	case format > Format:
		return fmt.Errorf("%s has format %d and this ibid reads %d: %w", btx.DB().Path(), format, Format, ErrNewer)
	case format <= 0:
		return Damage("it states no format")
	case f.Makers != "" && (format < Format || string(tx.Get(counts, makersKey)) != f.Makers):
		return cmp.Or(tx.err, ErrOutdated)
	}
	// What follows a damaged record may make no sense, and the damage is the cause to report.
	defer func() {
		if tx.err != nil && recover() != nil {
			err = tx.err
		}
	}()
	if err := do(tx); tx.err == nil {
		return err
	}
	return tx.err
}

func (f File) with(mode access, use func(*bolt.DB) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if !raisedByDamage(cause) {
				panic(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
			}
			err = Damage(fmt.Sprintf("%v", cause))
		}
	}()
	db, err := f.open(mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.whole(); err != nil {
		return err
	}
	db.AllocSize = growthStep
	return use(db.DB)
}

// opened is a ledger with the file that it was opened from, which its path may no longer name.
type opened struct {
	*bolt.DB
	file *os.File
}

// whole fails if the file is shorter than it says it is.
func (db opened) whole() error {
	return db.View(func(btx *bolt.Tx) error {
		info, err := db.file.Stat()
		if err == nil && info.Size() < btx.Size() {
			err = Damage(fmt.Sprintf("it has %d of its %d bytes", info.Size(), btx.Size()))
		}
		return err
	})
}

// raisedByDamage tells a fault in the mapped file, or one of bbolt's
// assertions, from a bug in the caller. It must be called while panicking.
func raisedByDamage(cause any) bool {
	if _, faulted := cause.(interface{ Addr() uintptr }); faulted {
		return true
	}
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") || !more {
			return strings.HasPrefix(frame.Function, "go.etcd.io/bbolt")
		}
	}
}

// opening holds a mutex for each ledger's path, so that one process has one goroutine at a time in its queue.
var opening sync.Map

func (f File) open(mode access) (db opened, err error) {
	switch info, err := f.Root.Lstat(f.Name); {
	case errors.Is(err, fs.ErrNotExist):
		return db, ErrMissing
	case err != nil:
		return db, fmt.Errorf("open the ledger: %w", err)
	case !info.Mode().IsRegular():
		return db, Damage("it is a link or a folder")
	case info.Size() == 0:
		return db, Damage("it is empty")
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	turn, _ := opening.LoadOrStore(f.String(), new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	if leave := f.queue(ctx, mode != writing); mode == writing {
		defer leave()
	} else {
		leave() // a reader only passes through, or readers that overlap would never let a writer queue
	}

	for {
		// bbolt retries its lock every 50 ms; a timeout below that makes it try once.
		db.DB, err = bolt.Open(f.String(), 0o644, &bolt.Options{
			ReadOnly: mode != writing, PreLoadFreelist: mode == checking, Timeout: time.Nanosecond, FreelistType: bolt.FreelistMapType,
			InitialMmapSize: mapSize(mode),
			OpenFile: func(_ string, flag int, _ os.FileMode) (_ *os.File, err error) {
				db.file, err = f.Root.OpenFile(f.Name, flag)
				return db.file, err
			},
		})
		var refusal syscall.Errno
		switch {
		case err == nil:
			return db, nil
		case errors.As(err, &refusal):
			return db, fmt.Errorf("open the ledger: %w", err)
		case !errors.Is(err, bolterrors.ErrTimeout):
			return db, Damage(err.Error())
		case ctx.Err() != nil:
			return db, fmt.Errorf("another process has held %s for %v; stop it or try again", f, lockTimeout)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// mapSize is how much address space to map at once. Each time a commit outgrows
// the map, bbolt copies all that the commit holds. Windows would grow the file to this size.
func mapSize(mode access) int {
	if mode != writing || runtime.GOOS == "windows" {
		return 0
	}
	return 256 << 20
}

// queue waits for a turn to open the file, which lasts until leave is called.
// Only fairness depends on it, so it does without a lock that a read-only disk refuses.
func (f File) queue(ctx context.Context, shared bool) (leave func()) {
	queue, err := f.Root.Lock(f.Name + ".queue")
	if err != nil {
		return func() {}
	}
	join := queue.TryLockContext
	if shared {
		join = queue.TryRLockContext
	}
	_, _ = join(ctx, time.Millisecond)
	return func() { _ = queue.Close() }
}
