package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

// reviewInTurn shows each item and reads a line for it: a key, then perhaps the reason.
// Each decision is recorded as it is made, so stopping loses none.
func (in *invocation) reviewInTurn(w *wiki.Workspace, items []wiki.ReviewItem) error {
	if in.Bool("json") {
		return usagef("--interactive prints for a person; leave out --json")
	}
	lines := inputLines()
	var decided []int // indexes of items
	for at, shown := 0, -1; at < len(items); {
		item := items[at]
		if in.status.Clear(); shown != at {
			in.out.Line(term.Faint, "\n%d of %d", at+1, len(items))
			in.printItem(item)
			shown = at
		}
		in.out.Line(term.Yellow, "%s, s skip, u undo the last, q quit; a reason may follow the key", keysFor(item))
		if err := in.out.Flush(); err != nil {
			return err
		}
		var line string
		var more bool
		select {
		case line, more = <-lines:
		case <-in.ctx.Done():
		}
		key, why, _ := strings.Cut(oneLine(strings.TrimPrefix(line, "\ufeff")), " ")
		d, next := in.decisionFor(item, strings.ToLower(key)), at+1
		switch d.Why = cmp.Or(why, d.Why); {
		case !more || d.Action == "quit":
			at = len(items)
			continue
		case d.Action == "skip":
			at++
			continue
		case d.Action == "undo" && len(decided) == 0:
			in.status.Notice("nothing has been decided yet; `ibid review undo` undoes an earlier decision")
			continue
		case d.Action == "undo":
			next = decided[len(decided)-1]
			d.IDs = []string{items[next].ID}
		}
		switch _, err := w.Decide(in.ctx, d); {
		case errors.Is(err, wiki.ErrInvalid):
			in.status.Notice(fmt.Sprintf("%q is not one of the keys", key))
			continue
		case errors.Is(err, wiki.ErrNotFound): // an earlier decision, or another writer, did away with it
			in.status.Notice(err.Error())
		case err != nil:
			return err
		case d.Action == "undo":
			decided = decided[:len(decided)-1]
		default:
			decided = append(decided, at)
		}
		at = next
	}
	in.status.Clear()
	in.out.Line(term.Bold, "\nDecided %d of %s.", len(decided), count(len(items), "item"))
	return nil
}

// inputLines reads standard input aside, so that Ctrl-C ends a wait for it.
func inputLines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

func keysFor(item wiki.ReviewItem) string {
	switch item.Kind {
	case "text":
		return "a approve, r reject"
	case "merge":
		return "a merge them, r keep them apart"
	case "timeline":
		return fmt.Sprintf("1-%d keep that value alone, b keep them all", len(item.Sides))
	}
	return fmt.Sprintf("1-%d keep that side, b keep both", len(item.Sides))
}

// decisionFor reads a key. Besides the workspace's actions, it may give "skip" or "quit".
func (in *invocation) decisionFor(item wiki.ReviewItem, key string) wiki.Decision {
	d := in.decision("resolve", item.ID)
	d.Keep = key
	actions := []string{"skip", "quit", "undo", "approve", "reject"}
	if at := slices.IndexFunc(actions, func(action string) bool { return strings.HasPrefix(action, key) }); at >= 0 {
		d.Action = actions[at]
	} else if strings.HasPrefix("both", key) {
		d.Keep = "both"
	}
	return d
}
