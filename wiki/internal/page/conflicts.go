package page

// conflicts shows both sides of each dispute that touches the page's chunks.
func (w *writer) conflicts(chunks []uint32) {}
