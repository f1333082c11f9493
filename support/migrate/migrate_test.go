package migrate

import (
	"errors"
	"testing"
)

func TestAnAmbiguousValueIsNotWritten(t *testing.T) {
	marked := &Signature{Marker: "\xff\x00"}
	m := Migration[string]{Rollout: new(Rollout), Signature: marked, Old: Codec[string]{Marshal: func(v *string) ([]byte, error) { return []byte(*v), nil }}}
	long, short := "\xff\x00 and more", "\xff"
	if _, err := m.WriteOld(&long); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("an old value that starts with the marker gives %v", err)
	}
	if _, err := m.WriteOld(&short); err != nil {
		t.Errorf("one that is shorter gives %v", err)
	}

	unmarked := &Signature{Starts: []Range{{0x80, 0x9f}}}
	for text, want := range map[string]error{"\x80": nil, "\x9f": nil, "\x7f": ErrAmbiguous, "\xa0": ErrAmbiguous, "": ErrAmbiguous} {
		data, err := []byte(text), error(nil)
		if unmarked.Mark(&data, &err); !errors.Is(err, want) {
			t.Errorf("the new value %q gives %v", text, err)
		}
	}
}
