package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachCallsOnceForEveryIndex(t *testing.T) {
	calls := make([]int, 1000)
	err := Each(t.Context(), len(calls), func(i int) error {
		calls[i]++
		return nil
	})
	if err != nil || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("%d to %d calls for an index, and the error %v", slices.Min(calls), slices.Max(calls), err)
	}
}

func TestEachStops(t *testing.T) {
	failure := errors.New("failed")
	if err := Each(t.Context(), 1000, func(int) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("after a failure: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Each(ctx, 1000, func(int) error { return failure }); !errors.Is(err, context.Canceled) {
		t.Errorf("with a context that has ended: %v", err)
	}
}
