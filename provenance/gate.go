package provenance

import "github.com/ibid-wiki/ibid/provenance/internal/gate"

// Evidence is one source sentence that a statement is checked against.
type Evidence struct {
	// Text is the sentence or table row as sliced, with any hard wraps, markdown marks or comment markers.
	Text string
	// Header is a table row's header row, in the same syntax: markdown pipes or CSV.
	Header string
	// Context holds the source's title, the headings, and the names and aliases of the
	// sentence's subjects, one to a line. It may account for names, never for figures.
	Context string
}

// Judgement is what the gate finds.
type Judgement struct {
	// Faithful is needed to publish a statement: its figures, names, negations, hedges,
	// conditions, bounds and direction match the evidence, and most of its content words occur there.
	Faithful bool
	// Supported means that it is Faithful and that its other words are accounted for too.
	Supported bool
	// Contradicted means that the evidence speaks of the same matter and says otherwise.
	Contradicted bool
	// Reason says in one line why the statement is not Supported. Its subject is
	// the statement: says "45 days" where the source says "30 days".
	Reason string
	// Text is the statement; when it is Faithful, with each figure in the source's spelling.
	Text string
	// Used indexes the evidence that bears on the statement, in order.
	Used []int
}

// Check is the gate: it judges a statement against all of its evidence together.
// A statement that repeats one of the sentences is always Supported; an empty
// one, or one with no evidence, is refused.
func Check(statement string, evidence []Evidence) Judgement {
	return Judgement(gate.Check(statement, forGate(evidence)))
}

// CheckLabel judges a title, an alias or a description. It is Faithful when its names
// and figures are in the evidence, and Supported when all of its words are.
func CheckLabel(label string, evidence []Evidence) Judgement {
	return Judgement(gate.CheckLabel(label, forGate(evidence)))
}

func forGate(evidence []Evidence) []gate.Evidence {
	converted := make([]gate.Evidence, len(evidence))
	for i, e := range evidence {
		converted[i] = gate.Evidence(e)
	}
	return converted
}
