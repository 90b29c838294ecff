package wiki

import (
	"cmp"
	"context"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance/journal"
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
		of = asOrigin(in.old.Copy)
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
	m, err := t.mask(ctx, of, in.data)
	if err != nil {
		return // analyse tries again, when the encoding is settled
	}
	if in.masked, in.data = m, m.Data; m.changed() {
		in.hash = hashOf(m.Data)
	}
	if in.want = of.Path; m.changed() && chunk.IsStandIn(m.Data) {
		in.want = chunk.OriginalName(of.Path) + chunk.StandInSuffix
	}
	in.restyled = in.old != nil && in.want != in.old.Path
}

// readScreened reads an input as the ledger may hold it. exposed reports that its file in raw/ holds more.
func (t *intake) readScreened(ctx context.Context, in *input) (doc *chunk.Document, exposed bool, err error) {
	if m := in.masked; m != nil && m.of.Path == asOrigin(in.copy).Path && m.of.Encoding == in.copy.Encoding && m.of.KeepSecrets == in.copy.KeepSecrets {
		doc, err = t.document(ctx, m)
		return doc, false, err
	}
	doc, m, err := t.readMasked(ctx, in.copy, in.data)
	if !m.changed() {
		return doc, false, err
	}
	if in.masked = m; in.hash == in.copyHash {
		return doc, true, err
	}
	in.data, in.hash = m.Data, hashOf(m.Data)
	in.copy.Hash = in.hash
	return doc, false, err
}

// keepMasked stages for the history a version of a source that the ledger never held, and returns its hash.
func (w *writer) keepMasked(ctx context.Context, files *disk.Batch, of journal.Copy, data []byte) string {
	m, _ := w.mask(ctx, of, data) // what cannot be read cannot be masked, and must not be lost
	hash := hashOf(m.Data)
	files.Add(historyPath(hash, of.Path), m.Data)
	return hash
}

// ownWork reports whether a file in raw/ may hold what a person wrote there and nowhere else.
func ownWork(of journal.Copy) bool { return of.Origin == "" || of.OriginHash != "" }

// reportExposed names the files in raw/ whose secrets are masked everywhere but there.
func (w *Workspace) reportExposed(paths []string) {
	if paths = sortedSet(paths); len(paths) > 0 {
		w.notice("secrets remain in %s, which may be your only copy and so is left as it is; they are masked everywhere else, so take them out before you share raw/", firstOf(paths))
	}
}

// firstOf names the first of some files and counts the rest.
func firstOf(paths []string) string { return display.AndOthers(paths[0], len(paths), "file") }
