package term

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/ibid-wiki/ibid/internal/display"
)

// Status shows warnings and the progress of long work. On a terminal progress
// is one line that is redrawn; elsewhere it is a line every few seconds.
// It is safe for concurrent use.
type Status struct {
	file  *os.File
	width int
	quiet bool

	mutex          sync.Mutex
	stage          string
	started, shown time.Time
	doneAtStart    int64
	drawn          bool
}

// NewStatus returns a status that writes to file. A quiet one shows only warnings.
func NewStatus(file *os.File, quiet bool) *Status {
	return &Status{file: file, width: widthOf(file), quiet: quiet}
}

// Notice prints a warning.
func (s *Status) Notice(message string) {
	s.Clear()
	fmt.Fprintln(s.file, "ibid:", Safe(message))
}

// Clear removes the progress line.
func (s *Status) Clear() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.drawn {
		fmt.Fprint(s.file, "\r", strings.Repeat(" ", s.width-1), "\r")
		s.drawn = false
	}
}

// Progress reports that done of total units of a stage are finished.
func (s *Status) Progress(stage, unit string, done, total int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now, interval := time.Now(), 5*time.Second
	if s.width > 0 {
		interval = 100 * time.Millisecond
	}
	if stage != s.stage || done < s.doneAtStart {
		s.stage, s.started, s.doneAtStart = stage, now, done
		if s.shown.IsZero() {
			s.shown = now
		}
	}
	if s.quiet || now.Sub(s.shown) < interval || total <= 0 {
		return
	}
	s.shown = now
	line := fmt.Sprintf("%d of %d %s", done, total, unit)
	if unit == "bytes" {
		line = fmt.Sprintf("%.1f of %.1f MB", float64(done)/1e6, float64(total)/1e6)
	}
	if done > s.doneAtStart && done < total {
		left := time.Duration(float64(now.Sub(s.started)) * float64(total-done) / float64(done-s.doneAtStart))
		line += ", about " + display.Seconds(int(left.Seconds())) + " left"
	}
	if s.width == 0 {
		fmt.Fprintf(s.file, "%s: %s\n", Safe(stage), line)
		return
	}
	const cells = 16
	full := int(min(done, total) * cells / total)
	line = " [" + strings.Repeat("=", full) + strings.Repeat(" ", cells-full) + "] " + line
	line = runewidth.Truncate(Safe(stage), max(s.width-1-len(line), 10), "…") + line
	fmt.Fprint(s.file, "\r", runewidth.FillRight(runewidth.Truncate(line, s.width-1, ""), s.width-1))
	s.drawn = true
}
