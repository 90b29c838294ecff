package writing

import (
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// describing is the case of a subject's description, which need not be a sentence.
func describing(name, description string, cited []provenance.Claim) gate.Case {
	if description = strings.TrimRight(description, ".。"); !strings.Contains(fold.Lower(description), fold.Lower(name)) {
		description = name + " is " + description
	}
	return gate.Kept(description+".", cited, true)
}

// stand sets how a statement stands, and takes from it the descriptions that do not.
func stand(c *catalog.Catalog, s *written.Statement, cited []provenance.Claim) {
	if s.Text != "" {
		s.Checked = gate.Standing(c.Verdicts, gate.Kept(s.Text, cited, true))
	}
	s.Held, s.Unjudged = s.Held || s.Doubt != "", s.Text != "" && s.Judge == ""
	for i := range s.Subjects {
		about := &s.Subjects[i]
		if s.Held { // a reviewer sees only the statement
			about.Description, about.Aliases = "", nil
		}
		if about.Description == "" {
			continue
		}
		standing := gate.Standing(c.Verdicts, describing(about.Title, about.Description, cited))
		if s.Unjudged = s.Unjudged || standing.Judge == ""; standing.Doubt != "" {
			about.Description = ""
		}
	}
}

// Unjudged returns those of a statement's sentence and descriptions that wait for a judge.
func Unjudged(c *catalog.Catalog, s *written.Statement) (cases []gate.Case) {
	cited := c.Claims.Cited(s.Cites)
	add := func(text string, kept gate.Case) {
		if text != "" && gate.Standing(c.Verdicts, kept).Judge == "" {
			cases = append(cases, kept)
		}
	}
	add(s.Text, gate.Kept(s.Text, cited, true))
	for _, about := range s.Subjects {
		add(about.Description, describing(about.Title, about.Description, cited))
	}
	return cases
}

// Restate files a statement again after new verdicts, unless they make it Void, and owes its pages.
func Restate(c *catalog.Catalog, s *written.Statement) {
	if !s.Unjudged {
		return
	}
	keys := c.Written.Remove(s)
	if stand(c, s, c.Claims.Cited(s.Cites)); !s.Void() {
		keys = append(keys, c.Written.Add(s)...)
	}
	c.Owed.Add(keys)
}
