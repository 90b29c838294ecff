package upkeep

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// rawRepair brings raw/, the journal and the history into agreement, with the
// help of whatever can still be read of the old ledger.
type rawRepair struct {
	*derive.Writer
	history journal.History
	report  *RebuildReport
	files   disk.Batch

	present map[string]int // the size of each file in raw/, by path
	indexed map[string]*provenance.Source
}

// raw returns the files to index, given those that a walk of raw/ found.
func (m *rawRepair) raw(ctx context.Context, walked map[string]int) (map[string]int, error) {
	m.list(walked)
	if err := m.passOverRemoval(); err != nil {
		return nil, err
	}
	m.consultLedger()
	doubles := m.finishMoves()
	missing := lists.Filter(slices.Sorted(maps.Keys(m.history)), func(path string) bool { return !m.has(path) && !journal.Latest(m.history[path]).Ended() })
	if len(missing) > 0 {
		unknown := func(path string) bool { return len(m.history[path]) == 0 || journal.Latest(m.history[path]).Ended() }
		holding := m.ByHash(lists.Filter(slices.Collect(maps.Keys(m.present)), unknown))
		for _, path := range missing {
			m.retrieve(ctx, journal.Latest(m.history[path]).Copy, holding)
		}
	}
	if err := m.files.Commit(); err != nil {
		return nil, err
	}
	for _, path := range doubles {
		if err := m.Root.Remove("raw", path); err != nil {
			return nil, err
		}
	}
	return m.present, nil
}

// list notes the files in raw/. The journal's spelling holds on a disk that
// ignores case, and its sources count even if a walk would pass them over.
func (m *rawRepair) list(walked map[string]int) {
	m.present = map[string]int{}
	spelling := map[string]string{}
	for path, events := range m.history {
		if !files.InRaw(path) {
			delete(m.history, path)
		} else if info, err := m.Root.Lstat(path); err == nil && info.Mode().IsRegular() && !journal.Latest(events).Ended() {
			m.present[path] = int(info.Size())
			spelling[strings.ToLower(path)] = path
		}
	}
	for path, size := range walked {
		if known := spelling[strings.ToLower(path)]; known != path && (known == "" || !m.Root.Same(known, path)) {
			m.present[path] = size
		}
	}
}

// passOverRemoval leaves out the sources of an interrupted removal, which are half gone and must not be mended.
func (m *rawRepair) passOverRemoval() error {
	pending, err := pendingRemoval(m.Folder)
	if pending == nil {
		return err
	}
	leaving := lists.Set(pending.Events, func(file string) string { return file })
	maps.DeleteFunc(m.history, func(_ string, events []journal.Record[journal.Version]) bool {
		return leaving[events[len(events)-1].File]
	})
	for _, path := range pending.Report.Sources {
		delete(m.present, path)
	}
	return nil
}

func (m *rawRepair) has(path string) bool {
	_, found := m.present[path]
	return found
}

// consultLedger saves what only the old ledger knows: origins that the journal
// has lost, and versions that were overwritten in raw/ by hand.
func (m *rawRepair) consultLedger() {
	m.indexed = map[string]*provenance.Source{}
	_ = m.Salvage(func(c *catalog.Catalog) { // what cannot be read is done without
		for s := range c.Sources.Under("") {
			m.indexed[s.Path] = s
		}
	})
	for path, s := range m.indexed {
		if !m.has(path) {
			continue
		}
		if len(m.history[path]) == 0 {
			m.note(journal.Version{Copy: s.Copy})
		}
		// A version that the journal does not know was removed, or had its secrets masked.
		journalled := slices.ContainsFunc(m.history[path], func(r journal.Record[journal.Version]) bool { return r.Event.Hash == s.Hash })
		if hash, err := m.HashOf(path); err == nil && hash != s.Hash && journalled && m.Root.Gone(files.HistoryPath(s.Hash, path)) {
			if data := m.indexedFile(s); data != nil {
				m.files.Add(files.HistoryPath(s.Hash, path), data)
			}
		}
	}
}

// indexedFile returns a source's file from the old ledger, or nil if its text is not the file itself.
func (m *rawRepair) indexedFile(s *provenance.Source) (data []byte) {
	if s == nil || m.Salvage(func(c *catalog.Catalog) { data = []byte(c.Sources.Text(s)) }) != nil || files.Hash(data) != s.Hash {
		return nil
	}
	return data
}

func (m *rawRepair) note(event journal.Version) {
	journal.Versions.Add(&m.files, event.Path, &event)
	m.history[event.Path] = append(m.history[event.Path], journal.Record[journal.Version]{Event: event})
}

// finishMoves completes the renames that a crash cut short, and returns the old files.
func (m *rawRepair) finishMoves() (doubles []string) {
	for _, path := range slices.Sorted(maps.Keys(m.present)) {
		events := m.history[path]
		arrival := journal.Latest(events)
		from := arrival.RenamedFrom
		left := journal.Latest(m.history[from])
		fresh := len(events) == 1 || len(events) > 1 && events[len(events)-2].Event.Ended()
		if !fresh || !m.has(from) || left.Hash != arrival.Hash || left.MovedTo != path && (left.Ended() || left.Time.After(arrival.Time)) {
			continue
		}
		if hash, err := m.HashOf(from); err != nil || hash != arrival.Hash || m.Root.Same(from, path) {
			continue
		}
		if !left.Ended() {
			m.note(journal.Version{Copy: left.Copy, MovedTo: path})
		}
		doubles = append(doubles, from)
		delete(m.present, from)
	}
	return doubles
}

// retrieve finds the file of a source that raw/ lacks: under a new name among
// holding, in the history, in the old ledger or at its origin.
func (m *rawRepair) retrieve(ctx context.Context, lost journal.Copy, holding map[string]string) {
	if path := holding[lost.Hash]; path != "" {
		moved := lost
		moved.Path, moved.RenamedFrom = path, lost.Path
		m.note(journal.Version{Copy: moved})
		m.note(journal.Version{Copy: lost, MovedTo: path})
		delete(holding, lost.Hash)
		return
	}
	candidates := [][]byte{m.Content(files.HistoryPath(lost.Hash, lost.Path)), m.indexedFile(m.indexed[lost.Path])}
	if files.Followed(lost) {
		origin, _ := m.Mask(ctx, files.AsOrigin(lost), gather.ReadRegular(lost.Origin))
		candidates = append(candidates, origin.Data)
	}
	for _, data := range candidates {
		if files.Hash(data) == lost.Hash && m.Root.Gone(lost.Path) {
			m.files.Add(lost.Path, data)
			m.present[lost.Path] = len(data)
			m.report.Restored = append(m.report.Restored, lost.Path)
			return
		}
	}
	m.report.Problems = append(m.report.Problems, lostSource(m.Folder, m.history[lost.Path]))
}

// lostSource describes a source of whose last version no copy was found.
func lostSource(ws *files.Folder, events []journal.Record[journal.Version]) Problem {
	path := journal.Latest(events).Path
	problem := Problem{
		Kind: missingSource, Path: path, Message: path + " is missing, and no copy of its last version was found",
		Cure: "put it back or ingest it again; `ibid rm --force` gives it up",
	}
	for _, record := range slices.Backward(events) {
		if earlier := files.HistoryPath(record.Event.Hash, path); !ws.Root.Gone(earlier) {
			problem.Message += "; " + earlier + " is an earlier one"
			break
		}
	}
	return problem
}
