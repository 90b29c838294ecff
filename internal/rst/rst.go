// Package rst tells which sources are reStructuredText, so that a file is shown as it was read. It
// goes by the name alone, and so opens no file. It imports nothing from ibid.
package rst

import (
	"path"
	"strings"
)

// Is reports whether a file is reStructuredText by its name. Sphinx publishes its sources as .rst.txt.
func Is(name string) bool {
	return strings.EqualFold(path.Ext(name), ".rst") || strings.HasSuffix(name, ".rst.txt")
}
