package hub

import (
	"context"
	"crypto/sha1" //nolint:gosec // Git names small files by SHA-1.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// download fetches one file under the model's lock, so that a second process
// waits for the first one's copy.
func (r *Repo) download(ctx context.Context, file string) (string, error) {
	lock := flock.New(filepath.Join(r.dir, "download.lock"))
	err := os.MkdirAll(r.dir, 0o755)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if ctx.Err() != nil {
		return "", errors.Join(ctx.Err(), lock.Close())
	}
	if err != nil {
		// Not wrapped: a missing cache folder must not read as a file that the model lacks.
		return "", fmt.Errorf("write to the model cache: %s; set HF_HOME to a folder you can write to", err.Error())
	}
	defer lock.Close()
	if path, err := r.cached(file); !errors.Is(err, ErrNotCached) {
		return path, err
	}
	path, err := r.fetch(ctx, file)
	if err != nil {
		return "", fmt.Errorf("download %s: %w", file, err)
	}
	return path, nil
}

func (r *Repo) fetch(parent context.Context, file string) (string, error) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	watchdog := time.AfterFunc(r.connectTimeout, cancel)
	defer watchdog.Stop()
	alive := func() { watchdog.Reset(r.stallTimeout) }
	explain := func(err error) error {
		if parent.Err() != nil {
			return parent.Err()
		}
		if ctx.Err() != nil {
			err = errors.New("the server is not responding")
		}
		return fmt.Errorf("%w; check the network and try again, set HF_ENDPOINT to a mirror, or name a local folder", err)
	}

	revision := r.revision()
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { alive() }}
	address := r.endpoint + (&url.URL{Path: "/" + r.name + "/resolve/" + revision + "/" + file}).EscapedPath()
	ctx = httptrace.WithClientTrace(ctx, trace)
	// Some mirrors give the commit and the checksum only in answer to HEAD.
	head, err := request(ctx, http.MethodHead, address)
	if err != nil {
		return "", explain(err)
	}
	head.Body.Close()
	alive()
	resp, err := request(ctx, http.MethodGet, address) //nolint:bodyclose // Closed by the defer below.
	if err != nil {
		return "", explain(err)
	}
	defer resp.Body.Close()
	if err := r.checkStatus(resp, revision, file); err != nil {
		return "", err
	}

	commit, checksum := identify(head)
	if revision == "main" && commit != "" && !r.holds(revision) {
		revision = commit
		if err := r.store(filepath.Join(r.dir, "refs", "main"), strings.NewReader(commit)); err != nil {
			return "", err
		}
	}
	body := &checkedBody{resp: resp, want: checksum, sum: newHash(checksum, max(head.ContentLength, resp.ContentLength)), explain: explain}
	body.progress = func(done int64) {
		if r.opt.Progress != nil {
			r.opt.Progress(file, done, resp.ContentLength)
		}
		alive()
	}
	path := filepath.Join(r.dir, "snapshots", revision, file)
	return path, r.store(path, body)
}

func request(ctx context.Context, method, address string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept-Encoding", "identity") // keeps the size and the checksum meaningful
	return http.DefaultClient.Do(req)
}

// holds reports whether any file of a revision is cached.
func (r *Repo) holds(revision string) bool {
	_, err := os.Stat(filepath.Join(r.dir, "snapshots", revision))
	return err == nil
}

// checkStatus refuses whatever is not the file, and records a file that a known model lacks.
func (r *Repo) checkStatus(resp *http.Response, revision, file string) error {
	host := resp.Request.URL.Host
	switch resp.StatusCode {
	case http.StatusOK:
		if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
			return fmt.Errorf("%s sent a web page; sign in to the network, or check HF_ENDPOINT", host)
		}
		return nil
	case http.StatusNotFound:
		if !r.holds(revision) {
			return missingError(host + " has no such model or file; check the name")
		}
		if err := r.store(filepath.Join(r.dir, ".no_exist", revision, file), strings.NewReader("")); err != nil {
			return err
		}
		return missingError("the model has no " + file)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s answered %d; check the name, and if the model is private, download it and name its folder", host, resp.StatusCode)
	}
	return fmt.Errorf("%s answered %d %s; try again later", host, resp.StatusCode, http.StatusText(resp.StatusCode))
}

// identify reads the commit and the file's checksum from the hub's own
// responses. The ETag of a storage server that it redirects to is no checksum.
func identify(resp *http.Response) (commit, checksum string) {
	for hop := resp; hop != nil; hop = hop.Request.Response {
		if named := hop.Header.Get("X-Repo-Commit"); commitHash.MatchString(named) {
			commit = named
			if linked := hop.Header.Get("X-Linked-Etag"); linked != "" {
				checksum = linked
			} else if hop == resp {
				checksum = hop.Header.Get("Etag")
			}
		}
	}
	return commit, strings.Trim(checksum, `"`)
}

// newHash returns the hash that a checksum of this length was made with, or nil.
func newHash(checksum string, size int64) hash.Hash {
	switch {
	case len(checksum) == 2*sha256.Size:
		return sha256.New()
	case len(checksum) == 2*sha1.Size && size >= 0:
		sum := sha1.New() //nolint:gosec // See the import.
		fmt.Fprintf(sum, "blob %d\x00", size)
		return sum
	}
	return nil
}

// checkedBody reports progress, and fails at its end if the checksum differs.
// net/http fails a body that is shorter than its stated size.
type checkedBody struct {
	resp     *http.Response
	sum      hash.Hash
	want     string
	done     int64
	progress func(done int64)
	explain  func(error) error
}

func (b *checkedBody) Read(p []byte) (int, error) {
	n, err := b.resp.Body.Read(p)
	if n > 0 {
		b.done += int64(n)
		b.progress(b.done)
		if b.sum != nil {
			b.sum.Write(p[:n])
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, b.explain(err)
	}
	if err != nil && b.sum != nil && hex.EncodeToString(b.sum.Sum(nil)) != b.want {
		return n, b.explain(errors.New("the file does not match its checksum"))
	}
	return n, err
}

// store makes path appear whole or not at all. The lock is held, so one
// temporary name serves, and the next run overwrites what a crash left.
func (r *Repo) store(path string, content io.Reader) error {
	temp, err := os.Create(filepath.Join(r.dir, "download.partial"))
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = io.Copy(temp, content)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
