package upkeep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// rescue saves files of the workspace that cleaning would destroy the only copy of. They
// go to the user's own configuration folder, which is neither shared nor served.
func rescue(w *files.Folder, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	config, err := w.ConfigFolder()
	top := filepath.Join(config, "originals")
	folder := filepath.Join(top, settings.FolderFor(files.WithoutLinks(w.Dir)))
	for _, path := range paths {
		data := w.Content(path)
		file := filepath.Join(folder, files.Hash(data)[:8], filepath.FromSlash(strings.TrimPrefix(path, ".ibid/")))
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
	w.Notice("%s may have no other copy, so the original, with its secrets, is saved in %s; delete that when you no longer need it", files.NameFiles(paths), folder)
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
