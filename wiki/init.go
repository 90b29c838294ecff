package wiki

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
	"github.com/ibid-wiki/ibid/wiki/internal/settings"
)

//go:embed templates
var templates embed.FS

// gitAttributes keeps git from changing the line ends that offsets count, and lets logs merge.
const gitAttributes = "/raw/** -text\n/.ibid/history/** -text\n/log.md merge=union\n"

// Init makes dir a workspace and reports whether it had to. It changes nothing in an existing one.
func Init(dir string) (created bool, err error) {
	w := &Workspace{dir: dir}
	exists := func(path string) bool {
		_, err := os.Lstat(w.file(path))
		return !errors.Is(err, fs.ErrNotExist)
	}
	if _, err := os.Stat(w.file(settingsFile)); err == nil {
		return false, nil
	}
	for _, folder := range []string{".ibid", "raw", "wiki"} {
		if err := os.MkdirAll(w.file(folder), 0o755); err != nil {
			return false, fmt.Errorf("make a workspace: %w; choose another folder with -C", err)
		}
	}
	lock := flock.New(filepath.Join(dir, ".ibid", "init.lock"))
	if err := lock.Lock(); err != nil {
		return false, err
	}
	defer lock.Close()
	if exists(settingsFile) {
		return false, nil
	}
	if !exists(".ibid/ledger") && !exists(".ibid/journal") {
		if err := ledger.File(w.file(".ibid/ledger")).Create(); err != nil {
			return false, err
		}
	}
	batch := disk.Batch{Scratch: w.scratch()}
	add := func(path string, data []byte) {
		if !exists(path) {
			batch.Add(w.file(path), data)
		}
	}
	for _, name := range []string{"SCHEMA.md", "AGENTS.md"} {
		data, _ := templates.ReadFile("templates/" + name)
		add(name, data)
	}
	add("log.md", []byte("# Log\n"))
	add("wiki/index.md", []byte(pagefile.Seal("---\ntype: index\ntitle: \"Index\"\n---\n# Index\n\n0 pages from 0 sources, which make 0 claims.\n")))
	add(".ibid/.gitignore", []byte("# The rest is made again by `ibid rebuild`.\n/*\n!/.gitignore\n!/journal/\n!/history/\n"))
	if theirs, _ := os.ReadFile(w.file(".gitattributes")); !strings.Contains(string(theirs), gitAttributes) {
		batch.Add(w.file(".gitattributes"), []byte(strings.TrimLeft(string(theirs)+"\n"+gitAttributes, "\n")))
	}
	add(settingsFile, settings.Template) // last, as it is what marks a workspace
	return true, batch.Commit()
}
