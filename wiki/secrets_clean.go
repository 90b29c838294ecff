package wiki

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// cleaning takes secrets out of what was stored without masking: by an earlier
// version of ibid, under earlier rules, or under --keep-secrets. Each step can be done twice.
type cleaning struct {
	*ingest
	history journal.History
	indexed map[string]*provenance.Source
	// revoked says that --keep-secrets no longer holds anywhere.
	revoked bool

	traces *secretTraces
	// rewrites are the files to mask, and hashes what each one's hash becomes.
	rewrites []rewrite
	hashes   map[string]string
	// sole are those among them that may have no other copy.
	sole []string
}

type rewrite struct {
	from, to string
	data     []byte
}

// clean looks through the workspace for secrets if the ledger says that it may hold some.
func (r *ingest) clean(ctx context.Context, revoke bool) error {
	c := &cleaning{ingest: r, revoked: revoke, indexed: map[string]*provenance.Source{}, hashes: map[string]string{}, traces: newSecretTraces()}
	due := revoke
	err := r.view(func(cat *catalog.Catalog) error {
		if due = due || cat.Sources.Unscreened(); due {
			for s := range cat.Sources.Under("") {
				c.indexed[s.Path] = s
			}
		}
		return nil
	})
	if err != nil || !due {
		return err
	}
	if err := inTurn(ctx, c.revoke, c.removeStores, c.survey); err != nil {
		return err
	}
	if r.report.Cleaned = sortedSet(r.report.Cleaned); r.options.DryRun {
		return nil
	}
	if err := r.rescue(c.sole); err != nil {
		return err
	}
	if len(c.traces.claims)+len(c.rewrites) > 0 || revoke {
		if err := inTurn(ctx, c.carryOut, r.eraseUnusedVectors); err != nil {
			return err
		}
	}
	if len(r.report.Cleaned) > 0 {
		r.notice("took secrets that were stored earlier out of %s, and out of the pages, the history and the journal; git's own history, other clones and earlier exports still hold them, so change them",
			display.Count(len(r.report.Cleaned), "source"))
	}
	return r.update(func(cat *catalog.Catalog) { cat.Sources.SetUnscreened(false) })
}

// revoke takes --keep-secrets off every source and folder.
func (c *cleaning) revoke(context.Context) error {
	if !c.revoked || c.options.DryRun {
		return nil
	}
	if err := c.update(func(cat *catalog.Catalog) { cat.Sources.SetUnscreened(true) }); err != nil {
		return err
	}
	files := c.root.Batch()
	err := journal.Versions.Revise(c.journal, &files, func(v *journal.Version) bool { return clearFlag(&v.KeepSecrets) })
	if err == nil {
		err = journal.Roots.Revise(c.journal, &files, func(r *journal.Root) bool { return clearFlag(&r.KeepSecrets) })
	}
	if err != nil {
		return err
	}
	return files.Commit()
}

func clearFlag(flag *bool) (wasSet bool) {
	wasSet, *flag = *flag, false
	return wasSet
}

// suspect reports whether the ledger cannot vouch for a file in raw/.
func (c *cleaning) suspect(path string) bool {
	s := c.indexed[path]
	return s == nil || s.Exposed || s.KeepSecrets
}

// removeStores removes the stores of credentials that ibid copied, as `ibid rm` would.
func (c *cleaning) removeStores(ctx context.Context) (err error) {
	if c.history, err = c.journal.History(); err != nil {
		return err
	}
	var stores, sole []string
	for path, events := range c.history {
		last := journal.Latest(events)
		if !inRaw(path) || last.KeepSecrets || last.Origin == "" || last.MovedTo != "" || !c.suspect(path) {
			continue
		}
		file := path
		if last.Pruned {
			file = historyPath(last.Hash, path)
		}
		if secret.Store(path, c.readKept(file)) == "" {
			continue
		}
		if stores = append(stores, path); c.onlyCopy(ctx, last.Copy) {
			sole = append(sole, file)
		}
	}
	if c.report.Cleaned = append(c.report.Cleaned, stores...); len(stores) == 0 || c.options.DryRun {
		return nil
	}
	if err := c.rescue(sortedSet(sole)); err != nil {
		return err
	}
	if err := c.removeOutright(ctx, stores); err != nil {
		return err
	}
	c.history, err = c.journal.History()
	return err
}

// survey finds the secrets in raw/ and the history.
func (c *cleaning) survey(ctx context.Context) error {
	versions := map[string]journal.Copy{} // by hash
	for _, path := range slices.Sorted(maps.Keys(c.history)) {
		last := journal.Latest(c.history[path])
		for _, record := range c.history[path] {
			version := record.Event.Copy
			version.KeepSecrets = version.KeepSecrets || last.KeepSecrets || versions[version.Hash].KeepSecrets
			versions[version.Hash] = version
		}
		if inRaw(path) && !last.Ended() && c.suspect(path) {
			c.surveySource(ctx, last.Copy)
		}
	}
	entries, _ := c.root.ReadDir(historyFolder) // absent until a source changes
	for i, entry := range entries {
		c.progress("looking for secrets in", "earlier versions", i, len(entries))
		hash, kind, _ := strings.Cut(entry.Name(), ".")
		version, known := versions[hash]
		if !known {
			version.Path = "raw/" + entry.Name()
		}
		c.surveyVersion(ctx, historyFolder+"/"+entry.Name(), hash, version, strings.HasSuffix("."+kind, textSuffix))
	}
	return ctx.Err()
}

func (c *cleaning) surveySource(ctx context.Context, source journal.Copy) {
	data := c.readKept(source.Path)
	m, _ := c.mask(ctx, source, data)
	if !m.changed() {
		return
	}
	c.traces.add(ctx, c.Workspace, m, data)
	// The journal is ahead of the file if a cleaning was cut short.
	taken := cmp.Or(source.OriginHash, source.Hash)
	if edited := hashOf(data) != taken && hashOf(m.Data) != taken; source.Origin == "" || edited && !c.alsoAtOrigin(ctx, m) {
		c.exposed = append(c.exposed, source.Path)
		return
	}
	to := source.Path
	if chunk.IsStandIn(m.Data) && !chunk.IsStandIn(data) && c.root.Gone(to+chunk.StandInSuffix) {
		to += chunk.StandInSuffix
	}
	if c.onlyCopy(ctx, source) && !c.alsoAtOrigin(ctx, m) {
		c.sole = append(c.sole, source.Path)
	}
	c.rewrites, c.hashes[hashOf(data)] = append(c.rewrites, rewrite{source.Path, to, m.Data}), hashOf(m.Data)
	c.report.Cleaned, c.report.Masked = append(c.report.Cleaned, source.Path), append(c.report.Masked, m.list(source.Path)...)
}

// alsoAtOrigin reports whether each secret of an edited copy came from its origin, and so was not typed into it.
func (c *cleaning) alsoAtOrigin(ctx context.Context, copied *maskedFile) bool {
	if !followed(&provenance.Source{Copy: copied.of}) {
		return false
	}
	origin, _ := c.mask(ctx, asOrigin(copied.of), readRegular(copied.of.Origin))
	there := map[string]bool{}
	for _, s := range origin.found {
		there[origin.Text[s.Start:s.End]] = true
	}
	return origin.changed() && !slices.ContainsFunc(copied.found, func(s secret.Secret) bool { return !there[copied.Text[s.Start:s.End]] })
}

func (c *cleaning) surveyVersion(ctx context.Context, file, hash string, version journal.Copy, onlyText bool) {
	path, data := version.Path, c.readKept(file)
	if onlyText {
		version.Path, version.Encoding = path+".txt", ""
	}
	m, _ := c.mask(ctx, version, data)
	if !m.changed() {
		return
	}
	c.traces.add(ctx, c.Workspace, m, data)
	if chunk.IsStandIn(m.Data) && !chunk.IsStandIn(data) { // more than the secrets would go
		c.sole = append(c.sole, file)
	}
	to := file
	if hashOf(data) == hash {
		to, c.hashes[hash] = strings.Replace(file, hash, hashOf(m.Data), 1), hashOf(m.Data)
	}
	c.rewrites, c.report.Cleaned = append(c.rewrites, rewrite{file, to, m.Data}), append(c.report.Cleaned, path)
}

// carryOut scrubs the journal while the files still say what to look for, masks
// those, and makes the ledger and the pages again.
func (c *cleaning) carryOut(ctx context.Context) error {
	files := c.root.Batch()
	files.Add(rebuildingFile, nil) // from here on, the next writer would finish it
	scrubbed, err := c.traces.scrub(c.Workspace, &files)
	if err != nil || !scrubbed && len(c.rewrites) == 0 && !c.revoked {
		return err
	}
	if err := c.rewrite(&files); err != nil {
		return err
	}
	if _, err := c.rebuild(ctx); err != nil {
		return err
	}
	_, err = c.traces.scrub(c.Workspace, &files) // for the edits that the rebuild set aside
	return errors.Join(err, files.Commit())
}

// rewrite gives the journal the new hashes, and then masks the files.
func (c *cleaning) rewrite(files *disk.Batch) error {
	err := journal.Versions.Revise(c.journal, files, func(v *journal.Version) bool {
		before := *v
		for _, hash := range []*string{&v.Hash, &v.OriginHash, &v.Follows} {
			if masked, ok := c.hashes[*hash]; ok {
				*hash = masked
			}
		}
		if v.OriginHash == v.Hash {
			v.OriginHash = ""
		}
		return *v != before
	})
	if err != nil {
		return err
	}
	for _, r := range c.rewrites {
		if files.Add(r.to, r.data); inRaw(r.from) && r.to != r.from {
			last := journal.Latest(c.history[r.from]).Copy
			last.Hash = hashOf(r.data)
			moved := last
			moved.Path, moved.RenamedFrom = r.to, r.from
			journal.Versions.Add(files, r.to, &journal.Version{Copy: moved})
			journal.Versions.Add(files, r.from, &journal.Version{Copy: last, MovedTo: r.to})
		}
	}
	if err := files.Commit(); err != nil {
		return err
	}
	for _, r := range c.rewrites {
		if r.to != r.from {
			if err := c.root.Remove(r.from, r.from); err != nil {
				return err
			}
		}
	}
	return nil
}
