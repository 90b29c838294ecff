package chunk

import (
	"path"
	"regexp"
)

const licenceNames = `(mit|apache|[al]?gpl|bsd|mpl|epl|isc|zlib|boost|cc0|cc-by|lesser|lib|third[-_]?party)[-_.v\d]*`

var licenceFile = regexp.MustCompile(`(?i)^(` + licenceNames + `)?((un)?licen[cs]e|copying)([-_.]` + licenceNames + `)?(\.(txt|md|rst))?$`)

// isLicenceFile recognises the file in which a project keeps its licence, as
// LICENSE-MIT or COPYING.md. A "licence-agreement.md" is a document like any other.
func isLicenceFile(name string) bool { return licenceFile.MatchString(path.Base(name)) }
