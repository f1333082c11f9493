package streams

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"serbench/support/values/differ"
	"serbench/worker/check/compat"
	"serbench/worker/check/edgecases"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/protocol"
)

// hasMethod is [checker.bothHave] for the method of the interface M.
func hasMethod[M, T any](k *checker, name protocol.Feature, of func(codec.API) T) bool {
	_, wanted := any(of(k.baseline.API)).(M)
	_, offered := any(of(k.other.API)).(M)
	return k.bothHave(name, wanted, offered)
}

// bothHave reports whether both have a method. If only the baseline has it, a program that calls it
// would not compile, which is a finding.
func (k *checker) bothHave(name protocol.Feature, wanted, offered bool) bool {
	if wanted && !offered {
		k.add(string(name), "", finding.Finding{Kind: finding.Refusal, Step: finding.Reading, Cause: finding.NoMethod, Detail: string(name)})
	}
	return wanted && offered
}

func aDecoder(a codec.API) codec.Decoder { return a.NewDecoder(strings.NewReader("")) }

func anEncoder(a codec.API) codec.Encoder { return a.NewEncoder(io.Discard) }

func (k *checker) useNumber() {
	type method interface{ UseNumber() }
	if hasMethod[method](k, protocol.UseNumber, aDecoder) {
		k.eachInput(string(protocol.UseNumber), func(d codec.Decoder) { d.(method).UseNumber() }, func(in *compat.Input) bool {
			return in.Name == "" || strings.Contains(in.Name, "number")
		})
	}
}

func (k *checker) disallowUnknownFields() {
	type method interface{ DisallowUnknownFields() }
	if hasMethod[method](k, protocol.DisallowUnknownFields, aDecoder) {
		k.eachInput(string(protocol.DisallowUnknownFields), func(d codec.Decoder) { d.(method).DisallowUnknownFields() }, func(in *compat.Input) bool {
			return in.Name == "" || in.Name == edgecases.UnknownKey
		})
	}
}

func (k *checker) setEscapeHTML() {
	type method interface{ SetEscapeHTML(on bool) }
	if !hasMethod[method](k, protocol.SetEscapeHTML, anEncoder) {
		return
	}
	for _, on := range []bool{false, true} {
		k.formatting(fmt.Sprintf("SetEscapeHTML(%t)", on), func(e codec.Encoder) { e.(method).SetEscapeHTML(on) }, func(data []byte) string {
			return fmt.Sprint(bytes.Count(data, []byte("<")))
		})
	}
}

func (k *checker) setIndent() {
	type method interface{ SetIndent(prefix, indent string) }
	if hasMethod[method](k, protocol.Indenting, anEncoder) {
		k.formatting("SetIndent", func(e codec.Encoder) { e.(method).SetIndent("", "\t") }, func(data []byte) string {
			return fmt.Sprint(bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\t")))
		})
	}
}

// formatting compares what an option of the Encoder is about, which effect takes from the bytes.
func (k *checker) formatting(option string, set func(codec.Encoder), effect func([]byte) string) {
	write := func(c codec.Dynamic, v reflect.Value) ([]byte, error) {
		return c.Using(c.API.ThroughStreams(set, nil)).Write(v)
	}
	for _, in := range k.valid() {
		want, wantErr := write(k.baseline, in.Value)
		got, gotErr := write(k.other, in.Value)
		switch {
		case wantErr != nil || gotErr != nil:
			k.add(option, in.Path, compat.Readings(nil, finding.Writing, compat.Reading{Err: wantErr}, compat.Reading{Err: gotErr})...)
		case effect(want) != effect(got) && k.haveSameContent(want, got):
			f := finding.Finding{Kind: finding.Silent, Step: finding.Writing, Cause: finding.Formatting}
			f.Was, f.Got = differ.Excerpts(strconv.Quote(string(want)), strconv.Quote(string(got)))
			k.add(option, in.Path, f)
		}
	}
}

func (k *checker) haveSameContent(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func (k *checker) tokens() {
	// Each library has its own type for a token, so no interface fits them all.
	method := func(dec codec.Decoder) reflect.Value { return reflect.ValueOf(dec).MethodByName("Token") }
	if !k.bothHave(protocol.Tokens, method(aDecoder(k.baseline.API)).IsValid(), method(aDecoder(k.other.API)).IsValid()) {
		return
	}
	all := func(c codec.Dynamic, data []byte) (tokens []string, err error) {
		err = panics.Catch(func() error {
			for next := method(c.API.NewDecoder(bytes.NewReader(data))); len(tokens) <= len(data); {
				results := next.Call(nil)
				if err, failed := results[1].Interface().(error); failed {
					return err
				}
				tokens = append(tokens, fmt.Sprintf("%T(%[1]v)", results[0].Interface()))
			}
			return errors.New("the tokens do not end")
		})
		return tokens, err
	}
	for _, in := range k.valid() {
		want, wantErr := all(k.baseline, in.Data)
		got, gotErr := all(k.other, in.Data)
		found := endings(wantErr, gotErr, false)
		if len(found) == 0 && !slices.Equal(want, got) {
			found = finding.List{{Kind: finding.Silent, Step: finding.Reading, Cause: "value"}}
			found[0].Was, found[0].Got = differ.Excerpts(strings.Join(want, " "), strings.Join(got, " "))
		}
		k.add("a Decoder that is read token by token", in.Path, found...)
	}
}
