package migrate

import (
	"errors"
	"slices"
)

// A Signature tells values in the new format from all others by how they start. One of its fields is set.
//
// Trying one decoder and then the other would be a guess: many return an empty value, and no error, for
// bytes of another format.
type Signature struct {
	// Marker is put before each new value. No value in the old format starts with it.
	Marker string
	// Starts holds the first bytes that the new format can have, if the old one can have none of them.
	Starts []Range
}

// A Range is the bytes from one to another, both included.
type Range struct{ From, To byte }

// The errors for bytes that a signature does not fit.
var (
	ErrOtherFormat = errors.New("the value is not in this package's format; it may be in the one from before the migration")
	ErrAmbiguous   = errors.New("the value was not written, because it would be read as one of the other format")
)

// Cut reports whether data is in the new format, and returns it without any marker.
func (s *Signature) Cut(data []byte) (value []byte, isNew bool) {
	if len(s.Marker) == 4 && len(data) >= 4 && string(data[:4]) == s.Marker[:4] { // a constant length needs no call
		return data[4:], true
	} else if n := len(s.Marker); n > 0 && len(data) >= n && string(data[:n]) == s.Marker {
		return data[n:], true
	}
	for _, r := range s.Starts {
		if len(data) > 0 && r.From <= data[0] && data[0] <= r.To {
			return data, true
		}
	}
	return data, false
}

// Mark completes the results of the encoder that defers it.
func (s *Signature) Mark(data *[]byte, err *error) {
	if *err != nil {
		return
	}
	*data = slices.Insert(*data, 0, []byte(s.Marker)...)
	if _, isNew := s.Cut(*data); !isNew {
		*data, *err = nil, ErrAmbiguous
	}
}
