// Package gate checks a statement against the source sentences that it cites.
//
// Each term of the statement is paired with its best counterpart in the
// evidence. The checks then ask what the pairing shows to be changed: a figure,
// what it belongs to, a name, a role, or the reach of a negation, hedge or condition.
package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Evidence is one source sentence; see provenance.Evidence.
type Evidence struct{ Text, Header, Context string }

// Judgement is the gate's finding; see provenance.Judgement.
type Judgement struct {
	Faithful, Supported, Contradicted bool
	Reason, Text                      string
	Used                              []int
}

// fault is why a statement is refused.
type fault struct {
	reason string
	// opposed is set when the evidence says otherwise, rather than nothing.
	opposed bool
}

func absent(format string, args ...any) *fault { return &fault{reason: fmt.Sprintf(format, args...)} }

func opposed(format string, args ...any) *fault {
	return &fault{reason: fmt.Sprintf(format, args...), opposed: true}
}

func differs(said, source string) *fault {
	if said == source {
		return absent(`uses "%s" otherwise than the source does`, said)
	}
	return opposed(`says "%s" where the source says "%s"`, said, source)
}

// Checking costs the product of the two sides' sizes, so both are bounded.
const (
	longestStatement = 200  // terms
	longestEvidence  = 2000 // terms
	mostFigures      = 200  // in the evidence
	mostMatches      = 24   // counterparts of one term
	mostRetries      = 8    // places where one figure is tried
)

// Check judges statement against all of the evidence together.
func Check(statement string, evidence []Evidence) Judgement {
	j := Judgement{Text: statement}
	words := strings.Fields(statement)
	for i, e := range evidence {
		if len(words) > 0 && slices.Equal(words, strings.Fields(e.Text)) {
			j.Faithful, j.Supported, j.Used = true, true, []int{i}
			return j
		}
	}
	return judge(statement, evidence)
}

func judge(statement string, evidence []Evidence) Judgement {
	j := Judgement{Text: statement}
	p, f := pair(statement, evidence)
	if f != nil {
		j.Reason = f.reason
		return j
	}
	if f := p.checkStanding(); f != nil {
		j.Reason, j.Used = f.reason, p.used()
		return j
	}
	if i := slices.IndexFunc(p.sources, p.repeats); i >= 0 {
		j.Faithful, j.Supported, j.Used = true, true, []int{i}
		return j
	}
	j.Used = p.used()
	// A statement about something else is not contradicted, so those checks come first.
	for _, check := range []func() *fault{
		p.checkNames, p.checkSubjects, p.checkFigures, p.checkColumns, p.checkPeriods, p.checkNegations, p.checkOpposites,
		p.checkRoles, p.checkHedges, p.checkQualifiers, p.checkConditions, p.checkSubstitutes, p.checkCoverage,
		p.checkOmissions, p.checkRestrictions, p.checkParticles, p.checkOrder, p.checkAttribution,
	} {
		if f := check(); f != nil {
			j.Reason, j.Contradicted = f.reason, f.opposed && p.sameMatter()
			return j
		}
	}
	j.Faithful, j.Text = true, p.respell()
	if f := p.checkAccounted(); f != nil {
		j.Reason = f.reason
	} else {
		j.Supported = true
	}
	return j
}

// repeats reports whether the statement is source but for case, markup and its full stop.
func (p *pairing) repeats(source *sentence.Sentence) bool {
	trim := func(ts lex.Tokens) lex.Tokens {
		if ts.Is(len(ts)-1, ".") {
			return ts[:len(ts)-1]
		}
		return ts
	}
	afterDigits := false // the case of a unit matters
	return slices.EqualFunc(trim(p.said.Tokens), trim(source.Tokens), func(a, b lex.Token) bool {
		same := a.Lower == b.Lower && (a.Raw == b.Raw || a.Kind != lex.Digits && !afterDigits)
		afterDigits = a.Kind == lex.Digits
		return same
	})
}

// CheckLabel judges a title, an alias or a description, which need not be a sentence.
func CheckLabel(label string, evidence []Evidence) Judgement {
	j := Judgement{Text: label}
	p, f := pair(label, evidence)
	if f == nil {
		p.label, j.Used = true, p.used()
		for _, check := range []func() *fault{p.checkNames, p.checkFigures, p.checkPeriods, p.checkOpposites} {
			if f = check(); f != nil {
				break
			}
		}
	}
	if f != nil {
		j.Reason = f.reason
		return j
	}
	j.Faithful, j.Text = true, p.respell()
	if words := p.unaccounted(); len(words) > 0 {
		j.Reason = p.lacks(words).reason
	} else {
		j.Supported = true
	}
	return j
}
