package gate

import (
	"github.com/ibid-wiki/ibid/internal/digest"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// Kept is the case of a sentence that the journal holds, against the claims that it cites.
func Kept(text string, cited []provenance.Claim, nameless bool) Case {
	return Case{Statement: text, Tries: [][]provenance.Claim{cited}, Nameless: nameless, Flaw: flaw(text, cited)}
}

// key names a Kept sentence together with all that a judge reads of its evidence.
func key(kept Case) string {
	return digest.Hex(20, kept.Statement, Premise(EvidenceOf(kept.Tries[0], kept.Nameless)))
}

// Record returns what the journal is to hold of a verdict on a Kept case: nothing, if no model gave it.
func Record(kept Case, judge string, stands bool) []journal.Judgement {
	if judge == ByRules {
		return nil
	}
	return []journal.Judgement{{Key: key(kept), Judge: judge, Stands: stands}}
}

// Judged is where the verdicts on record are found.
type Judged interface {
	Judgement(key string) (_ journal.Judgement, found bool)
}

// Standing says, with no model, how a Kept case stands: by the vetoes as they are now, and by the verdict on record.
func Standing(record Judged, kept Case) written.Checked {
	if kept.Flaw != "" {
		return written.Checked{Judge: ByRules, Doubt: kept.Flaw}
	}
	if v := ByRule(kept.Statement, EvidenceOf(kept.Tries[0], kept.Nameless)); !v.Unchecked {
		return written.Checked{Judge: v.Judge, Doubt: v.Reason}
	}
	judged, found := record.Judgement(key(kept))
	if found && !judged.Stands {
		return written.Checked{Judge: judged.Judge, Doubt: "does not clearly follow from the source"}
	}
	return written.Checked{Judge: judged.Judge}
}
