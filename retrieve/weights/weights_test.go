package weights

import (
	"reflect"
	"testing"
)

func TestParseGoesByName(t *testing.T) {
	rows, columns := []string{"a", "b", "new"}, []string{"x", "y"}
	table := Parse("feature\tx\ty\r\nb\t3\t-4\r\ngone\t9\t9\n\na\t1\t2.5", rows, columns)
	if want := [][]float64{{1, 3, 0}, {2.5, -4, 0}}; !reflect.DeepEqual(table.Values, want) || !reflect.DeepEqual(Parse(table.String(), rows, columns), table) {
		t.Errorf("got\n%s", table)
	}
}
