package scale

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
)

var (
	syllables     = strings.Fields("ba ke lo mi nu ra se ti vo da fen gor hal jin kul mar pel ros tan wes")
	functionWords = strings.Fields("the of and in to was with for on by that from")
	units         = strings.Fields("days km tonnes percent years metres")
)

// word is the n'th made-up word. Common words are short.
func word(n uint64) string {
	base := uint64(len(syllables))
	if n < base {
		return syllables[n]
	}
	return word(n/base-1) + syllables[n%base]
}

// title is the name of the i'th synthetic source. Scattering keeps neighbours' names apart.
func title(i int) string {
	capital := func(w string) string { return strings.ToUpper(w[:1]) + w[1:] }
	const given, scatter = 1009, 7919
	return capital(word(uint64(420+i*scatter%given))) + " " + capital(word(uint64(8420+i)))
}

// synthetic writes the i'th made-up source. It means nothing, but its words
// follow Zipf's law, and it has figures and names earlier sources, some far more than others.
func synthetic(i int) []byte {
	random := dataset.Random(uint64(i))
	vocabulary, earlier := rand.NewZipf(random, 1.15, 8, 500_000), rand.NewZipf(random, 1.05, 20, uint64(i))
	text := fmt.Appendf(nil, "# %s\n\n", title(i))
	for sentence := range 4 + random.IntN(5) {
		if sentence == 0 {
			text = append(text, title(i)+" is a"...)
		} else {
			text = append(text, " The"...)
		}
		for range 5 + random.IntN(8) {
			if text = append(text, " "+word(vocabulary.Uint64()+20)...); random.IntN(2) == 0 {
				text = append(text, " "+functionWords[random.IntN(len(functionWords))]...)
			}
		}
		switch random.IntN(3) {
		case 0:
			text = fmt.Appendf(text, " near %s.", title(int(earlier.Uint64())))
		case 1:
			text = fmt.Appendf(text, " at %d %s.", 2+random.IntN(900), units[random.IntN(len(units))])
		default:
			text = fmt.Appendf(text, " since %d.", 1700+random.IntN(320))
		}
	}
	return append(text, '\n')
}
