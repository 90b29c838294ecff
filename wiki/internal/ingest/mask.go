package ingest

import (
	"cmp"
	"context"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// screen skips a store of credentials, and masks what comes from outside the
// workspace, so that all later steps know only the masked file.
func (t *intake) screen(ctx context.Context, in *input) {
	in.keepSecrets = in.keepSecrets || t.given.KeepSecrets || in.old != nil && in.old.KeepSecrets || in.inRaw && journal.Latest(in.events).KeepSecrets
	if reason := secret.Store(in.want, in.data); reason != "" && !in.keepSecrets {
		in.end(skipped, reason)
		return
	}
	of := journal.Copy{Path: in.want}
	if in.old != nil {
		of = files.AsOrigin(in.old.Copy)
	}
	switch {
	case in.inRaw, in.hash == in.copyHash, in.old != nil && in.copyHash != "" && in.hash == in.old.OriginHash: // nothing will be copied
		return
	case in.old != nil && !in.keepSecrets && in.copyHash == in.old.Hash && in.old.OriginHash == "" && chunk.StandsFor(in.copyData, in.data):
		in.data, in.hash = in.copyData, in.copyHash
		return
	}
	if of.KeepSecrets = in.keepSecrets; (of.Encoding == "" || in.named) && !plainUTF8(in.data) {
		of.Encoding = cmp.Or(t.given.Encoding, in.encoding, of.Encoding)
	}
	m, err := t.Mask(ctx, of, in.data)
	if err != nil {
		return // analyse tries again, when the encoding is settled
	}
	if in.masked, in.data = m, m.Data; m.Changed() {
		in.hash = files.Hash(m.Data)
	}
	if in.want = of.Path; m.Changed() && chunk.IsStandIn(m.Data) {
		in.want = chunk.OriginalName(of.Path) + chunk.StandInSuffix
	}
	in.restyled = in.old != nil && in.want != in.old.Path
}

// readScreened reads an input as the ledger may hold it. exposed reports that its file in raw/ holds more.
func (t *intake) readScreened(ctx context.Context, in *input) (doc *chunk.Document, exposed bool, err error) {
	if m := in.masked; m != nil && m.Of.Path == files.AsOrigin(in.copy).Path && m.Of.Encoding == in.copy.Encoding && m.Of.KeepSecrets == in.copy.KeepSecrets {
		doc, err = t.Document(ctx, m)
		return doc, false, err
	}
	doc, m, err := t.ReadMasked(ctx, in.copy, in.data)
	if !m.Changed() {
		return doc, false, err
	}
	if in.masked = m; in.hash == in.copyHash {
		return doc, true, err
	}
	in.data, in.hash = m.Data, files.Hash(m.Data)
	in.copy.Hash = in.hash
	return doc, false, err
}

// ownWork reports whether a file in raw/ may hold what a person wrote there and nowhere else.
func ownWork(of journal.Copy) bool { return of.Origin == "" || of.OriginHash != "" }

// reportExposed names the files in raw/ whose secrets are masked everywhere but there.
func reportExposed(w *files.Folder, paths []string) {
	if paths = files.SortedSet(paths); len(paths) > 0 {
		w.Notice("secrets remain in %s, which may be your only copy and so is left as it is; they are masked everywhere else, so take them out before you share raw/", files.NameFiles(paths))
	}
}
