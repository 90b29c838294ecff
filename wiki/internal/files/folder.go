package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/embedded"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	SettingsFile = "ibid.toml"
	LedgerFile   = ".ibid/ledger"
	// ScratchFolder holds unfinished files. Each writer empties it.
	ScratchFolder = ".ibid/tmp"
)

// Options override a workspace's ibid.toml. Package wiki documents them.
type Options struct {
	Embedder, Reranker, Judge, Model, AnswerModel string
	Timeout                                       time.Duration
	ConfigDir, CacheDir                           string
	Notice                                        func(message string)
	Progress                                      func(stage, unit string, done, total int)
}

// Folder is an open workspace. It is safe for concurrent use.
type Folder struct {
	// Dir is its absolute path, and root the only way to its files.
	Dir  string
	Root *disk.Root
	// cache holds the vectors, and scores the models' scores, if Options.CacheDir is set.
	cache, Scores *disk.Root
	Options       Options
	// AsWritten is ibid.toml, and settings the same with the options over it.
	AsWritten, Settings settings.Settings
	Ledger              catalog.File
	Journal             journal.Journal

	reporting *sync.Mutex
}

// Open opens the workspace in dir, and reads only its settings.
func Open(dir string, options Options) (*Folder, error) {
	w, err := at(dir)
	if err == nil {
		w.Options = options
		if err = cmp.Or(w.loadSettings(), w.openCache()); err == nil {
			w.Ledger.Makers, w.Ledger.Index = w.Makers(), embedded.New(w.Vectors())
			return w, nil
		}
		_ = w.Close()
	}
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, disk.ErrLink) {
		return nil, fmt.Errorf("%w in %s; make one with `ibid ingest PATH`, or name one with -C", ErrNoWorkspace, dir)
	}
	return nil, err
}

// Close releases the folder.
func (w *Folder) Close() (err error) {
	for _, root := range []*disk.Root{w.Root, w.cache, w.Scores} {
		if root != nil {
			err = errors.Join(err, root.Close())
		}
	}
	return err
}

// WithLedger returns the workspace with its ledger in another file.
func (w Folder) WithLedger(name string) *Folder {
	w.Ledger.Name = name
	return &w
}

// at opens the folder of a workspace, whatever it holds.
func at(dir string) (*Folder, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := disk.Open(absolute, ScratchFolder)
	if err != nil {
		return nil, err
	}
	return &Folder{Dir: absolute, Root: root, reporting: new(sync.Mutex), Ledger: catalog.File{File: ledger.File{Root: root, Name: LedgerFile}}, Journal: journal.Journal{Root: root}}, nil
}

func (w *Folder) openCache() (err error) {
	if w.Options.CacheDir == "" {
		return nil
	}
	open := func(name string) (*disk.Root, error) {
		dir := filepath.Join(w.Options.CacheDir, name)
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		return disk.Open(dir, "")
	}
	if w.cache, err = open("vectors"); err == nil {
		w.Scores, err = open("scores")
	}
	return err
}

// loadSettings reads ibid.toml, and puts the options over it.
func (w *Folder) loadSettings() error {
	text, err := w.Root.Read(SettingsFile)
	if err != nil {
		return err
	}
	var unknown []string
	if w.Settings, unknown, err = settings.Load(w.Path(SettingsFile), string(text)); err != nil {
		return err
	}
	for _, key := range unknown {
		w.Notice("%s has no setting %q; check its spelling", SettingsFile, key)
	}
	options := w.Options
	if options.Timeout < 0 {
		return Invalid("the timeout must not be negative, as %s is", options.Timeout)
	}
	s := &w.Settings
	w.AsWritten, s.Timeout = *s, cmp.Or(settings.Timeout(options.Timeout), s.Timeout)
	s.Embedder, s.Reranker = cmp.Or(options.Embedder, s.Embedder, Off), cmp.Or(options.Reranker, s.Reranker, Off)
	if s.Judge = cmp.Or(options.Judge, s.Judge); s.Judge == "" && s.Embedder == Off {
		s.Judge = Off
	}
	s.Judge = cmp.Or(s.Judge, settings.DefaultJudge)
	s.AnswerModel = cmp.Or(options.AnswerModel, options.Model, s.AnswerModel, s.Model, Off)
	s.Model = cmp.Or(options.Model, s.Model, Off)
	return nil
}

// Off names no model.
const Off = "none"

func (w *Folder) View(read func(*catalog.Catalog) error) error {
	return catalog.View(w.Ledger, read)
}

func (w *Folder) Update(write func(*catalog.Catalog)) error {
	return catalog.Update(w.Ledger, write)
}

// Search is view with the chunk index.
func (w *Folder) Search(read func(*catalog.Catalog, retrieve.Index) error) error {
	return catalog.Search(w.Ledger, read)
}

func (w *Folder) Notice(format string, args ...any) {
	if w.Options.Notice != nil {
		w.reporting.Lock()
		defer w.reporting.Unlock()
		w.Options.Notice(fmt.Sprintf(format, args...))
	}
}

func (w *Folder) Progress(stage, unit string, done, total int) {
	if w.Options.Progress != nil {
		w.reporting.Lock()
		defer w.reporting.Unlock()
		w.Options.Progress(stage, unit, done, total)
	}
}

// Salvage is view for a ledger that may be outdated, or damaged in any way.
func (w *Folder) Salvage(read func(*catalog.Catalog)) (err error) {
	defer func() {
		if recover() != nil {
			err = ledger.Damage("its records make no sense")
		}
	}()
	anyAge := w.Ledger
	anyAge.Makers = ""
	return catalog.View(anyAge, func(c *catalog.Catalog) error {
		read(c)
		return nil
	})
}

// ReadOnly reports whether err means that this user cannot write to the workspace.
func ReadOnly(err error) bool {
	return errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS)
}
