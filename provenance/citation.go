package provenance

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Citation is a place in a source. Quote is exactly bytes Start to End of the
// source's text.
type Citation struct {
	Source  string `json:"source"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Quote   string `json:"quote"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Page is the page of a PDF, from 1.
	Page    int    `json:"page,omitempty"`
	Heading string `json:"heading,omitempty"`
	Date    string `json:"date,omitempty"`
	// Origin is the file or address that the source was copied from.
	Origin string `json:"origin,omitempty"`
}

// ClaimID names a statement by its words. Wrapping, line ends and the way that accents are encoded do not change it.
func ClaimID(statement string) string {
	words := make([]byte, 0, 512)
	for word := range strings.FieldsFuncSeq(norm.NFC.String(statement), unicode.IsSpace) {
		words = append(append(words, word...), ' ')
	}
	sum := sha256.Sum256(words)
	return hex.EncodeToString(sum[:6])
}

// Citations cites the claim and then, for a table row or a list item, its header or lead-in.
func (c Claim) Citations() []Citation {
	if header, ok := c.HeaderCitation(); ok {
		return []Citation{c.Citation(), header}
	}
	return []Citation{c.Citation()}
}

// CiteWithHeaders cites claims and their tables' headers, each once. It is never nil.
func CiteWithHeaders(claims []Claim) []Citation {
	citations := []Citation{}
	for _, claim := range claims {
		for _, citation := range claim.Citations() {
			if !slices.Contains(citations, citation) {
				citations = append(citations, citation)
			}
		}
	}
	return citations
}

// CiteAll cites each of some claims. It is never nil.
func CiteAll(claims []Claim) []Citation {
	citations := []Citation{}
	for _, claim := range claims {
		citations = append(citations, claim.Citation())
	}
	return citations
}
