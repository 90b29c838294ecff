package writing

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Draft is a statement as a model or an agent offers it.
type Draft struct {
	Text string
	// Sentences are numbers from 1.
	Sentences []int
	Subjects  []journal.Subject
	// Repeats and Contradicts are the ids of claims elsewhere.
	Repeats, Contradicts []string
}

// Outcome is what the gate made of one sentence of a draft.
type Outcome struct {
	// Draft is the index of its draft, and Wording the sentence as first offered.
	Draft   int
	Wording string
	// Reason is why Wording was refused, or empty. Unchecked says that there was nobody to judge it.
	Reason    string
	Unchecked bool
	// Judge is who decided on it.
	Judge string
	// Statement is what is kept. It has no Text if Wording was refused and not repaired.
	journal.Statement
	Cited []provenance.Claim

	offered    Draft
	judgements []journal.Judgement
	// waits says that Wording was paid for, and is kept for a judge to come, as respelled.
	waits     bool
	respelled string
}

// Passed reports whether a wording, first or repaired, passed the gate.
func (o *Outcome) Passed() bool { return o.Text != "" }

// Judge gates each sentence of each draft against the offered claims that it cites.
// If only the second judge fails, there are outcomes beside the error.
func Judge(ctx context.Context, g gate.Gate, offered []provenance.Claim, drafts []Draft) (outcomes []*Outcome, err error) {
	seen := map[string]bool{}
	var cases []gate.Case
	for i, d := range drafts {
		for _, sentence := range gate.Sentences(d.Text) {
			// Small models repeat themselves.
			if key := fmt.Sprint(sentence, d.Sentences); !seen[key] {
				c := gate.Numbered(sentence, d.Sentences, offered)
				c.Nameless = true
				seen[key], outcomes, cases = true, append(outcomes, &Outcome{Draft: i, Wording: sentence, offered: d}), append(cases, c)
			}
		}
	}
	verdicts, err := g.Check(ctx, cases)
	if len(verdicts) < len(cases) {
		return nil, err
	}
	for i, v := range verdicts {
		o := outcomes[i]
		o.Reason, o.Unchecked, o.Judge, o.Cited, o.respelled = v.Reason, v.Unchecked, v.Judge, v.Claims, v.Text
		o.Statement = journal.Statement{Cites: idsOf(o.Cited), Subjects: checkSubjects(o.offered.Subjects, o.Cited), Repeats: o.offered.Repeats, Contradicts: o.offered.Contradicts}
		if v.Stands {
			o.Text, o.judgements = v.Text, gate.Record(gate.Kept(v.Text, o.Cited, true), v.Judge, true)
		}
	}
	if err != nil {
		g.Second = nil
	}
	return outcomes, errors.Join(err, judgeDescriptions(ctx, g, outcomes))
}

// judgeDescriptions keeps those descriptions of subjects that pass the gate.
func judgeDescriptions(ctx context.Context, g gate.Gate, outcomes []*Outcome) error {
	type description struct {
		owner   *Outcome
		subject *journal.Subject
		text    string
	}
	var all []description
	var cases []gate.Case
	for _, o := range outcomes {
		for i := range o.Subjects {
			if s := &o.Subjects[i]; s.Description != "" {
				all, cases = append(all, description{o, s, s.Description}), append(cases, describing(s.Name, s.Description, o.Cited))
				s.Description = ""
			}
		}
	}
	verdicts, err := g.Check(ctx, cases)
	for i, v := range verdicts {
		if d := all[i]; v.Stands {
			d.subject.Description, d.owner.judgements = d.text, append(d.owner.judgements, gate.Record(cases[i], v.Judge, true)...)
		}
	}
	return err
}

var claimID = regexp.MustCompile(`^[0-9a-f]{12}$`)

// IsClaimID reports whether text has the form of a whole claim id.
func IsClaimID(text string) bool { return claimID.MatchString(text) }
