package wiki

import (
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
)

// Conflict is a set of claims that disagree.
type Conflict struct {
	// ID is what Decide takes. It is made from the claims' ids.
	ID string `json:"id"`
	// Kind is "conflict", or "timeline" for successive values in dated sources.
	Kind string `json:"kind"`
	// Message says what differs.
	Message string `json:"message"`
	// Citations are the sides, oldest first, and Sides say how each of them stands.
	Citations []Citation `json:"citations"`
	Sides     []Side     `json:"sides"`
	// Open is false once a person or the policy has settled it.
	Open bool `json:"open"`
	// Suspected marks sentences that are worded differently and that the embedder found close in meaning.
	Suspected bool `json:"suspected,omitempty"`
	// Resolution is the latest decision on it, if any.
	Resolution *Ruling `json:"resolution,omitempty"`
}

// Side is one of the statements in a conflict or under review.
type Side struct {
	// Claim is the statement's id.
	Claim    string   `json:"claim"`
	Text     string   `json:"text"`
	Citation Citation `json:"citation"`
	// Also are the other places that say the same.
	Also []Citation `json:"also,omitempty"`
	// State is as in Claim.
	State string `json:"state"`
	// Superseded says who set it aside, when and why.
	Superseded *Ruling `json:"superseded,omitempty"`
}

// Ruling is a decision that a person or the policy made.
type Ruling struct {
	// Item is the id of what was decided, and Action is as in Decision.
	Item   string `json:"item"`
	Action string `json:"action"`
	// By is a person, or the policy.
	By string `json:"by"`
	// When is a date. For the policy it is that of the winning source, and may be empty.
	When string `json:"when"`
	Why  string `json:"why"`
	// Kept are the ids of the claims that a person let stand.
	Kept []string `json:"kept,omitempty"`
	// Policy marks a ruling that no person made, and Replaced one that was undone or decided again.
	Policy   bool `json:"policy,omitempty"`
	Replaced bool `json:"replaced,omitempty"`
}

// String says who decided, when and why: "by dana on 2025-02-01: the amendment is signed".
func (r Ruling) String() string {
	ruling := dispute.Ruling{By: r.By, When: r.When, Why: r.Why}
	if !r.Policy {
		ruling.ID = r.Item
	}
	return dispute.Decided(ruling)
}

func describeConflict(g *dispute.Group) Conflict {
	conflict := Conflict{ID: g.ID, Kind: decision.KindOf(g), Message: g.Message(), Open: g.Open, Suspected: g.Suspected}
	describe := func(r dispute.Ruling) *Ruling {
		return &Ruling{Item: g.ID, Action: decision.Resolve, By: r.By, When: r.When, Why: r.Why, Policy: r.ID == ""}
	}
	if len(g.Rulings) > 0 {
		conflict.Resolution = describe(g.Rulings[len(g.Rulings)-1])
	}
	for _, s := range g.Sides {
		side := describeSide(s.Claim, s.State)
		for _, other := range s.Also {
			side.Also = append(side.Also, other.Citation())
		}
		if s.State == dispute.Superseded {
			side.Superseded = describe(s.Ruling)
		}
		conflict.Citations, conflict.Sides = append(conflict.Citations, side.Citation), append(conflict.Sides, side)
	}
	return conflict
}

func describeSide(claim provenance.Claim, state string) Side {
	return Side{Claim: claim.ID(), Text: claim.Text(), Citation: claim.Citation(), State: state}
}

func describeEntry(e *decision.Entry) Ruling {
	ruling := Ruling{Item: e.Item, Action: e.Action, By: e.By, When: e.Time.Format(time.DateOnly), Why: e.Why, Replaced: !e.InForce && e.Action != decision.Undo}
	for _, key := range e.Kept {
		ruling.Kept = append(ruling.Kept, dispute.ClaimOfSide(key))
	}
	return ruling
}
