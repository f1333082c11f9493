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
	// Both are nil if it was part of a larger whole. Only data has been decompressed.
	stored, data     []byte
	lacksCompression bool // the baseline has a compressor, which was not used on it
}

// isEmpty goes by the bytes too, because a protobuf message is not zero once its library has seen it.
func (v value[T]) isEmpty() bool {
	return v.data != nil && len(v.data) == 0 || reflect.ValueOf(v.record).Elem().IsZero()
}

// one reads a single value. Programs often compress only their larger values, so one that is not compressed is read too.
func (r *reader[T]) one(data []byte) (v value[T], err error) {
	v = value[T]{new(T), data, data, r.compressors != nil}
	if r.compressors != nil {
		if unpacked, err := r.compressors.Unpack(data); err == nil && decode(r, r.Message, unpacked, v.record) == nil {
			return value[T]{v.record, data, unpacked, false}, nil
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
		switch layout = "as one stream or table"; {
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
// A wrong layout can cut out some of the right values too, so of two equals the one with fewer other pieces wins.
func (r *reader[T]) likeliest(data []byte) (best layout, most int) {
	fewest := 0
	for _, l := range layouts() {
		good, bad, tried := 0, 0, 0
		l.each(data, func(piece []byte, isWhole bool) bool {
			if !isWhole {
				bad++
			} else if v, err := r.one(piece); err == nil && !v.isEmpty() {
				good++
			} else if len(piece) > 0 || err != nil { // protobuf writes an empty message as no bytes
				bad++
			}
			tried++
			return tried < triedValues
		})
		if good < bad { // a lenient decoder finds something in a few pieces of any layout
			continue
		}
		if good > most || good == most && tried < fewest {
			best, most, fewest = l, good, tried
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
			defer func(before int) { t.Uncompressed = before }(t.Uncompressed)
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
			t.Unread += len(piece)
		}
		return true
	})
	return l.name
}
