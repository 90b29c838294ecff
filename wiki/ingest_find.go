package wiki

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// thisHost names this machine without saying what it is called.
var thisHost = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	if id, err := os.ReadFile("/etc/machine-id"); err == nil && len(id) > 1 {
		name = string(id)
	}
	sum := sha256.Sum256([]byte("ibid " + name))
	return fmt.Sprintf("%x", sum[:4])
})

// found is what an ingest is to look at.
type found struct {
	inputs []*input
	// listed are the folders and repositories whose files were all listed, as
	// origins that end in a separator, with the folder in raw/ that each fills.
	listed map[string]string
	// everything is set when no path was given.
	everything bool
	// origins are those of the inputs.
	origins map[string]bool
}

func (r *ingest) find(ctx context.Context) (*found, error) {
	f := &found{listed: map[string]string{}, everything: len(r.options.Paths)+len(r.options.Files) == 0}
	var err error
	if r.known, err = r.folders(); err != nil {
		return f, err
	}
	if f.everything {
		return f, r.findKnown(ctx, f)
	}
	for _, file := range r.options.Files {
		name := path.Base(strings.ReplaceAll(file.Name, `\`, "/"))
		f.inputs = append(f.inputs, &input{name: file.Name, want: rawPath(name), data: file.Data, size: len(file.Data), named: true})
	}
	for _, arg := range r.options.Paths {
		if address, bare := gather.BareAddress(arg); bare {
			err = r.findRemote(ctx, f, address)
		} else if _, missing := os.Lstat(arg); missing == nil || !gather.IsURL(arg) {
			err = r.findLocal(ctx, f, arg)
		} else {
			err = r.findRemote(ctx, f, arg)
		}
		if ctx.Err() != nil {
			return f, ctx.Err()
		} else if err != nil {
			r.report.Failed = append(r.report.Failed, failure(gather.Redact(arg), err))
		}
	}
	return f, nil
}

func failure(name string, err error) FileProblem {
	return FileProblem{name, strings.TrimPrefix(err.Error(), name+": ")}
}

// rawPath places names under raw/, replacing what cannot be written down or would lead out of it.
func rawPath(names ...string) string {
	clean := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar {
			return '_'
		}
		return r
	}, path.Clean("/"+path.Join(names...)))
	if clean == "/" {
		clean = "/unnamed"
	}
	const longest = 240 // of the 255 bytes that disks allow a name, leaving room for "-2"
	folder, name := path.Split(clean)
	if kind := extension(name); len(name) > longest {
		name = strings.ToValidUTF8(name[:longest-len(kind)], "") + kind
	}
	return "raw" + folder + name
}

// extension is a name's last dot and what follows it, if that is short enough to say what kind of file it is.
func extension(name string) string {
	if kind := path.Ext(name); len(kind) <= 16 {
		return kind
	}
	return ""
}

// walk lists a root's files, reports what it leaves out, and says whether it saw all of them.
func (r *ingest) walk(ctx context.Context, root string, options gather.Options) (files []gather.File, whole bool, err error) {
	options.Workspace = r.dir
	files, skipped, err := gather.Walk(ctx, root, options)
	whole = err == nil
	for _, skip := range skipped {
		if problem := (FileProblem{skip.Path, skip.Reason}); skip.Failed {
			r.report.Failed, whole = append(r.report.Failed, problem), false
		} else if !r.skipped[problem] { // followed folders may overlap
			r.report.Skipped, r.skipped[problem] = append(r.report.Skipped, problem), true
		}
	}
	return files, whole, err
}

func (r *ingest) findLocal(ctx context.Context, f *found, arg string) error {
	origin, err := filepath.Abs(arg)
	if err != nil {
		return err
	}
	if inside, ok := r.withinRaw(origin); ok {
		return r.findInRaw(ctx, f, inside)
	}
	if info, err := os.Stat(origin); err == nil && info.IsDir() {
		if err := r.inheritPatterns(origin); err != nil {
			return err
		}
	}
	return r.findUnder(ctx, f, arg, r.knownRoot(origin))
}

// findUnder lists a file or a folder on this machine. name is how the user wrote it.
func (r *ingest) findUnder(ctx context.Context, f *found, name string, root journal.Root) error {
	options := r.known.walkOptions(root)
	info, err := os.Stat(root.Origin)
	lone := err == nil && !info.IsDir()
	if lone { // named outright, so only this run's patterns apply
		options.Exclude = r.options.Exclude
	}
	files, whole, err := r.walk(ctx, name, options)
	if err != nil {
		return err
	}
	if lone {
		for _, file := range files {
			f.inputs = append(f.inputs, &input{name: name, file: file.Path, size: int(file.Size), origin: root.Origin, want: rawPath(file.Rel), named: true})
		}
		return nil
	}
	folder, commit := filepath.Base(root.Origin), gather.Commit(root.Origin)
	inherited := r.encodingsAbove(root.Origin)
	for _, file := range files {
		f.inputs = append(f.inputs, &input{
			name: file.Path, file: file.Path, size: int(file.Size), commit: commit, encoding: root.Encoding, inherited: inherited, inLocalFolder: true,
			origin: filepath.Join(root.Origin, filepath.FromSlash(file.Rel)), want: rawPath(folder, file.Rel), keepSecrets: root.KeepSecrets,
		})
	}
	if whole {
		f.listed[root.Origin+string(filepath.Separator)] = rawPath(folder) + "/"
		r.recallMoved(f, root.Origin, f.inputs[len(f.inputs)-len(files):])
	}
	return nil
}

// withinRaw returns the path in the workspace of a file that is in raw/, or is reached through it.
func (w *Workspace) withinRaw(file string) (string, bool) {
	raw := filepath.Join(withoutLinks(w.dir), "raw")
	for above, rest := file, ""; above != filepath.Dir(above); above, rest = filepath.Dir(above), filepath.Join(filepath.Base(above), rest) {
		if inside, err := filepath.Rel(raw, filepath.Join(withoutLinks(above), rest)); err == nil && filepath.IsLocal(inside) {
			return path.Join("raw", filepath.ToSlash(inside)), true
		}
	}
	return "", false
}

// findInRaw lists the files at a path of the workspace, which is raw or lies in it.
func (r *ingest) findInRaw(ctx context.Context, f *found, top string) error {
	if err := r.root.Enter(top); errors.Is(err, disk.ErrLink) && top != "raw" {
		r.report.Skipped = append(r.report.Skipped, FileProblem{top, "a link"})
		return nil
	} else if err != nil {
		return err
	}
	files, _, err := r.walk(ctx, r.file(top), gather.Options{Exclude: r.options.Exclude, NoGitIgnore: true, KeepSecrets: true}) // the journal says which may stay
	for _, file := range files {
		inside, _ := filepath.Rel(r.dir, file.Path)
		at := filepath.ToSlash(inside)
		if !utf8.ValidString(at) || strings.ContainsFunc(at, unicode.IsControl) {
			r.report.Failed = append(r.report.Failed, FileProblem{at, "its name holds control characters or is not UTF-8; rename it"})
			continue
		}
		f.inputs = append(f.inputs, &input{name: at, file: file.Path, size: int(file.Size), want: at, inRaw: true})
	}
	return err
}

func (r *ingest) findRemote(ctx context.Context, f *found, address string) error {
	origin := gather.Redact(address)
	if !gather.IsGitURL(address) {
		name, data, err := gather.Download(ctx, address, chunk.MaxFileSize)
		if err == nil {
			f.addPage(address, name, data)
		}
		return err
	}
	checkout := r.file(path.Join(scratchFolder, settings.FolderFor(origin)))
	folder, commit, err := gather.Clone(ctx, address, checkout)
	if err != nil {
		return err
	}
	origin = strings.TrimSuffix(origin, "/") + "/"
	root := journal.Root{Origin: origin}
	if r.settlePatterns(&root, nil) {
		r.roots = append(r.roots, root)
	}
	files, skipped, err := gather.Walk(ctx, checkout, gather.Options{Exclude: root.Exclude, KeepSecrets: r.options.KeepSecrets, Checkout: true})
	if err != nil {
		return err
	}
	for _, skip := range skipped {
		r.report.Skipped = append(r.report.Skipped, FileProblem{origin + filepath.ToSlash(strings.TrimPrefix(skip.Path, checkout+string(filepath.Separator))), skip.Reason})
	}
	for _, file := range files {
		f.inputs = append(f.inputs, &input{
			name: origin + file.Rel, file: file.Path, size: int(file.Size), commit: commit,
			origin: origin + file.Rel, want: rawPath(folder, file.Rel),
		})
	}
	f.listed[origin] = rawPath(folder) + "/"
	return nil
}

// followed reports whether a source's origin is a file on this machine.
func followed(s *provenance.Source) bool { return s.Host == thisHost() && filepath.IsAbs(s.Origin) }

// findKnown lists the folders and files that were ingested before, then raw/.
func (r *ingest) findKnown(ctx context.Context, f *found) (err error) {
	var roots []journal.Root
	for _, root := range r.known.local {
		origin := cmp.Or(r.movedTo(root), root.Origin)
		if !gone(origin) && !slices.ContainsFunc(roots, func(other journal.Root) bool { return other.Origin == origin }) {
			roots = append(roots, r.knownRoot(origin))
		}
	}
	for _, root := range roots {
		if err := r.findUnder(ctx, f, root.Origin, root); err != nil {
			r.report.Failed = append(r.report.Failed, failure(root.Origin, err))
		}
	}
	if !r.root.Gone("raw") {
		err = r.findInRaw(ctx, f, "raw")
	}
	if err != nil {
		return err
	}
	unknown := map[string]*input{} // in raw/, by path
	for _, in := range f.inputs {
		if in.inRaw {
			unknown[in.want] = in
		}
	}
	var copyless, adrift []*provenance.Source
	err = r.view(func(c *catalog.Catalog) error {
		for s := range c.Sources.Under("") {
			if followed(s) && !f.covers(s) {
				if info, err := os.Stat(s.Origin); err == nil && info.Mode().IsRegular() {
					f.inputs = append(f.inputs, &input{name: s.Origin, file: s.Origin, size: int(info.Size()), origin: s.Origin, want: s.Path})
				} else if errors.Is(err, fs.ErrNotExist) {
					adrift = append(adrift, s)
				}
			}
			if followed(s) && unknown[s.Path] == nil && r.root.Gone(s.Path) {
				copyless = append(copyless, s)
			}
			delete(unknown, s.Path)
		}
		return ctx.Err()
	})
	if len(adrift) > 0 {
		r.notice("ibid keeps %s that it can no longer follow, such as %s, which came from %s; ingest what has moved from its new place, or use `ibid rm`",
			display.Count(len(adrift), "source"), adrift[0].Path, adrift[0].Origin)
	}
	if len(copyless) > 0 { // one that was renamed in raw/ must not be copied in again
		holding, renamed := r.byHash(slices.Collect(maps.Values(unknown))), map[string]bool{}
		for _, s := range copyless {
			renamed[s.Origin] = holding[s.Hash] != nil
		}
		f.inputs = slices.DeleteFunc(f.inputs, func(in *input) bool { return renamed[in.origin] })
	}
	return err
}

// byHash reads inputs that are in raw/ and returns those that can be read by their hash.
func (w *Workspace) byHash(inputs []*input) map[string]*input {
	holding := map[string]*input{}
	for _, in := range inputs {
		if hash, err := w.hashKept(in.want); err == nil {
			holding[hash] = in
		}
	}
	return holding
}

// covers reports whether a source came from a folder that was listed whole.
func (f *found) covers(s *provenance.Source) bool {
	for origin, folder := range f.listed {
		if strings.HasPrefix(s.Origin, origin) && strings.HasPrefix(s.Path, folder) {
			return true
		}
	}
	return false
}
