package chunk

import (
	"path"
	"strings"
)

// titleFromName is the title of a file that states none.
func titleFromName(name string) string {
	base := path.Base(name)
	if title := oneLine(strings.TrimSuffix(base, path.Ext(base))); title != "" {
		return title
	}
	return base
}
