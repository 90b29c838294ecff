package wiki

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/verify"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// VerifyFile is Verify for a file in any format that Ingest reads, or for the
// markdown files below a folder. One of those that cannot be read counts as
// an Unsupported statement.
func (w *Workspace) VerifyFile(ctx context.Context, path string, options VerifyOptions) ([]Verification, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("read the text to verify: %w", err)
	}
	var results []Verification
	if info.IsDir() {
		results, err = w.statementsBelow(ctx, path, options)
	} else if results, err = w.statementsOf(ctx, path, options); err != nil {
		err = fmt.Errorf("read %s: %w", path, err)
	}
	if err != nil {
		return nil, err
	}
	return w.verifyAsAsked(ctx, results, options)
}

// statementsBelow reads a folder's markdown. It passes over hidden files and follows no link.
func (w *Workspace) statementsBelow(ctx context.Context, folder string, options VerifyOptions) (results []Verification, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("read %s: %w", folder, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || !entry.Type().IsRegular() || !slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(name))) {
			return nil
		}
		path := filepath.Join(folder, filepath.FromSlash(name))
		found, err := w.statementsOf(ctx, path, options)
		if err != nil {
			found = []Verification{{File: path, Line: 1, Verdict: Unsupported, Judge: gate.ByRules, Reason: "the file cannot be read: " + err.Error(), Citations: []Citation{}}}
		}
		results = append(results, found...)
		return ctx.Err()
	})
	return results, err
}

func (w *Workspace) statementsOf(ctx context.Context, path string, options VerifyOptions) ([]Verification, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, chunk.MaxFileSize+1))
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	return w.statementsIn(ctx, path, data, options)
}

// statementsIn returns a verification, as yet with no verdict, for each statement of a file.
func (w *Workspace) statementsIn(ctx context.Context, path string, data []byte, options VerifyOptions) ([]Verification, error) {
	statements, err := pagefile.Statements(ctx, filepath.ToSlash(path), data, chunk.Options{Encoding: options.Encoding, PDFEngine: w.folder.Settings.PDFEngine})
	results := make([]Verification, len(statements))
	for i, s := range statements {
		results[i] = awaiting(s)
		results[i].File = path
	}
	return results, err
}

func awaiting(s verify.Statement) Verification {
	return Verification{Text: s.Text, ReadAs: s.ReadAs, Line: s.Line, Page: s.Page, statement: s}
}
