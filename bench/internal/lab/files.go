package lab

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/wiki"
)

var (
	plainID  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	reserved = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// files writes each document as ID.md under its title, or as ID.txt without
// one. An id that is no safe file name on every system is replaced by its hash.
func (l Lab) files(docs []dataset.Doc) []wiki.File {
	files, taken := make([]wiki.File, len(docs)), map[string]bool{}
	for i, doc := range docs {
		name := doc.ID
		if !plainID.MatchString(name) || reserved.MatchString(name) || taken[strings.ToLower(name)] {
			name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(doc.ID)))
		}
		taken[strings.ToLower(name)] = true
		if title := strings.TrimSpace(strings.NewReplacer("\n", " ", "\r", " ").Replace(doc.Title)); l.NoTitles || title == "" {
			files[i] = wiki.File{Name: name + ".txt", Data: []byte(doc.Text + "\n")}
		} else {
			files[i] = wiki.File{Name: name + ".md", Data: []byte("# " + title + "\n\n" + doc.Text + "\n")}
		}
	}
	return files
}

// FolderSize is the sum of the sizes of the files in and below dir.
func FolderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
