package lists

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"
)

func TestEmptyResultsAreListsInJSON(t *testing.T) {
	for name, list := range map[string][]string{"Map": Map(nil, strconv.Itoa), "Sorted": Sorted(nil, []string{})} {
		if data, _ := json.Marshal(list); string(data) != "[]" {
			t.Errorf("%s gives %s", name, data)
		}
	}
}

func TestArgumentsAreLeftAlone(t *testing.T) {
	list := []string{"c", "a", "c", "b"}
	if got := Sorted(list[:2], []string{"d", "a"}); !slices.Equal(got, []string{"a", "c", "d"}) {
		t.Errorf("Sorted gives %q", got)
	}
	if got := Filter(list, func(s string) bool { return s != "c" }); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("Filter gives %q", got)
	}
	if !slices.Equal(list, []string{"c", "a", "c", "b"}) {
		t.Errorf("the list became %q", list)
	}
}
