package provenance

// CheckTotals fails the transaction if the totals do not match these sources, which are all of them.
func (r *Records) CheckTotals(all []*Source) {
	chunks, claims := 0, 0
	for _, s := range all {
		chunks, claims = chunks+int(s.Last-s.First), claims+s.Claims
	}
	if countedSources, countedClaims := r.Sources.Totals(); countedSources != len(all) || countedClaims != claims || r.Claims.count != chunks {
		r.Claims.tx.Damaged("its totals do not match its records")
	}
}

// Check reads a source's passages, and fails the transaction if any is missing or unsound.
func (st *Claims) Check(s *Source) {
	claims := 0
	for p := range st.Passages(s) {
		if claims += len(p.Pointers); st.Chunk(p.ID).Source != s.ID {
			st.tx.Damaged("the index lacks a chunk of %s", s.Path)
		}
	}
	if claims != s.Claims {
		st.tx.Damaged("it holds %d of the %d claims of %s", claims, s.Claims, s.Path)
	}
}

// Damaged fails the transaction, for a reader who finds that the records make no sense.
func (r *Records) Damaged(how string) { r.Claims.tx.Damaged("%s", how) }
