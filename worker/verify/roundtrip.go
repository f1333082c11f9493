package verify

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/values"
)

// Messages sends each record alone through c, and returns the encodings too.
// The library only ever sees copies, so records stay fit to compare against.
func Messages[T any](c codec.Codec[T], tag string, records []T) (protocol.Verdict, [][]byte) {
	return judge(c, tag, records, Compare[T])
}

// Batch is [Messages] for the whole slice as one value.
func Batch[T any](c codec.Codec[[]T], tag string, records []T) (protocol.Verdict, [][]byte) {
	return judge(c, tag, [][]T{records}, Slices[T])
}

// Slices compares two slices record by record.
func Slices[T any](cmp *Comparer, was, got *[]T) {
	if len(*was) != len(*got) {
		cmp.record++
		cmp.report(length, reflect.ValueOf(len(*was)), reflect.ValueOf(len(*got)))
	}
	for i := range min(len(*was), len(*got)) {
		Compare(cmp, &(*was)[i], &(*got)[i])
	}
}

// Access returns v, the verdict on a round trip, unless reading one field of each
// record goes wrong where decoding them did not. field is its path of Go names.
func Access[T any](v protocol.Verdict, a codec.Access, encoded [][]byte, records []T, field []string) protocol.Verdict {
	path := strings.Join(field, ".")
	err := Guard(func() error {
		got, err := a.Read(encoded)
		if err != nil {
			return err
		}
		if got.Len() != len(records) {
			return fmt.Errorf("%d values for %d records", got.Len(), len(records))
		}
		var cmp Comparer
		for i := range records {
			want := reflect.ValueOf(&records[i]).Elem()
			for _, name := range field {
				want = want.FieldByName(name)
			}
			cmp.Values(want, got.Index(i))
		}
		if cmp.losses > 0 && !slices.ContainsFunc(v.Changes, func(c protocol.Change) bool { return c.Lossy && c.Path == path }) {
			return fmt.Errorf("read %s for %s", cmp.Changes()[0].Got, cmp.Changes()[0].Was)
		}
		return nil
	})
	if err != nil {
		return Failure(fmt.Errorf("access to %s: %w", path, err))
	}
	return v
}

// errInput is a decoder's misuse of the bytes that it was lent.
var errInput = errors.New("the decoder keeps or overwrites its input")

func judge[T any](c codec.Codec[T], tag string, originals []T, compare func(*Comparer, *T, *T)) (protocol.Verdict, [][]byte) {
	var v protocol.Verdict
	cmp := &Comparer{Tag: tag}
	encoded, err := roundTrips(c, originals, cmp, compare)
	if v.NeedsCopy = errors.Is(err, errInput); v.NeedsCopy {
		cmp = &Comparer{Tag: tag}
		encoded, err = roundTrips(c.Copying(), originals, cmp, compare)
	}
	if err != nil {
		return Failure(err), nil
	}
	v.Changes = cmp.Changes()
	for _, data := range encoded {
		v.Bytes += int64(len(data))
	}
	return v, encoded
}

// Failure is the verdict on a unit that ended in err.
func Failure(err error) protocol.Verdict {
	return protocol.Verdict{Err: err.Error(), Unsupported: errors.Is(err, errors.ErrUnsupported)}
}

// roundTrips also holds the codec to its contract, since a row that shares or
// overwrites buffers would be timed on an easier job than the others.
func roundTrips[T any](c codec.Codec[T], originals []T, cmp *Comparer, compare func(*Comparer, *T, *T)) ([][]byte, error) {
	fail := func(i int, step string, err error) ([][]byte, error) {
		if len(originals) > 1 {
			step = fmt.Sprintf("%s record %d", step, i+1)
		}
		return nil, fmt.Errorf("%s: %w", step, err)
	}

	// All are encoded before any is decoded: bytes that the library went on
	// using for the next record are then found damaged.
	encoded, marshal := make([][]byte, len(originals)), c.Owning()
	for i := range originals {
		v := values.Clone(originals[i])
		if err := Guard(func() (err error) { encoded[i], err = marshal(&v); return err }); err != nil {
			return fail(i, "encode", err)
		}
	}

	var input []byte
	for i, data := range encoded {
		var got T
		input = append(input[:0], data...)
		if err := Guard(func() error { return c.Unmarshal(input, &got) }); err != nil {
			return fail(i, "decode", err)
		}
		if !bytes.Equal(input, data) {
			return fail(i, "decode", errInput)
		}
		Scramble(input)
		losses := cmp.losses
		compare(cmp, &originals[i], &got)
		if cmp.losses > losses {
			// If the losses heal with the input, they were views into it.
			copy(input, data)
			healed := &Comparer{Tag: cmp.Tag, types: cmp.types, countOnly: true}
			if compare(healed, &originals[i], &got); healed.losses < cmp.losses-losses {
				return fail(i, "decode", errInput)
			}
		}
	}
	return encoded, nil
}

// Scramble changes every byte of data.
func Scramble(data []byte) {
	for i := range data {
		data[i] ^= 0x15
	}
}

// Guard runs f, and turns a panic into an error.
func Guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}
