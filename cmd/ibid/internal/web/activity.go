package web

import (
	"sync"

	"github.com/ibid-wiki/ibid/wiki"
)

// Activity is a workspace's latest progress or notice, for browsers to
// show while they wait. The zero value is ready for use.
type Activity struct {
	mutex sync.Mutex
	jobs  int
	now   activityReport
}

type activityReport struct {
	wiki.Progress
	Notice string `json:"notice"`
}

func (a *Activity) change(do func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if do(); a.jobs == 0 {
		a.now = activityReport{}
	}
}

// Progress is for wiki.Options.Progress.
func (a *Activity) Progress(p wiki.Progress) {
	a.change(func() { a.now = activityReport{Progress: p} })
}

// Notice is for wiki.Options.Notice.
func (a *Activity) Notice(message string) {
	a.change(func() { a.now = activityReport{Notice: message} })
}

// begin counts a request as waiting until end is called.
func (a *Activity) begin() (end func()) {
	a.change(func() { a.jobs++ })
	return func() { a.change(func() { a.jobs-- }) }
}

func (a *Activity) report() (now activityReport) {
	a.change(func() { now = a.now })
	return now
}
