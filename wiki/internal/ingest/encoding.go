package ingest

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// encodingNews holds the sources that had another encoding than the one given for their folder.
type encodingNews struct{ kept, replaced []*provenance.Source }

// decideEncoding settles the encoding of an input that needs one. A flag for a folder
// replaces what that folder was given before, but not what a file was given by itself.
func (t *intake) decideEncoding(in *input) {
	wanted, had := cmp.Or(t.given.Encoding, in.encoding), in.copy.Encoding
	switch {
	case wanted == "" || plainUTF8(in.data):
	case had == "" || in.named:
		in.copy.Encoding = wanted
	case t.given.Encoding == "" || t.found.everything || sameEncoding(wanted, had) || in.old == nil:
	case in.inLocalFolder && !slices.ContainsFunc(in.inherited, func(folder string) bool { return sameEncoding(folder, had) }):
		t.encodings.kept = append(t.encodings.kept, in.old)
	default:
		in.copy.Encoding, t.encodings.replaced = wanted, append(t.encodings.replaced, in.old)
	}
}

// plainUTF8 reports whether data reads the same whatever encoding is named.
// UTF-16 is known by its NULs, and ISO-2022 by its escapes.
func plainUTF8(data []byte) bool { return utf8.Valid(data) && !bytes.ContainsAny(data, "\x00\x1b") }

func sameEncoding(a, b string) bool {
	first, _ := htmlindex.Get(a)
	second, _ := htmlindex.Get(b)
	return first == second
}

func (r *Run) reportEncodings() {
	if kept := r.plan.encodings.kept; len(kept) > 0 {
		r.Notice("--encoding %s leaves out %s, for which another was given (%s); to change that, name the file itself",
			r.Options.Encoding, files.NameSources(kept), kept[0].Encoding)
	}
	if replaced := r.plan.encodings.replaced; len(replaced) > 0 {
		r.Notice("--encoding %s replaces %s for %s", r.Options.Encoding, replaced[0].Encoding, files.NameSources(replaced))
	}
}
