package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"serbench/support/values"
	"serbench/worker/panics"
	"serbench/worker/protocol"
)

// Line returns a record as it stands in the file that [FromJSON] reads. place
// says where the user would find it, such as orders.json:14.
func Line(place string, record []byte) []byte {
	return fmt.Appendf(nil, "%q\t%s\n", place, record)
}

// FromJSON loads the records of a sample with encoding/json. If T was inferred
// from that sample, the audit fails unless every value made it into a record.
// Otherwise it names the keys that T has no field for.
func FromJSON[T any](inferred bool) Source[T] {
	return func(in protocol.Input) (Loaded[T], error) {
		var texts [][]byte
		if err := EachLine(in.Path, func(text []byte) error { texts = append(texts, bytes.TrimSuffix(text, []byte("\n"))); return nil }); err != nil {
			return Loaded[T]{}, err
		}
		// Every process loads the sample, so that takes all the cores, unless the type may have methods of the user's.
		all, lanes := make([]T, len(texts)), 1
		if inferred {
			lanes = runtime.GOMAXPROCS(0)
		}
		err := decodeAll(texts, all, lanes)
		if err != nil { // again, for the place of the first that fails
			err = cmp.Or(EachLine(in.Path, func(text []byte) error { return decode(text, new(T)) }), err)
		}
		if !in.KeepBytes {
			texts = nil
		}
		audit := func() ([]string, error) { return unknownKeys[T](in.Path) }
		if inferred {
			audit = func() ([]string, error) { return nil, matchFile(in.Path, all) }
		}
		return Loaded[T]{Records: all, JSON: texts, Audit: audit}, err
	}
}

// decodeAll fills records from their texts, in so many goroutines.
func decodeAll[T any](texts [][]byte, records []T, lanes int) error {
	errs := make([]error, lanes)
	var group sync.WaitGroup
	for lane := range lanes {
		group.Go(func() {
			errs[lane] = panics.Catch(func() (err error) {
				for i := lane * len(texts) / lanes; i < (lane+1)*len(texts)/lanes && err == nil; i++ {
					err = decode(texts[i], &records[i])
					values.Rewrite(reflect.ValueOf(&records[i]).Elem(), settleNumbers)
				}
				return err
			})
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}

// EachLine calls f with each record in a file of [Line]s, and adds its place to an error.
func EachLine(path string, f func(text []byte) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(data) {
		place, text, _ := bytes.Cut(line, []byte("\t"))
		if err := f(text); err != nil {
			name, _ := strconv.Unquote(string(place))
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// decode leaves the numbers in an `any` as they are written.
func decode[T any](text []byte, v *T) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	return d.Decode(v)
}

// settleNumbers replaces each json.Number in v, if that is an any.
func settleNumbers(v reflect.Value) (descend bool) {
	if v.Kind() != reflect.Interface || v.IsNil() || v.NumMethod() > 0 {
		return true
	}
	v.Set(reflect.ValueOf(settled(v.Interface())))
	return false
}

// settled gives numbers the float64 that a Go program would have, unless that
// would round them.
func settled(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = settled(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = settled(v[key])
		}
	case json.Number:
		if f, _ := v.Float64(); FitsFloat(string(v)) {
			return f
		} else if i, err := v.Int64(); err == nil {
			return i
		} else if u, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return u
		}
	}
	return v
}

// FitsFloat reports whether a float64 holds a JSON number: every digit that was
// written can be had back from it.
func FitsFloat(number string) bool {
	f, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return false
	}
	if !strings.ContainsAny(number, ".eE") {
		n, err := strconv.ParseInt(number, 10, 64)
		return err == nil && -1<<53 <= n && n <= 1<<53
	}
	written := significant(number)
	if written == "" || len(written) <= 15 && math.Abs(f) > 1e-300 {
		return true
	}
	// Writers give either the shortest digits or a fixed number of them.
	return written == significant(strconv.FormatFloat(f, 'e', -1, 64)) ||
		written == significant(strconv.FormatFloat(f, 'e', min(len(written), 800)-1, 64))
}

// significant returns a number's digits, less the zeros at either end.
func significant(number string) string {
	if exponent := strings.IndexAny(number, "eE"); exponent >= 0 {
		number = number[:exponent]
	}
	return strings.Trim(strings.Replace(number, ".", "", 1), "-0")
}

// An Object is the type of the input map[string]any, which no package of the user's has to declare.
type Object = map[string]any
