package journal

import (
	"errors"
	"io/fs"
)

// Decisions are all about DecisionSubject, so that one folder lists them.
const Decisions Kind[Decision] = "decisions"

// DecisionSubject is the subject of every Decision.
const DecisionSubject = "review"

// Decision records what a person decided at one go.
type Decision struct {
	Stamp
	By      string  `json:"by"`
	Why     string  `json:"why,omitempty"`
	Entries []Entry `json:"entries"`
}

// Entry is the decision on one item. It names sentences by hash alone.
type Entry struct {
	// ID is random. Item is the id under which `ibid review` listed it.
	ID     string `json:"id"`
	Item   string `json:"item"`
	Kind   string `json:"kind"`
	Action string `json:"action"`
	// Replaces holds the IDs of the entries that were in force when this one was
	// made. Entries made in two clones do not name each other, so both stay in force.
	Replaces []string `json:"replaces,omitempty"`
	// Sides are the keys of a conflict's claims, and Kept those among them that stand.
	Sides []string `json:"sides,omitempty"`
	Kept  []string `json:"kept,omitempty"`
	// From and Into are the keys of merged pages.
	From string `json:"from,omitempty"`
	Into string `json:"into,omitempty"`
}

// DecisionFiles names the files of the decisions without reading them.
func (j Journal) DecisionFiles() (names []string, err error) {
	folder, _ := Decisions.place(DecisionSubject)
	files, err := j.Root.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names, err
}
