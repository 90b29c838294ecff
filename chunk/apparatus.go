package chunk

import (
	"path"
	"regexp"
	"strings"
)

const licenceNames = `(mit|apache|[al]?gpl|bsd|mpl|epl|isc|zlib|boost|cc0|cc-by|lesser|lib|third[-_]?party)[-_.v\d]*`

var (
	licenceFile = regexp.MustCompile(`(?i)^(` + licenceNames + `)?((un)?licen[cs]e|copying)([-_.]` + licenceNames + `)?(\.(txt|md|rst))?$`)
	// A folder named "tests" may as well hold a laboratory's results, so it takes a second sign.
	fixturePath = regexp.MustCompile(`(?i)/(testdata|test_data|__fixtures__|__snapshots__)/|\.(golden|snap)$` +
		`|/(tests?|__tests__|spec)/(.*[/_.-])?(fixtures?|golden|goldens|snapshots?|expected)[/_.-]`)
	formPath = regexp.MustCompile(`(?i)(^|/)(issue|pull_request|merge_request)_templates?(/|\.md$)`)
)

// isLicenceFile recognises the file in which a project keeps its licence, as
// LICENSE-MIT or COPYING.md. A "licence-agreement.md" is a document like any other.
func isLicenceFile(name string) bool { return licenceFile.MatchString(path.Base(name)) }

// isFixture recognises the input or the expected output of a test, which asserts nothing.
// The first folder does not count: whoever ingests it wants what it holds.
func isFixture(name string) bool {
	_, inside, ok := strings.Cut(name, "/")
	return ok && fixturePath.MatchString("/"+inside)
}

// setAside marks a whole document as apparatus if its name says that it is.
func setAside(name string, doc *Document) {
	if doc.Code == nil && (isLicenceFile(name) || isFixture(name) || formPath.MatchString(name)) {
		for i := range doc.Sections {
			doc.Sections[i].Apparatus = true
		}
	}
}
