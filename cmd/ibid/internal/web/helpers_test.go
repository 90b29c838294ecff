package web

import (
	"bytes"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/wiki"
)

const (
	alderPage = "/wiki/entities/alder-packaging.md"
	dueQuery  = `{"question": "When are Alder Packaging invoices due?"}`
)

// site is a workspace behind its handler.
type site struct {
	*testing.T
	w *wiki.Workspace
	http.Handler
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func emptySite(t *testing.T, config Config) site {
	dir := filepath.Join(t.TempDir(), "our-wiki")
	must(wiki.Init(dir))
	w := must(wiki.Open(dir, wiki.Options{Embedder: "none", Model: "none", Getenv: func(string) string { return "" }}))
	t.Cleanup(func() { w.Close() })
	config.MaxUpload = 2 << 20
	return site{t, w, Handler(t.Context(), w, config)}
}

// newSite serves the example vendors and any other files.
func newSite(t *testing.T, config Config, files ...wiki.File) site {
	s := emptySite(t, config)
	if report := must(s.w.Ingest(t.Context(), wiki.IngestOptions{Paths: []string{"../../../../examples/vendors"}, Files: files})); len(report.Failed) > 0 {
		t.Fatal(report.Failed)
	}
	return s
}

// send makes a request such as "GET /log". headers are names and values.
func (s site) send(line string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, body)
	r.Host = "localhost:4243"
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, r)
	return reply
}

// ok returns the reply to a request that must succeed.
func (s site) ok(line, body string) string {
	s.Helper()
	reply := s.send(line, strings.NewReader(body))
	if reply.Code != http.StatusOK {
		s.Fatalf("%s: status %d\n%s", line, reply.Code, reply.Body)
	}
	return reply.Body.String()
}

func (s site) upload(path string, files ...wiki.File) *httptest.ResponseRecorder {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, file := range files {
		must(must(form.CreateFormFile("file", file.Name)).Write(file.Data))
	}
	form.Close()
	return s.send("POST "+path, io.MultiReader(&body), "Content-Type", form.FormDataContentType()) // of unknown length
}

func (s site) file(path string) string { return filepath.Join(s.w.Dir(), filepath.FromSlash(path)) }

func (s site) addNotes(page, notes string) {
	if err := os.WriteFile(s.file(page), append(must(os.ReadFile(s.file(page))), "\n"+notes+"\n"...), 0o644); err != nil {
		s.Fatal(err)
	}
}

func decoded[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err.Error() + ": " + text)
	}
	return value
}

func textFile(name, text string) wiki.File { return wiki.File{Name: name, Data: []byte(text)} }
