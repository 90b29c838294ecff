package gate

import (
	"github.com/ibid-wiki/ibid/internal/digest"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Kept is the case of a sentence that the journal holds, against the claims that it cites.
func Kept(text string, cited []catalog.Claim, nameless bool) Case {
	return Case{Statement: text, Tries: [][]catalog.Claim{cited}, Nameless: nameless, Flaw: flaw(text, cited)}
}

// key names a Kept sentence together with all that a judge reads of its evidence.
func key(kept Case) string {
	return digest.Hex(20, kept.Statement, provenance.Premise(Evidence(kept.Tries[0], kept.Nameless)))
}

// Record returns what the journal is to hold of a verdict on a Kept case: nothing, if no model gave it.
func Record(kept Case, judge string, stands bool) []journal.Judgement {
	if judge == provenance.ByRules {
		return nil
	}
	return []journal.Judgement{{Key: key(kept), Judge: judge, Stands: stands}}
}

// Standing says, with no model, how a Kept case stands: by the vetoes as they are now, and by the verdict on record.
func Standing(c *catalog.Catalog, kept Case) catalog.Checked {
	if kept.Flaw != "" {
		return catalog.Checked{Judge: provenance.ByRules, Doubt: kept.Flaw}
	}
	if v := provenance.ByRule(kept.Statement, Evidence(kept.Tries[0], kept.Nameless)); !v.Unchecked {
		return catalog.Checked{Judge: v.Judge, Doubt: v.Reason}
	}
	judged, found := c.Judgement(key(kept))
	if found && !judged.Stands {
		return catalog.Checked{Judge: judged.Judge, Doubt: "does not clearly follow from the source"}
	}
	return catalog.Checked{Judge: judged.Judge}
}
