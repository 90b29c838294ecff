package wiki

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ibid-wiki/ibid/internal/settings"
)

// rescue saves files of the workspace that cleaning would destroy the only copy of. They
// go to the user's own configuration folder, which is neither shared nor served.
func (w *Workspace) rescue(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	config, err := w.configFolder()
	top := filepath.Join(config, "originals")
	folder := filepath.Join(top, settings.FolderFor(withoutLinks(w.dir)))
	for _, path := range paths {
		data := w.readKept(path)
		file := filepath.Join(folder, hashOf(data)[:8], filepath.FromSlash(strings.TrimPrefix(path, ".ibid/")))
		if err == nil && data != nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), writeSynced(file, data))
		}
	}
	if err == nil { // people keep their configuration in git
		err = writeSynced(filepath.Join(top, ".gitignore"), []byte("*\n"))
	}
	if err != nil {
		return fmt.Errorf("%s holds secrets and may be your only copy, and it cannot be saved elsewhere before they are taken out: %w; make that folder writable, or ingest it with --keep-secrets", paths[0], err)
	}
	w.notice("%s may have no other copy, so the original, with its secrets, is saved in %s; delete that when you no longer need it", firstOf(paths), folder)
	return nil
}

func writeSynced(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
