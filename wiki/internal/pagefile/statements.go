package pagefile

import (
	"context"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance/verify"
)

// Statements returns the statements of a file, which may be a page of ibid's own.
func Statements(ctx context.Context, name string, data []byte, options chunk.Options) ([]verify.Statement, error) {
	return verify.Read(ctx, name, data, options, func(markdown string) verify.Page {
		file := Parse(markdown)
		return verify.Page{Index: IsIndex(markdown), Unedited: !file.Edited, Notes: file.Own.Notes}
	})
}
