package stored

import (
	"bytes"
	"errors"
	"io"
	"reflect"

	"serbench/support/compress/bounded"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/wireformat"
)

// A reader decodes bytes that may not be the baseline's at all.
type reader[T any] struct {
	codec.Adapter[T]
	parser      wireformat.Parser
	compressors *bounded.Pool // nil if the baseline has no compressor
}

// A value is a record, and the bytes that the codec read it from.
type value[T any] struct {
	record *T
	data   []byte // nil if it was part of a larger whole
}

func (v value[T]) isEmpty() bool { return reflect.ValueOf(v.record).Elem().IsZero() }

var errPartial = errors.New("the data ends within a value")

// one reads a single value. Programs often compress only their larger values, so it need not be compressed.
func (r *reader[T]) one(data []byte) (v value[T], err error) {
	v = value[T]{new(T), data}
	if r.compressors != nil {
		if unpacked, err := r.compressors.Unpack(data); err == nil && decode(r, r.Message, unpacked, v.record) == nil {
			return value[T]{v.record, unpacked}, nil
		}
		v.record = new(T)
	}
	return v, decode(r, r.Message, data, v.record)
}

// decode validates data first, because many libraries ignore what follows a value, and some can be
// killed by bytes of another kind.
func decode[T, V any](r *reader[T], c codec.Codec[V], data []byte, v *V) error {
	if c.Unmarshal == nil {
		return errors.New("the codec has only files of many records")
	}
	if r.parser.Syntax.SelfDescribing() {
		if _, err := r.parser.Parse(data); err != nil {
			return err
		}
	}
	return panics.Catch(func() error { return c.Unmarshal(bytes.Clone(data), v) })
}

// container reads data as one list of records, or as the format's own kind of file.
func (r *reader[T]) container(data []byte) (records []T, layout string) {
	err := panics.Catch(func() (err error) {
		switch layout = "in the format's own kind of file"; {
		case r.File.Table.Read != nil:
			records, err = r.File.Table.Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil)
		case r.File.Read != nil && r.parser.Syntax == "":
			if records, err = r.File.Read(bytes.NewReader(data), nil); err == nil {
				return nil
			}
			fallthrough
		case r.parser.Syntax.SelfDescribing():
			layout, records = "as one list", nil
			err = decode(r, r.Batch, data, &records)
		}
		return err
	})
	if err != nil {
		return nil, ""
	}
	return records, layout
}

// triedValues is how many values of each layout are decoded in order to choose one.
const triedValues = 200

// likeliest returns the layout in which the most values decode to something, and how many those were.
// A wrong layout can cut out some of the right values too, so of two equals the one with fewer failures wins.
func (r *reader[T]) likeliest(data []byte) (best layout, most int) {
	fewest := 0
	for _, l := range layouts() {
		good, bad := 0, 0
		l.each(data, func(piece []byte, isWhole bool) bool {
			if !isWhole {
				bad++
			} else if v, err := r.one(piece); err != nil || v.isEmpty() {
				bad++
			} else {
				good++
			}
			return good+bad < triedValues
		})
		if good > most || good == most && bad < fewest {
			best, most, fewest = l, good, bad
		}
	}
	return best, most
}

// file gives t every value in a file, and returns its layout.
func (r *reader[T]) file(data []byte, t *tally[T]) string {
	single, err := r.one(data)
	if r.compressors != nil {
		if unpacked, err := r.compressors.UnpackStream(data); err == nil {
			data = unpacked
		}
	}
	l, good := r.likeliest(data)
	// A library that ignores what follows a value would take any file for its first one.
	if good < 2 {
		if records, name := r.container(data); len(records) > 1 || len(records) == 1 && err != nil {
			for i := range records {
				t.add(value[T]{record: &records[i]}, nil)
			}
			return name
		}
	}
	if good == 0 || good == 1 && err == nil && !single.isEmpty() {
		t.add(single, err)
		return "as one value"
	}
	l.each(data, func(piece []byte, isWhole bool) bool {
		if isWhole {
			t.add(r.one(piece))
		} else {
			t.add(value[T]{}, errPartial)
		}
		return true
	})
	return l.name
}
