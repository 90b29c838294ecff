package files

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// MaskedSecret says where a value was masked. Package wiki documents its fields.
type MaskedSecret struct {
	Path string
	Line int
	Kind string
}

// Secrets are masked at two doors. What ibid copies into raw/ or the history is
// masked first, so that even its hash, from which a short password could be
// guessed, is the masked file's. And whatever is read from raw/ is masked again,
// as a person may have put it there, and their own file is never rewritten.

// MaskedFile is a file with its secrets masked.
type MaskedFile struct {
	chunk.Masked
	// Of is the source that it was read as.
	Of    journal.Copy
	Found []secret.Secret // in Text
}

func (m *MaskedFile) Changed() bool { return m != nil && m.Text != "" }

func HideSecrets(name, text string) string { return secret.Mask(text, secret.Find(name, text)) }

func SourceName(path string) string { return strings.TrimPrefix(path, "raw/") }

// Mask masks a version of a source, unless its secrets are to be kept. If it cannot be read, Data is data.
func (w *Folder) Mask(ctx context.Context, of journal.Copy, data []byte) (m *MaskedFile, err error) {
	m = &MaskedFile{Masked: chunk.Masked{Data: data}, Of: of}
	if of.KeepSecrets {
		return m, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = ReaderPanic(cause)
		}
	}()
	found := map[[2]string][]secret.Secret{} // by name and text
	masked, err := chunk.Mask(ctx, SourceName(of.Path), data, w.ReadOptions(of), func(name, text string) string {
		secrets := secret.Find(name, text)
		if len(secrets) > 0 {
			found[[2]string{name, text}] = secrets
		}
		return secret.Mask(text, secrets)
	})
	if err == nil {
		m.Masked, m.Found = masked, found[[2]string{masked.Name, masked.Text}]
	}
	return m, err
}

func ReaderPanic(cause any) error {
	return fmt.Errorf("ibid failed to read it (%v); please report this, and save it in another format meanwhile", cause)
}

// Document reads a masked file.
func (w *Folder) Document(ctx context.Context, m *MaskedFile) (*chunk.Document, error) {
	if m.Document != nil {
		return m.Document, nil
	}
	return chunk.Read(ctx, SourceName(m.Of.Path), m.Data, w.ReadOptions(m.Of))
}

// ReadMasked reads a version of a source as the ledger may hold it.
func (w *Folder) ReadMasked(ctx context.Context, of journal.Copy, data []byte) (*chunk.Document, *MaskedFile, error) {
	m, unmasked := w.Mask(ctx, of, data)
	if unmasked != nil {
		_, err := w.Document(ctx, m) // which has the better words for most causes
		return nil, nil, cmp.Or(err, unmasked)
	}
	doc, err := w.Document(ctx, m)
	return doc, m, err
}

// List says where the secrets were, under the name that the user knows the file by.
func (m *MaskedFile) List(name string) (listed []MaskedSecret) {
	line, at := 1, 0
	for _, s := range m.Found {
		line, at = line+strings.Count(m.Text[at:s.Start], "\n"), s.Start
		listed = append(listed, MaskedSecret{name, line, s.Rule})
	}
	if len(listed) == 0 { // it was in the title, or in markup that is not read
		return []MaskedSecret{{name, 1, "secret"}}
	}
	return listed
}

// AsOrigin is a source as its origin is to be read, which for a stand-in is in another format.
func AsOrigin(of journal.Copy) journal.Copy {
	if chunk.OriginalName(of.Origin) == of.Origin {
		of.Path = chunk.OriginalName(of.Path)
	}
	return of
}

// SameAtOrigin reports whether data, found at a source's origin, is what ibid last took from there.
func (w *Folder) SameAtOrigin(ctx context.Context, of journal.Copy, data []byte) bool {
	last := cmp.Or(of.OriginHash, of.Hash)
	if Hash(data) == last || AsOrigin(of) != of && chunk.StandsFor(w.Content(of.Path), data) {
		return true
	}
	m, _ := w.Mask(ctx, AsOrigin(of), data)
	return Hash(m.Data) == last
}

func (w *Folder) ReadOptions(of journal.Copy) chunk.Options {
	return chunk.Options{Encoding: of.Encoding, PDFEngine: w.Settings.PDFEngine}
}
