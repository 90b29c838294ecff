package web

import (
	"errors"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/wiki"
)

const newPagesShown = 24

// ingest adds the files that a request carries. It takes no path and no
// address, so a client can make the server read nothing else.
func (s *server) ingest(r *http.Request) (*wiki.IngestReport, error) {
	if err := s.mayWrite(); err != nil {
		return nil, err
	}
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	files, err := uploaded(r)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "%w; send files as multipart/form-data, as `curl -F file=@notes.md` does", err)
	}
	defer s.Activity.begin()()
	// A slow model works on after the reply, and its pages appear when it is done.
	return s.w.Ingest(s.serving, wiki.IngestOptions{Files: files, Later: func(*wiki.IngestReport) {}})
}

func uploaded(r *http.Request) (files []wiki.File, err error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	for {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) && len(files) > 0 {
			return files, nil
		} else if errors.Is(err, io.EOF) { // with no files, Ingest would read the origins on this machine
			return nil, errors.New("the request holds no file")
		} else if err != nil {
			return nil, err
		}
		name := path.Base(strings.ReplaceAll(part.FileName(), `\`, "/"))
		if part.FileName() == "" {
			return nil, errors.New("the request holds a field that is not a file")
		} else if strings.HasPrefix(name, ".") { // such as .gitattributes, which would govern raw/
			return nil, errors.New(name + " is the name of a hidden file")
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		files = append(files, wiki.File{Name: name, Data: data})
	}
}

func (s *server) ingested(out http.ResponseWriter, r *http.Request) error {
	report, err := s.ingest(r)
	if err != nil {
		return err
	}
	return part(out, "ingested", struct {
		*wiki.IngestReport
		New []view.Link
	}{report, s.linksAt(first(newPagesShown, report.NewPages))})
}
