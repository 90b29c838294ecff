package wiki

import (
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// addPage adds what was downloaded from an address. An origin without a
// fingerprint fits several addresses, so only the first of them takes its source over.
func (f *found) addPage(address, name string, data []byte) {
	origin := gather.Origin(address)
	former := slices.DeleteFunc(gather.FormerOrigins(address), func(former string) bool {
		return slices.ContainsFunc(f.inputs, func(in *input) bool { return slices.Contains(in.formerOrigins, former) })
	})
	f.inputs = append(f.inputs, &input{name: origin, data: data, size: len(data), origin: origin, formerOrigins: former, want: rawPath(name), named: true})
}
