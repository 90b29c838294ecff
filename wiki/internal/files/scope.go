package files

import (
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Scope limits a search to some sources. Package wiki documents its fields.
type Scope struct{ Source, AsOf string }

// Filter selects the sources in scope.
func (s Scope) Filter(c *catalog.Catalog) (provenance.Filter, error) {
	if s == (Scope{}) {
		return provenance.Filter{}, nil
	}
	named, err := SourcesUnder(c, s.Source)
	var ids []uint32
	for _, source := range named {
		if shared := min(len(source.Date), len(s.AsOf)); source.Date[:shared] <= s.AsOf[:shared] {
			ids = append(ids, source.ID)
		}
	}
	return provenance.Only(ids...), err
}
