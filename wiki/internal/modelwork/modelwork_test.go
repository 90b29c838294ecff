package modelwork

import (
	"errors"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files/filestest"
)

func TestHolderOfModelLockTakesRequests(t *testing.T) {
	for _, c := range []struct{ left, want []string }{
		{[]string{""}, []string{""}},
		{[]string{again, again}, []string{"", again}},
		{[]string{againHeld, again}, []string{"", againHeld}},
	} {
		lock := modelLock{filestest.Folder(t), "model"}
		var rounds []string
		taken, err := lock.run("", func(request string) error {
			if rounds = append(rounds, request); len(rounds) > 1 {
				return nil
			}
			for _, leave := range c.left {
				if taken, err := lock.run(leave, func(string) error { return errors.New("two holders") }); !taken || err != nil {
					t.Errorf("a second run gives %v, %v", taken, err)
				}
			}
			return nil
		})
		if taken || err != nil || !slices.Equal(rounds, c.want) {
			t.Errorf("leaving %q: got %q, %v, %v", c.left, rounds, taken, err)
		}
	}
}
