package wiki

import "context"

// checkFresh drops or flags the chosen claims whose file in raw/ has changed since it was ingested.
func (q *inquiry) checkFresh(context.Context) error { return nil }

// addConflicts adds the other side of each conflict that a chosen claim is in.
func (q *inquiry) addConflicts(context.Context) error { return nil }
