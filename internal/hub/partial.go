package hub

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // Git names small files by SHA-1.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/ibid-wiki/ibid/internal/digest"
)

// partial is a file on its way into the cache. The model's lock guards it.
type partial struct {
	path string
	// resumable says that the name stands for one version of one file, so that
	// bytes from an earlier try, even another process's, belong to it.
	resumable bool
}

func (r *Repo) partialOf(file, checksum string, head *http.Response) partial {
	version := cmp.Or(checksum, head.Header.Get("Etag"), head.Header.Get("Last-Modified"))
	if version == "" {
		return partial{path: filepath.Join(r.dir, "download.partial")}
	}
	return partial{filepath.Join(r.dir, "download-"+digest.Hex(16, file+" "+version)+".partial"), true}
}

// size counts the bytes that need not be fetched again.
func (p partial) size() int64 {
	if info, err := os.Stat(p.path); err == nil && p.resumable {
		return info.Size()
	}
	return 0
}

func (p partial) discard() { _ = os.Remove(p.path) } // what stays is checked again before use

// write stores content, after what is there if resumed.
func (p partial) write(content io.Reader, resumed bool) error {
	mode := os.O_TRUNC
	if resumed {
		mode = os.O_APPEND
	}
	file, err := os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

// check compares the whole file with a checksum, if that is of a kind that the hub makes.
func (p partial) check(checksum string) error {
	var sum hash.Hash
	switch len(checksum) {
	case 2 * sha256.Size:
		sum = sha256.New()
	case 2 * sha1.Size:
		sum = sha1.New() //nolint:gosec // See the import.
		fmt.Fprintf(sum, "blob %d\x00", p.size())
	default:
		return nil
	}
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err = io.Copy(sum, file); err == nil && hex.EncodeToString(sum.Sum(nil)) != checksum {
		return errors.New("the file does not match its checksum")
	}
	return err
}

// store makes a small file appear whole or not at all.
func (r *Repo) store(path, content string) error {
	temp := partial{path: filepath.Join(r.dir, "note.partial")}
	if err := temp.write(strings.NewReader(content), false); err != nil {
		return err
	}
	return move(temp.path, path)
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.Rename(from, to)
}
