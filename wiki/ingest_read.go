package wiki

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
	"github.com/ibid-wiki/ibid/wiki/internal/journal"
)

// outcome is what becomes of an input.
type outcome int

const (
	undecided outcome = iota
	repeated          // another input of this run is the same source
	skipped
	failed
	unchanged
	added
	updated
	renamed
)

// input is one file on its way in.
type input struct {
	name     string // as the user would call it
	file     string // to read, unless data is given
	data     []byte
	size     int
	origin   string
	want     string // its path in raw/, if that is free
	inRaw    bool
	commit   string
	encoding string // of its folder

	hash     string
	old      *catalog.Source // the source that it is a version of
	copyData []byte          // what raw/ holds of old, if that is not data
	copyHash string          // "" if raw/ lacks it

	outcome outcome
	reason  string
	copy    journal.Copy
	draft   *catalog.Draft
}

func (in *input) end(result outcome, reason string) { in.outcome, in.reason = result, reason }

// intake decides what each input is, and reads those that are new. It writes nothing.
type intake struct {
	*Workspace
	host  string
	given journal.Given
	// claimed holds the sources that an input is a version of, and accounted
	// those among them that were found at their origin or under a new name.
	claimed, accounted map[uint32]bool
	// taken holds the origins and, in lower case, the paths that this run has used.
	taken map[string]bool
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func (t *intake) read(ctx context.Context, inputs []*input) error {
	each := func(do func(*input)) error {
		return parallel.Each(ctx, len(inputs), func(i int) error {
			do(inputs[i])
			return ctx.Err()
		})
	}
	inOrder := func(do func(*catalog.Catalog, *input)) error {
		return t.view(func(c *catalog.Catalog) error {
			for _, in := range inputs {
				if in.outcome == undecided {
					do(c, in)
				}
			}
			return nil
		})
	}
	if err := inOrder(t.identify); err != nil {
		return err
	}
	if err := each(t.load); err != nil {
		return err
	}
	if err := inOrder(t.decide); err != nil {
		return err
	}
	return each(func(in *input) { t.analyse(ctx, in) })
}

// identify finds the source that an input is a version of.
func (t *intake) identify(c *catalog.Catalog, in *input) {
	identity := in.origin
	if in.inRaw {
		identity, in.old = strings.ToLower(in.want), c.SourceAt(in.want)
	} else if in.origin != "" {
		in.old = c.SourceFrom(in.origin)
	}
	switch {
	case in.inRaw && in.old != nil && in.old.Path != in.want && !gone(t.file(in.old.Path)):
		in.end(failed, "its name differs only in case from "+in.old.Path+"; rename one of them")
	case identity != "" && t.taken[identity] || in.old != nil && t.claimed[in.old.ID]:
		in.end(repeated, "")
	case in.old != nil:
		t.claimed[in.old.ID], t.accounted[in.old.ID] = true, !in.inRaw
	}
	if !in.inRaw {
		t.taken[identity] = true
	}
}

func (t *intake) load(in *input) {
	if in.outcome != undecided {
		return
	}
	if in.size > chunk.MaxFileSize {
		in.end(failed, fmt.Sprintf("it is larger than the limit of %d MB; split it into smaller files", chunk.MaxFileSize>>20))
		return
	}
	if in.file != "" {
		var err error
		var problem *fs.PathError
		if in.data, err = os.ReadFile(in.file); errors.As(err, &problem) {
			in.end(failed, "it cannot be read: "+problem.Err.Error())
			return
		}
	}
	if gather.Secret(in.data) {
		in.end(skipped, "a private key")
		return
	}
	in.hash = hashOf(in.data)
	if in.inRaw {
		in.copyHash = in.hash
	} else if in.old != nil {
		if data, err := os.ReadFile(t.file(in.old.Path)); err == nil {
			in.copyData, in.copyHash = data, hashOf(data)
		}
	}
}

func (t *intake) decide(c *catalog.Catalog, in *input) {
	switch {
	case in.old == nil:
		t.decideNew(c, in)
	case in.inRaw && t.accounted[in.old.ID]: // an earlier input of this batch renamed it
		in.end(repeated, "")
	default:
		t.decideKnown(in)
	}
	in.copy.Title, in.copy.Date = cmp.Or(t.given.Title, in.copy.Title), cmp.Or(t.given.Date, in.copy.Date)
	in.copy.Encoding = cmp.Or(t.given.Encoding, in.copy.Encoding, in.encoding)
	if in.outcome == updated && in.copy == in.old.Copy {
		in.outcome = unchanged
	}
}

// decideKnown weighs three versions: the one indexed, the copy in raw/ and the origin.
func (t *intake) decideKnown(in *input) {
	in.outcome, in.copy = updated, in.old.Copy
	atOrigin := cmp.Or(in.old.OriginHash, in.old.Hash) // as last seen
	copyEdited := in.copyHash != "" && in.copyHash != atOrigin && (in.inRaw || in.copyHash != in.hash)
	switch {
	case copyEdited && !in.inRaw && in.hash != atOrigin:
		in.end(failed, "both it and its copy "+in.old.Path+" have changed; make them the same, or delete the copy to take this one")
	case copyEdited:
		if !in.inRaw {
			in.data, in.hash = in.copyData, in.copyHash
		}
		if in.copy.Hash = in.hash; in.old.Origin != "" {
			in.copy.OriginHash = atOrigin
		}
	case in.hash != in.old.Hash:
		in.copy.Hash, in.copy.OriginHash, in.copy.Commit = in.hash, "", in.commit
	default:
		in.copy.OriginHash = ""
	}
	if in.inRaw {
		in.copy.Path = in.want
	} else {
		in.copy.Host = t.host
	}
}

func (t *intake) decideNew(c *catalog.Catalog, in *input) {
	in.outcome, in.copy = added, journal.Copy{Path: in.want, Hash: in.hash, Origin: in.origin, Commit: in.commit}
	if in.inRaw && t.taken[strings.ToLower(in.want)] {
		in.end(repeated, "")
		return
	}
	if in.origin != "" {
		in.copy.Host = t.host
	}
	for s := range c.SourcesHolding(in.hash) {
		if !t.accounted[s.ID] && t.movedTo(s, in) && (in.old == nil || s.Path == in.want) {
			in.old = s
		}
	}
	if !in.inRaw {
		t.place(c, in)
	}
	t.taken[strings.ToLower(in.copy.Path)] = true
	if in.old == nil || in.outcome == failed {
		return
	}
	t.claimed[in.old.ID], t.accounted[in.old.ID] = true, true
	in.outcome, in.copy.Given, in.copy.RenamedFrom = renamed, in.old.Given, in.old.RenamedFrom
	if in.origin == "" {
		in.copy.Origin, in.copy.Host, in.copy.OriginHash, in.copy.Commit = in.old.Origin, in.old.Host, in.old.OriginHash, in.old.Commit
	}
	if in.copy.Path != in.old.Path {
		in.copy.RenamedFrom = in.old.Path
	} else if in.origin == "" {
		in.outcome = updated
	}
}

// movedTo reports whether an input with a source's content is that source under a new name.
func (t *intake) movedTo(s *catalog.Source, in *input) bool {
	if in.inRaw {
		return gone(t.file(s.Path))
	}
	if in.origin == "" || !followed(s) || !gone(s.Origin) {
		return false
	}
	data, err := os.ReadFile(t.file(s.Path))
	return err != nil || hashOf(data) == in.hash // an edited copy must not be lost
}

// place finds an input a path in raw/: the one that it wants, else with -2, -3 and so on.
func (t *intake) place(c *catalog.Catalog, in *input) {
	extension := path.Ext(in.want)
	for n := 1; ; n++ {
		if n > 1 {
			in.copy.Path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(in.want, extension), n, extension)
		}
		holder := c.SourceAt(in.copy.Path)
		if t.taken[strings.ToLower(in.copy.Path)] || holder != nil && holder != in.old && !t.adopts(in, holder) {
			continue
		}
		info, err := os.Lstat(t.file(in.copy.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			in.old = cmp.Or(holder, in.old)
			return
		case err != nil:
			in.end(failed, fmt.Sprintf("it cannot be stored as %s (%v); rename it", in.copy.Path, errors.Unwrap(err)))
			return
		case info.Mode().IsRegular():
			if data, err := os.ReadFile(t.file(in.copy.Path)); err == nil && hashOf(data) == in.hash {
				in.old, in.copyHash = cmp.Or(holder, in.old), in.hash
				return
			}
		}
	}
}

// adopts reports whether an input is the same file as a source that has no origin on this machine.
func (t *intake) adopts(in *input, s *catalog.Source) bool {
	return s.Hash == in.hash && !t.accounted[s.ID] && (s.Origin == "" || s.Host != t.host || in.origin == "")
}

func (t *intake) analyse(ctx context.Context, in *input) {
	if in.outcome < added {
		return
	}
	doc, err := chunk.Read(ctx, strings.TrimPrefix(in.copy.Path, "raw/"), in.data, chunk.Options{Encoding: in.copy.Encoding, PDFEngine: t.settings.PDFEngine})
	switch {
	case errors.Is(err, chunk.ErrBinary) && in.old == nil:
		in.end(skipped, err.Error())
	case err != nil:
		in.end(failed, err.Error())
	default:
		in.draft = catalog.NewDraft(in.copy, doc)
	}
}
