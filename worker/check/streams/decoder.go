package streams

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"testing/iotest"

	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

// oneValue reads each input through a Decoder.
func (k *checker) oneValue() {
	k.eachInput("a Decoder", func(codec.Decoder) {}, func(*compat.Input) bool { return true })
}

// eachInput reads some inputs through a Decoder with an option set.
func (k *checker) eachInput(how string, set func(codec.Decoder), is func(*compat.Input) bool) {
	through := func(c codec.Dynamic) codec.Dynamic { return c.Using(c.API.ThroughStreams(nil, set)) }
	baseline, other := through(k.baseline), through(k.other)
	for _, in := range k.agreed {
		if !is(in) {
			continue
		}
		want, got := in.Streamed(how, baseline), compat.Read(other, in.Data)
		found := k.readings(want, got)
		if len(found) > 0 {
			found = compat.Beyond(k.readings(compat.Read(k.baseline, in.Data), compat.Read(k.other, in.Data)), found)
		}
		if want.Err != nil && got.Err != nil {
			found = append(found, endings(want.Err, got.Err, false)...)
		}
		for i, f := range found {
			if f.Kind == finding.Lenient && how == string(protocol.DisallowUnknownFields) { // the caller asked for that error
				found[i].Kind = finding.Silent
			}
		}
		k.add(cmp.Or(in.Name, "an ordinary record")+" and "+how, in.Path, found...)
	}
}

// endings compares the errors with which two streams ended.
func endings(want, got error, mayBeOwn bool) finding.List {
	f := finding.Finding{Step: finding.Reading, Cause: finding.Error, Example: finding.Example{Was: want.Error(), Got: got.Error()}}
	switch wantEnd, gotEnd := errors.Is(want, io.EOF), errors.Is(got, io.EOF); {
	case errors.Is(got, panics.Err) && !errors.Is(want, panics.Err):
		f.Kind = finding.Crash
	case gotEnd && !wantEnd:
		f.Kind, f.Cause = finding.Silent, finding.CleanEnd
	case wantEnd && !gotEnd:
		f.Kind = finding.Refusal
	default:
		return compat.Errors(finding.Reading, want, got, mayBeOwn)
	}
	return finding.List{f}
}

// A ConnectionError is what a failing reader or writer returns.
type ConnectionError struct{}

func (ConnectionError) Error() string { return "the connection was reset" }

// A stream is some bytes, and how they arrive.
type stream struct {
	name string
	open func() io.Reader
	// isWhole is set if a Decoder should return every value in it.
	isWhole bool
}

// streamsOf returns the ways in which some values can arrive. The last of them starts at an offset.
func streamsOf(data []byte, last int, isText bool) []stream {
	of := func(data []byte) func() io.Reader { return func() io.Reader { return bytes.NewReader(data) } }
	middle := (last + len(data)) / 2
	all := []stream{
		{"a stream of several values", of(data), true},
		{"an empty stream", of(nil), true},
		{"a reader that returns one byte at a time", func() io.Reader { return iotest.OneByteReader(bytes.NewReader(data)) }, true},
		{"a reader that returns io.EOF with its last bytes", func() io.Reader { return iotest.DataErrReader(bytes.NewReader(data)) }, true},
		{"a stream that is cut", of(data[:middle]), false},
		{"a stream that is cut", of(data[:min(last+1, len(data))]), false},
	}
	for _, end := range []int{middle, last} {
		all = append(all, stream{"a reader that fails", func() io.Reader {
			return io.MultiReader(bytes.NewReader(data[:end]), iotest.ErrReader(ConnectionError{}))
		}, false})
	}
	if isText {
		for _, damage := range []string{"}", "x", `{"a" 1}`, `{"a":`} {
			all = append(all, stream{"a damaged stream", of(slices.Concat(data[:last], []byte(damage+"\n"), data[last:])), false})
		}
	}
	return all
}

// severalValues runs a read loop over streams that are whole, and over streams that are not.
func (k *checker) severalValues() {
	var data bytes.Buffer
	enc, last, valid := k.baseline.API.NewEncoder(&data), 0, k.valid()
	for _, in := range valid {
		last = data.Len()
		if panics.Catch(func() error { return enc.Encode(in.Value.Interface()) }) != nil {
			valid = nil
		}
	}
	if len(valid) == 0 {
		k.add("", "", finding.Finding{Kind: finding.NotTested, Step: finding.Reading, Detail: "on streams, because there is no record that both read alike"})
		return
	}
	for _, s := range streamsOf(data.Bytes(), last, k.baseline.Syntax == wireformat.JSON) {
		want, wantErr := readAll(k.baseline, s.open(), len(valid)+2)
		got, gotErr := readAll(k.other, s.open(), len(valid)+2)
		found := endings(wantErr, gotErr, s.name == "a reader that fails")
		for i := range min(len(want), len(got)) {
			found = append(found, k.readings(compat.Reading{Value: want[i]}, compat.Reading{Value: got[i]})...)
		}
		if len(got) != len(want) && (s.isWhole || len(got) > len(want)) && !found.Has(finding.Refusal) && !found.Has(finding.Silent) {
			example := finding.Example{Was: fmt.Sprint(len(want), " values"), Got: fmt.Sprint(len(got), " values")}
			found = append(found, finding.Finding{Kind: finding.Silent, Step: finding.Reading, Cause: "length", Example: example})
		}
		k.add(s.name, "", found...)
	}
}

// readAll returns the values that a read loop gets, and the error that ends it.
func readAll(c codec.Dynamic, r io.Reader, most int) (all []reflect.Value, err error) {
	err = panics.Catch(func() error {
		for dec := c.API.NewDecoder(r); len(all) < most; {
			v := reflect.New(c.Type)
			if err := dec.Decode(v.Interface()); err != nil {
				return err
			}
			all = append(all, v.Elem())
		}
		return errors.New("the stream does not end")
	})
	return all, err
}
