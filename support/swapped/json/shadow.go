package json

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"path"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
)

// A Shadow says how to compare the library with encoding/json on live calls.
type Shadow struct {
	// Rate is the share of calls to compare, from 0 to 1. Only one is compared at a time, and it takes about
	// three times as long. The marshaling methods of its type run three times.
	Rate float64
	// Report is called for each difference, in the goroutine that made the call.
	Report func(Difference)
	// WithValues fills in [Difference.Old] and [Difference.New], which may then hold private data.
	WithValues bool
}

// A Difference is one call on which the library did not do as encoding/json did.
type Difference struct {
	Caller  string // file and line
	Call    string // Marshal or Unmarshal
	Type    string
	Problem string // "other value", "other bytes", "new error", "missing error" or "panic"
	Field   string // of another value, as in Lines[].Price
	// Old is from encoding/json, and New from the library.
	Old, New string
}

var (
	shadow      atomic.Value // a *Shadow
	isComparing int32
)

// StartShadow makes every call return the result of encoding/json, and compares some of them with the
// library. That lasts until stop is called, which must happen at most once.
func StartShadow(s Shadow) (stop func()) {
	done := useStandard()
	shadow.Store(&s)
	return func() {
		shadow.Store((*Shadow)(nil))
		done()
	}
}

// compare runs both libraries if the call is sampled. run gives one of them the call, and returns its result.
func compare(call string, v any, run func(isNew bool) (any, error)) {
	s, _ := shadow.Load().(*Shadow)
	if !isSwapped || s == nil || s.Report == nil || rand.Float64() >= s.Rate || !atomic.CompareAndSwapInt32(&isComparing, 0, 1) {
		return
	}
	defer atomic.StoreInt32(&isComparing, 0)
	old, oldErr, finished := any(nil), error(nil), false
	func() {
		defer func() { _ = recover() }() // a method may rely on a constructor, which a new value has not been through
		old, oldErr = run(false)
		finished = true
	}()
	if !finished {
		return
	}
	d := Difference{Call: call, Type: fmt.Sprintf("%T", v)}
	var detail [2]any
	func() {
		defer func() {
			if cause := recover(); cause != nil {
				d.Problem, detail = "panic", [2]any{oldErr, cause}
			}
		}()
		switch got, err := run(true); {
		case oldErr == nil && err != nil:
			d.Problem, detail = "new error", [2]any{nil, err}
		case oldErr != nil && err == nil:
			d.Problem, detail = "missing error", [2]any{oldErr, nil}
		case err != nil || reflect.DeepEqual(old, got):
		case call == "Marshal":
			d.Problem, detail = "other bytes", [2]any{old, got}
		default:
			field, a, b := firstDifference(reflect.ValueOf(old), reflect.ValueOf(got))
			d.Problem, d.Field, detail = "other value", strings.TrimPrefix(field, "."), [2]any{a, b}
		}
	}()
	if d.Problem == "" {
		return
	}
	if d.Caller = caller(); s.WithValues {
		d.Old, d.New = fmt.Sprint(detail[0]), fmt.Sprint(detail[1])
	}
	s.Report(d)
}

func shadowMarshal(v any) {
	compare("Marshal", v, func(isNew bool) (any, error) {
		encode := json.Marshal
		if isNew {
			encode = marshal
		}
		data, err := encode(v)
		return string(data), err
	})
}

// shadowUnmarshal decodes into new values, so that the library never touches the caller's.
func shadowUnmarshal(data []byte, v any) {
	if t := reflect.TypeOf(v); t != nil && t.Kind() == reflect.Pointer {
		compare("Unmarshal", v, func(isNew bool) (any, error) {
			decode, target := json.Unmarshal, reflect.New(t.Elem()).Interface()
			if isNew {
				decode = unmarshal
			}
			return target, decode(append([]byte(nil), data...), target)
		})
	}
}

// firstDifference returns the path to a part in which two values differ, and those parts. The path has only the
// names of fields, because a map's keys may be private.
func firstDifference(a, b reflect.Value) (field string, x, y reflect.Value) {
	differs := func(a, b reflect.Value) bool {
		return a.IsValid() && b.IsValid() && a.CanInterface() && a.Type() == b.Type() && !reflect.DeepEqual(a.Interface(), b.Interface())
	}
	below := func(step string, a, b reflect.Value) (string, reflect.Value, reflect.Value) {
		field, a, b := firstDifference(a, b)
		return step + field, a, b
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		if differs(a.Elem(), b.Elem()) {
			return below("", a.Elem(), b.Elem())
		}
	case reflect.Struct:
		for i := 0; i < a.NumField(); i++ {
			if differs(a.Field(i), b.Field(i)) {
				return below("."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < a.Len() && a.Len() == b.Len(); i++ {
			if differs(a.Index(i), b.Index(i)) {
				return below("[]", a.Index(i), b.Index(i))
			}
		}
	}
	return "", a, b
}

// caller returns the place from which this package was called.
func caller() string {
	_, own, _, _ := runtime.Caller(0)
	for skip := 1; ; skip++ {
		if _, file, line, ok := runtime.Caller(skip); !ok || path.Dir(file) != path.Dir(own) || strings.HasSuffix(file, "_test.go") {
			return fmt.Sprintf("%s:%d", file, line)
		}
	}
}
