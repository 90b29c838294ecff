// Package journal keeps what cannot be recomputed from raw/: where sources came
// from, what a model wrote, and what people decided and noted.
//
// Each event is a JSON file that is written once:
//
//	KIND/ab/abcdef0123456789-TIME-RANDOM.json
//
// The hexadecimal name hashes the event's subject, so that a subject's events
// are found without an index. No two events share a file or a counter, so the
// journals of two clones merge in git without conflicts.
//
// It touches only the files under Folder. It opens no ledger, calls no model, and from ibid imports only internal.
package journal

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ibid-wiki/ibid/internal/digest"
	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/ledger"
)

// Format is the highest version of the events' layout that can be read.
const Format = 2

// Folder is where a workspace keeps its journal.
const Folder = ".ibid/journal"

// Journal is the journal of the workspace at Root.
type Journal struct{ Root *disk.Root }

// Delete removes the file of an event.
func (j Journal) Delete(file string) error { return j.Root.Remove(Folder, file) }

// Stamp is the part that every event has. Add fills it.
type Stamp struct {
	Format int       `json:"format"`
	Time   time.Time `json:"time"`
}

func (s *Stamp) stamp() *Stamp { return s }

// stamped is a pointer to a struct that embeds Stamp.
type stamped interface{ stamp() *Stamp }

// Kind is a folder of events of type T, which embeds Stamp.
type Kind[T any] string

var clock struct {
	sync.Mutex
	last time.Time
}

// now never repeats, so that the events of one process keep their order.
func now() time.Time {
	clock.Lock()
	defer clock.Unlock()
	t := time.Now().UTC().Truncate(time.Microsecond)
	if !t.After(clock.last) {
		t = clock.last.Add(time.Microsecond)
	}
	clock.last = t
	return t
}

func (k Kind[T]) folder() string { return path.Join(Folder, string(k)) }

// place returns where the events about a subject lie, and how their names start.
func (k Kind[T]) place(subject string) (folder, prefix string) {
	prefix = digest.Hex(16, subject)
	return path.Join(k.folder(), prefix[:2]), prefix
}

// format is the version that events of this kind state. An ibid from before articles would leave their
// text behind when it removes a source, so they state one that it refuses.
func (k Kind[T]) format() int {
	if string(k) == string(Revisions) || string(k) == string(Plans) {
		return 2
	}
	return 1
}

// Add stages an event about subject in b, and returns its file.
func (k Kind[T]) Add(b *disk.Batch, subject string, event *T) string {
	*any(event).(stamped).stamp() = Stamp{Format: k.format(), Time: now()}
	return k.AddAgain(b, subject, event)
}

// AddAgain is Add for an event that keeps its time. It gets a new file, so that two clones that each change it do not conflict.
func (k Kind[T]) AddAgain(b *disk.Batch, subject string, event *T) string {
	return k.stage(b, subject, event, strings.ToLower(rand.Text()[:4]))
}

// AddDerived is Add for an event that is made from an earlier one, whose time it takes. Its content
// names its file, so that making it again, here or in another clone, gives the same file.
func (k Kind[T]) AddDerived(b *disk.Batch, subject string, event *T, at time.Time) string {
	*any(event).(stamped).stamp() = Stamp{Format: k.format(), Time: at}
	return k.stage(b, subject, event, digest.Hex(12, string(encode(event))))
}

func (k Kind[T]) stage(b *disk.Batch, subject string, event *T, suffix string) string {
	folder, prefix := k.place(subject)
	file := path.Join(folder, prefix+"-"+strconv.FormatInt(any(event).(stamped).stamp().Time.UnixMicro(), 36)+"-"+suffix+".json")
	b.Add(file, encode(event))
	return file
}

func encode(event any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(event); err != nil {
		panic(err) // events hold only strings, numbers and lists of them
	}
	return data.Bytes()
}

// Used reports whether an event of this kind was ever written.
func (k Kind[T]) Used(j Journal) bool { return !j.Root.Gone(k.folder()) }

// ChangedSince reports whether an event of this kind may have come or gone since a time. It reads none.
func (k Kind[T]) ChangedSince(j Journal, since time.Time) bool {
	folders, _ := j.Root.ReadDir(k.folder()) // absent until there is one
	return slices.ContainsFunc(folders, func(folder fs.DirEntry) bool {
		info, err := folder.Info()
		return err != nil || !info.ModTime().Before(since)
	})
}

// Record is an event and the file that holds it, by its path within the workspace.
type Record[T any] struct {
	File  string
	Event T
}

// About returns the events about subject, oldest first.
func (k Kind[T]) About(j Journal, subject string) ([]Record[T], error) {
	folder, prefix := k.place(subject)
	var records []Record[T]
	for record, err := range k.read(j, folder, prefix) {
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// All yields every event; those of one subject come together, oldest first.
// A file that cannot be read yields an error, and the rest follow.
func (k Kind[T]) All(j Journal) iter.Seq2[Record[T], error] {
	return func(yield func(Record[T], error) bool) {
		top := k.folder()
		folders, err := j.Root.ReadDir(top)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !yield(Record[T]{File: top}, err) {
			return
		}
		for _, folder := range folders {
			if !folder.IsDir() {
				continue
			}
			for record, err := range k.read(j, path.Join(top, folder.Name()), "") {
				if !yield(record, err) {
					return
				}
			}
		}
	}
}

func (k Kind[T]) read(j Journal, folder, prefix string) iter.Seq2[Record[T], error] {
	return func(yield func(Record[T], error) bool) {
		files, err := j.Root.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !yield(Record[T]{File: folder}, err) {
			return
		}
		for _, file := range files {
			// macOS writes "._NAME" beside each file on some disks.
			if name := file.Name(); !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, ".json") || name[0] == '.' {
				continue
			}
			record := Record[T]{File: path.Join(folder, file.Name())}
			if err := j.load(record.File, any(&record.Event).(stamped)); !yield(record, err) {
				return
			}
		}
	}
}

func (j Journal) load(file string, into stamped) error {
	data, err := j.Root.Read(file)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if found := into.stamp().Format; found > Format {
		return fmt.Errorf("%s has format %d and this ibid reads %d: %w", file, found, Format, ledger.ErrNewer)
	}
	if err == nil && into.stamp().Format == 0 {
		err = errors.New("it states no format")
	}
	if err != nil {
		return &DamageError{file, err}
	}
	return nil
}

// Forget deletes the events about subject.
func (k Kind[T]) Forget(j Journal, subject string) error {
	folder, prefix := k.place(subject)
	for record := range k.read(j, folder, prefix) {
		if err := j.Delete(record.File); err != nil {
			return err
		}
	}
	return nil
}

// Drop deletes all events of this kind in one step, by way of a scratch folder.
func (k Kind[T]) Drop(j Journal, scratch string) error {
	if !k.Used(j) {
		return nil
	}
	aside := path.Join(scratch, string(k))
	if err := j.Root.Move(k.folder(), aside); err != nil {
		return err
	}
	return j.Root.RemoveAll(aside)
}

// Rewrite stages a change to a stored event, which keeps its place and time.
// It serves only to take text out of the journal.
func (Kind[T]) Rewrite(b *disk.Batch, record Record[T]) { b.Add(record.File, encode(record.Event)) }

// Revise offers each event to change, and rewrites those that it reports as changed.
func (k Kind[T]) Revise(j Journal, b *disk.Batch, change func(*T) bool) error {
	for record, err := range k.All(j) {
		if err != nil {
			return err
		}
		if change(&record.Event) {
			k.Rewrite(b, record)
		}
	}
	return nil
}

// Damage returns an error for each event, of any kind, that cannot be read.
func (j Journal) Damage() (problems []error) {
	kinds, err := j.Root.ReadDir(Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []error{err}
	}
	for _, kind := range kinds {
		if !kind.IsDir() {
			continue
		}
		for _, err := range Kind[Stamp](kind.Name()).All(j) {
			if err != nil {
				problems = append(problems, err)
			}
		}
	}
	return problems
}

// DamageError says that an event's file cannot be decoded.
type DamageError struct {
	File string
	Err  error
}

// Cause says what is wrong, without saying what to do.
func (e *DamageError) Cause() string { return fmt.Sprintf("%s is damaged (%v)", e.File, e.Err) }

// Error gives the Cause and what to do about it.
func (e *DamageError) Error() string { return e.Cause() + "; restore it from git or delete it" }

// Unwrap returns why decoding failed.
func (e *DamageError) Unwrap() error { return e.Err }
