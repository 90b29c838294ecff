package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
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
	settingsFile = "ibid.toml"
	ledgerFile   = ".ibid/ledger"
	// scratchFolder holds unfinished files. Each writer empties it.
	scratchFolder = ".ibid/tmp"
)

// The errors that a caller may want to tell apart, with errors.Is.
var (
	// ErrNoWorkspace means that a folder holds no workspace.
	ErrNoWorkspace = errors.New("no workspace")
	// ErrNotFound means that no source, page or claim goes by a name.
	ErrNotFound = errors.New("not found")
	// ErrLink means that a path in the workspace is, or leads through, a symbolic link.
	ErrLink = disk.ErrLink
	// ErrInvalid means that an argument or option is wrong as written.
	ErrInvalid = errors.New("invalid argument")
)

// kindError is a message that matches a sentinel without repeating its words.
type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

func invalid(format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), ErrInvalid}
}

func notFound(format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), ErrNotFound}
}

// Options override a workspace's ibid.toml. The zero value overrides nothing.
type Options struct {
	// Embedder is a Hugging Face name, a folder, "openai:NAME", "ollama:NAME" or "none".
	Embedder string
	// Reranker is a Hugging Face name, a folder or "none".
	Reranker string
	// Judge is the entailment model that checks what sentences mean: a Hugging Face
	// name, a folder or "none". Unless one is named, Embedder "none" turns it off.
	Judge string
	// Model and AnswerModel are "openai:NAME", "ollama:NAME", a name served at
	// OPENAI_BASE_URL, or "none".
	Model, AnswerModel string
	// Timeout limits the whole wait for a model's answer, after which the quotes are
	// given; 0 means ibid.toml's, else a minute. If set, it also limits each call
	// that compiles or embeds sources, which otherwise may take several minutes.
	Timeout time.Duration
	// Confirm, if set, is asked at most once, when text would first go to a host
	// that only ibid.toml names and that file is not trusted. True is as good as Trust.
	Confirm func(ctx context.Context, host string, named []Setting) bool
	// ConfigDir is where trust is kept. "" means the folder "ibid" in os.UserConfigDir.
	ConfigDir string
	// CacheDir, if set, keeps vectors and models' scores for several workspaces to share.
	CacheDir string
	// Getenv reads OPENAI_API_KEY, OPENAI_BASE_URL and OLLAMA_HOST. Nil means os.Getenv.
	Getenv func(string) string
	// Notice is told each warning, as one line. Progress is told of long work.
	// They are never called at the same time.
	Notice   func(message string)
	Progress func(Progress)
}

// Progress says how far a stage of long work has come.
type Progress struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
	// Unit is "bytes", or the plural of what is counted.
	Unit string `json:"unit"`
}

// Workspace is a folder with sources, a wiki and a ledger.
type Workspace struct {
	dir  string
	root *disk.Root
	// cache holds the vectors, and scores the models' scores, if Options.CacheDir is set.
	cache, scores *disk.Root
	options       Options
	settings      settings.Settings
	ledger        catalog.File
	journal       journal.Journal
	models        models
	trust         trust

	reporting sync.Mutex
}

// Locate returns the folder of the nearest ibid.toml at or above dir, else dir/ibid-wiki.
func Locate(dir string) string {
	for at, _ := filepath.Abs(dir); ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, settingsFile)); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return filepath.Join(dir, "ibid-wiki")
		}
	}
}

// Open opens the workspace in dir. If another version of ibid made the ledger, Open makes that and the
// pages again, which takes as long as Rebuild, and starts to judge written text that has no verdict. Otherwise it loads no model.
func Open(dir string, options Options) (*Workspace, error) {
	return OpenContext(context.Background(), dir, options)
}

// OpenContext is Open, but gives up when ctx ends. The next Open carries on.
func OpenContext(ctx context.Context, dir string, options Options) (*Workspace, error) {
	w, err := at(dir)
	if err == nil {
		w.options = options
		err = cmp.Or(w.loadSettings(), w.openCache())
	}
	if err == nil {
		w.ledger.Makers, w.ledger.Index = w.makers(), embedded.New(w.vectors())
		err = w.upgrade(ctx)
	}
	if err != nil && w != nil {
		_ = w.Close()
	}
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, disk.ErrLink) {
		return nil, fmt.Errorf("%w in %s; make one with `ibid ingest PATH`, or name one with -C", ErrNoWorkspace, dir)
	} else if err != nil {
		return nil, err
	}
	return w, nil
}

// at opens the folder of a workspace, whatever it holds.
func at(dir string) (*Workspace, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := disk.Open(absolute, scratchFolder)
	if err != nil {
		return nil, err
	}
	return &Workspace{dir: absolute, root: root, ledger: catalog.File{File: ledger.File{Root: root, Name: ledgerFile}}, journal: journal.Journal{Root: root}}, nil
}

func (w *Workspace) openCache() (err error) {
	if w.options.CacheDir == "" {
		return nil
	}
	open := func(name string) (*disk.Root, error) {
		folder := filepath.Join(w.options.CacheDir, name)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return nil, err
		}
		return disk.Open(folder, "")
	}
	if w.cache, err = open("vectors"); err == nil {
		w.scores, err = open("scores")
	}
	return err
}

// loadSettings reads ibid.toml, and puts the options over it.
func (w *Workspace) loadSettings() error {
	text, err := w.root.Read(settingsFile)
	if err != nil {
		return err
	}
	var unknown []string
	if w.settings, unknown, err = settings.Load(w.file(settingsFile), string(text)); err != nil {
		return err
	}
	for _, key := range unknown {
		w.notice("%s has no setting %q; check its spelling", settingsFile, key)
	}
	options := w.options
	if options.Timeout < 0 {
		return invalid("the timeout must not be negative, as %s is", options.Timeout)
	}
	s := &w.settings
	w.trust.named, s.Timeout = namedIn(*s), cmp.Or(settings.Timeout(options.Timeout), s.Timeout)
	s.Embedder, s.Reranker = cmp.Or(options.Embedder, s.Embedder, off), cmp.Or(options.Reranker, s.Reranker, off)
	if s.Judge = cmp.Or(options.Judge, s.Judge); s.Judge == "" && s.Embedder == off {
		s.Judge = off
	}
	s.Judge = cmp.Or(s.Judge, settings.DefaultJudge)
	s.AnswerModel = cmp.Or(options.AnswerModel, options.Model, s.AnswerModel, s.Model, off)
	s.Model = cmp.Or(options.Model, s.Model, off)
	if w.options.Getenv == nil {
		w.options.Getenv = os.Getenv
	}
	return nil
}

// off names no model.
const off = "none"

// Close releases the workspace's folder and the models that it has loaded.
func (w *Workspace) Close() error {
	err := errors.Join(w.models.close(), w.root.Close())
	for _, root := range []*disk.Root{w.cache, w.scores} {
		if root != nil {
			err = errors.Join(err, root.Close())
		}
	}
	return err
}

// Dir returns the workspace's folder, as an absolute path.
func (w *Workspace) Dir() string { return w.dir }

func (w *Workspace) view(read func(*catalog.Catalog) error) error {
	return catalog.View(w.ledger, read)
}

func (w *Workspace) update(write func(*catalog.Catalog)) error {
	return catalog.Update(w.ledger, write)
}

// search is view with the chunk index.
func (w *Workspace) search(read func(*catalog.Catalog, retrieve.Index) error) error {
	return catalog.Search(w.ledger, read)
}

func (w *Workspace) notice(format string, args ...any) {
	if w.options.Notice != nil {
		w.reporting.Lock()
		defer w.reporting.Unlock()
		w.options.Notice(fmt.Sprintf(format, args...))
	}
}

func (w *Workspace) progress(stage, unit string, done, total int) {
	if w.options.Progress != nil {
		w.reporting.Lock()
		defer w.reporting.Unlock()
		w.options.Progress(Progress{Stage: stage, Unit: unit, Done: int64(done), Total: int64(total)})
	}
}
