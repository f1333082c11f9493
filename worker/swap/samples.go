package swap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"

	"serbench/worker/finding"
	"serbench/worker/panics"
)

// ReadObservations returns those in a folder that was given to [Board.Observe].
func ReadObservations(dir string) (all []Observation, err error) {
	names, err := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	for _, name := range names {
		data, readErr := os.ReadFile(name)
		err = errors.Join(err, readErr)
		for line := range bytes.Lines(data) {
			var o Observation
			if json.Unmarshal(line, &o) == nil { // a test that was killed leaves half a line
				all = append(all, o)
			}
		}
	}
	return all, err
}

// Samples holds the bytes that a module's tests wrote and read, by type.
type Samples map[string]Sample

// A Sample is those of one type.
type Sample struct{ Written, Read [][]byte }

// mostSamples is how many are kept of one type, in each direction.
const mostSamples = 40

// SamplesOf returns the bytes of some observations, the longest first, which are the most telling.
func SamplesOf(observations []Observation) Samples {
	samples := Samples{}
	for _, o := range slices.SortedFunc(slices.Values(observations), func(a, b Observation) int {
		return cmp.Or(cmp.Compare(len(b.Data), len(a.Data)), bytes.Compare(a.Data, b.Data))
	}) {
		s := samples[o.Type]
		list := &s.Read
		if o.Step == finding.Writing {
			list = &s.Written
		}
		if len(o.Data) > 0 && len(*list) < mostSamples && (len(*list) == 0 || !bytes.Equal((*list)[len(*list)-1], o.Data)) {
			*list = append(*list, o.Data)
		}
		samples[o.Type] = s
	}
	return samples
}

// AnyType is the key of the values whose type is not known.
const AnyType = ""

// Of returns those of a type. It takes a value of unknown type if that has no key which the type lacks.
func (s Samples) Of(t reflect.Type) (written, read [][]byte) {
	read = slices.Clone(s[keyOf(t)].Read)
	for _, data := range s[AnyType].Read {
		v, dec := reflect.New(t), json.NewDecoder(bytes.NewReader(data))
		dec.DisallowUnknownFields()
		if len(read) < 2*mostSamples && panics.Catch(func() error { return dec.Decode(v.Interface()) }) == nil && !v.Elem().IsZero() && t.Kind() != reflect.Interface {
			read = append(read, data)
		}
	}
	return s[keyOf(t)].Written, read
}

// aliasPrefix is what a type's name starts with if serbench has moved it out of a function.
var aliasPrefix = regexp.MustCompile(`Serbench\d+_`)

// keyOf identifies a type across programs. Types in different functions can share a name, so it has the
// fields too.
func keyOf(t reflect.Type) string {
	key := t.PkgPath() + " " + t.Name()
	if t.Kind() != reflect.Struct {
		key += t.String()
	} else {
		for f := range t.Fields() {
			key += " " + f.Name
		}
	}
	return aliasPrefix.ReplaceAllString(key, "")
}
