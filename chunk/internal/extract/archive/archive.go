// Package archive reads the zip files and the XML that EPUB and DOCX are made of, within limits. It
// unpacks only in memory.
package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// MaxUnpacked is how many bytes may be read from one archive. Pictures are never read, so they do not count.
const MaxUnpacked = 128 << 20

// ErrMissing is wrapped in the error for a part that the archive does not hold.
var ErrMissing = errors.New("is missing")

// Archive is an open zip file.
type Archive struct {
	ctx   context.Context
	kind  string
	files map[string]*zip.File // by lower-case name
	left  uint64
}

// Open reads the directory of a zip file. Errors call it kind.
func Open(ctx context.Context, kind string, data []byte) (*Archive, error) {
	a := &Archive{ctx: ctx, kind: kind, files: map[string]*zip.File{}, left: MaxUnpacked}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to disk
		return nil, a.Damaged(errors.New("it is cut short or not a zip file"))
	}
	for _, file := range reader.File {
		a.files[key(file.Name)] = file
	}
	return a, nil
}

func key(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Damaged returns the error that tells the user of a fault in this archive.
func (a *Archive) Damaged(cause error) error {
	return fmt.Errorf("the %s is damaged (%w); get a fresh copy or save it again", a.kind, cause)
}

// Read unpacks one part.
func (a *Archive) Read(name string) ([]byte, error) {
	if err := a.ctx.Err(); err != nil {
		return nil, err
	}
	file := a.files[key(name)]
	switch {
	case file == nil:
		return nil, a.Damaged(fmt.Errorf("%q %w", name, ErrMissing))
	case file.Flags&1 != 0:
		return nil, fmt.Errorf("the %s is encrypted; save a copy without the password and add that", a.kind)
	case file.UncompressedSize64 > a.left: // archive/zip holds a part to the size it states
		return nil, fmt.Errorf("the %s unpacks to more than the limit of %d MB of text; split it", a.kind, MaxUnpacked>>20)
	}
	a.left -= file.UncompressedSize64
	part, err := file.Open()
	if err != nil {
		return nil, a.Damaged(fmt.Errorf("%q: %w", name, err))
	}
	defer part.Close()
	data, err := io.ReadAll(part)
	if err != nil {
		return nil, a.Damaged(fmt.Errorf("%q: %w", name, err))
	}
	return data, nil
}
