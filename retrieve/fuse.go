package retrieve

// Fuse merges rankings by reciprocal rank.
func Fuse(rankings ...[]Hit) []Hit {
	places := map[uint32]int{}
	var fused []Hit
	for _, ranking := range rankings {
		for rank, hit := range ranking {
			at, seen := places[hit.Chunk]
			if !seen {
				at, places[hit.Chunk] = len(fused), len(fused)
				fused = append(fused, Hit{Chunk: hit.Chunk})
			}
			fused[at].Score += 1 / float64(10+rank)
		}
	}
	Sort(fused)
	return fused
}
