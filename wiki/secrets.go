package wiki

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Secrets are masked at two doors. What ibid copies into raw/ or the history is
// masked first, so that even its hash, from which a short password could be
// guessed, is the masked file's. And whatever is read from raw/ is masked again,
// as a person may have put it there, and their own file is never rewritten.

// MaskedSecret says where a value was masked. It never holds the value.
type MaskedSecret struct {
	Path string `json:"path"`
	// Line counts in the file or, for a format such as PDF, in the text that is read from it.
	Line int `json:"line"`
	// Kind is "password", "private-key", or the like.
	Kind string `json:"kind"`
}

// maskedFile is a file with its secrets masked.
type maskedFile struct {
	chunk.Masked
	// of is the source that it was read as.
	of    journal.Copy
	found []secret.Secret // in Text
}

func (m *maskedFile) changed() bool { return m != nil && m.Text != "" }

func hideSecrets(name, text string) string { return secret.Mask(text, secret.Find(name, text)) }

func sourceName(path string) string { return strings.TrimPrefix(path, "raw/") }

// mask masks a version of a source, unless its secrets are to be kept. If it cannot be read, Data is data.
func (w *Workspace) mask(ctx context.Context, of journal.Copy, data []byte) (m *maskedFile, err error) {
	m = &maskedFile{Masked: chunk.Masked{Data: data}, of: of}
	if of.KeepSecrets {
		return m, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = readerPanic(cause)
		}
	}()
	found := map[[2]string][]secret.Secret{} // by name and text
	masked, err := chunk.Mask(ctx, sourceName(of.Path), data, w.readOptions(of), func(name, text string) string {
		secrets := secret.Find(name, text)
		if len(secrets) > 0 {
			found[[2]string{name, text}] = secrets
		}
		return secret.Mask(text, secrets)
	})
	if err == nil {
		m.Masked, m.found = masked, found[[2]string{masked.Name, masked.Text}]
	}
	return m, err
}

func readerPanic(cause any) error {
	return fmt.Errorf("ibid failed to read it (%v); please report this, and save it in another format meanwhile", cause)
}

// document reads a masked file.
func (w *Workspace) document(ctx context.Context, m *maskedFile) (*chunk.Document, error) {
	if m.Document != nil {
		return m.Document, nil
	}
	return chunk.Read(ctx, sourceName(m.of.Path), m.Data, w.readOptions(m.of))
}

// readMasked reads a version of a source as the ledger may hold it.
func (w *Workspace) readMasked(ctx context.Context, of journal.Copy, data []byte) (*chunk.Document, *maskedFile, error) {
	m, unmasked := w.mask(ctx, of, data)
	if unmasked != nil {
		_, err := w.document(ctx, m) // which has the better words for most causes
		return nil, nil, cmp.Or(err, unmasked)
	}
	doc, err := w.document(ctx, m)
	return doc, m, err
}

// list says where the secrets were, under the name that the user knows the file by.
func (m *maskedFile) list(name string) (listed []MaskedSecret) {
	line, at := 1, 0
	for _, s := range m.found {
		line, at = line+strings.Count(m.Text[at:s.Start], "\n"), s.Start
		listed = append(listed, MaskedSecret{name, line, s.Rule})
	}
	if len(listed) == 0 { // it was in the title, or in markup that is not read
		return []MaskedSecret{{name, 1, "secret"}}
	}
	return listed
}

// asOrigin is a source as its origin is to be read, which for a stand-in is in another format.
func asOrigin(of journal.Copy) journal.Copy {
	if chunk.OriginalName(of.Origin) == of.Origin {
		of.Path = chunk.OriginalName(of.Path)
	}
	return of
}

// sameAtOrigin reports whether data, found at a source's origin, is what ibid last took from there.
func (w *Workspace) sameAtOrigin(ctx context.Context, of journal.Copy, data []byte) bool {
	last := cmp.Or(of.OriginHash, of.Hash)
	if hashOf(data) == last || asOrigin(of) != of && chunk.StandsFor(w.readKept(of.Path), data) {
		return true
	}
	m, _ := w.mask(ctx, asOrigin(of), data)
	return hashOf(m.Data) == last
}
