package files

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

//go:embed templates
var templates embed.FS

// gitAttributes keeps git from changing the line ends that offsets count, and lets logs merge.
const gitAttributes = "/raw/** -text\n/.ibid/history/** -text\n/log.md merge=union\n"

// Init makes dir a workspace and reports whether it had to. It changes nothing in an existing one.
func Init(dir string) (created bool, err error) {
	if _, err := os.Lstat(filepath.Join(dir, SettingsFile)); err == nil {
		return false, nil
	}
	unmade := func(err error) error { return fmt.Errorf("make a workspace: %w; choose another folder with -C", err) }
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return false, unmade(err)
	}
	w, err := at(dir)
	if err != nil {
		return false, unmade(err)
	}
	defer w.Close()
	exists := func(path string) bool { return !w.Root.Gone(path) }
	for _, name := range []string{".ibid", "raw", "wiki"} {
		if err := w.Root.MkdirAll(name); err != nil {
			return false, unmade(err)
		}
	}
	lock, err := w.Root.Lock(".ibid/init.lock")
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return false, err
	}
	defer lock.Close()
	if exists(SettingsFile) {
		return false, nil
	}
	if !exists(LedgerFile) && !exists(journal.Folder) {
		w.Ledger.Makers = w.Makers()
		if err := w.Ledger.Create(); err != nil {
			return false, err
		}
	}
	batch := w.Root.Batch()
	add := func(path string, data []byte) {
		if !exists(path) {
			batch.Add(path, data)
		}
	}
	for _, name := range []string{"SCHEMA.md", "AGENTS.md"} {
		data, _ := templates.ReadFile("templates/" + name)
		add(name, data)
	}
	add("log.md", []byte(logHeading))
	add("wiki/index.md", []byte(pagefile.Seal(pagefile.IndexFrontmatter+"# Index\n\n0 pages from 0 sources, which make 0 claims.\n")))
	add(".ibid/.gitignore", []byte("# The rest is made again by `ibid rebuild`.\n/*\n!/.gitignore\n!/journal/\n!/history/\n"))
	if theirs, _ := w.Root.Read(".gitattributes"); !strings.Contains(string(theirs), gitAttributes) {
		batch.Add(".gitattributes", []byte(strings.TrimLeft(string(theirs)+"\n"+gitAttributes, "\n")))
	}
	add(SettingsFile, settings.Template) // last, as it is what marks a workspace
	return true, batch.Commit()
}
