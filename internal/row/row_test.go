package row

import (
	"errors"
	"reflect"
	"testing"
	"testing/quick"
)

type sample struct {
	Number      uint32
	Offset      int32
	Left, Right bool
	Name, Alias string
	List        []string
}

func (s *sample) Fields(c *Coder) {
	offset := int(s.Offset)
	Uint(c, &s.Number)
	c.Offset(&offset, 7)
	c.Flags(&s.Left, &s.Right)
	String(c, &s.Name)
	c.Usually(&s.Alias, s.Name)
	c.Strings(&s.List)
	s.Offset = int32(offset)
}

func TestRoundTrip(t *testing.T) {
	same := func(want sample) bool {
		var got sample
		if len(want.List) == 0 {
			want.List = nil
		}
		return Decode(Encode(&want), &got) == nil && reflect.DeepEqual(got, want)
	}
	if err := quick.Check(same, nil); err != nil {
		t.Error(err)
	}
}

func TestShortAndMalformedRecords(t *testing.T) {
	var got sample
	if err := Decode([]byte{5}, &got); err != nil || got.Number != 5 || got.Name != "" {
		t.Errorf("a record of an earlier version: %+v, %v", got, err)
	}
	for _, data := range []string{"\x80", "\x01\x00\x00\x7fab", "\x01\x00\x00\x00\x00\xff\xff\xff\xff\x0f"} {
		if err := Decode([]byte(data), &sample{}); !errors.Is(err, ErrMalformed) {
			t.Errorf("%q: %v", data, err)
		}
	}
}
