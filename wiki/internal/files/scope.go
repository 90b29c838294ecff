package files

import (
	"github.com/ibid-wiki/ibid/internal/text/date"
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
		if date.Compare(source.Date, s.AsOf) <= 0 {
			ids = append(ids, source.ID)
		}
	}
	return provenance.Only(ids...), err
}
