package json

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	gojson "github.com/goccy/go-json"
)

var errPlan = errors.New("unknown plan")

type plan string

func (p *plan) UnmarshalText(text []byte) error {
	if *p = plan(text); *p != "free" {
		return errPlan
	}
	return nil
}

type account struct {
	Name  string
	Plan  plan
	Score float32
	Tags  []string
}

func TestErrorsAreThoseOfEncodingJSON(t *testing.T) {
	for _, text := range []string{`{"Name":1,"Score":2}`, `{"Name":"a"`, `{"Plan":"gold"}`, ``} {
		var want, got account
		if wantErr, err := json.Unmarshal([]byte(text), &want), Unmarshal([]byte(text), &got); !reflect.DeepEqual(err, wantErr) || got.Score != want.Score {
			t.Errorf("%s: got %+v and %#v, want %+v and %#v", text, got, err, want, wantErr)
		}
	}
	if _, err := Marshal(math.NaN()); !errors.As(err, new(*json.UnsupportedValueError)) {
		t.Errorf("got %#v", err)
	}
}

// A tree's method calls this package again, as it does in a patched module.
type tree struct{ Child *tree }

var treeCalls int

func (t *tree) UnmarshalJSON(data []byte) error {
	type plain tree
	treeCalls++
	return Unmarshal(data, (*plain)(t))
}

func TestRepeatingAFailedCallDoesNotDoubleTheWorkAtEachLevel(t *testing.T) {
	const depth = 40
	treeCalls = 0
	if err := Unmarshal([]byte(strings.Repeat(`{"Child":`, depth)+"1"+strings.Repeat("}", depth)), new(tree)); err == nil || treeCalls > depth*depth {
		t.Errorf("%d calls gave %v", treeCalls, err)
	}
}

type decoder interface {
	Decode(any) error
	Buffered() io.Reader
	InputOffset() int64
}

// readLoop returns all that a caller can see of a stream.
func readLoop(d decoder) (seen []string) {
	for range 5 {
		var v any
		err := d.Decode(&v)
		if seen = append(seen, fmt.Sprintf("%v, %#v", v, err)); err != nil {
			break
		}
		seen = append(seen, fmt.Sprint(d.InputOffset()))
	}
	return seen
}

func TestADecoderSeesAStreamAsEncodingJSONDoes(t *testing.T) {
	const whole = ` {"a":"}\"\\","b":[1,-2.5e3,true,null]}` + "\n[{}] 7 \"s\" {}"
	streams := []string{`{"a":1}}`, `{"a" 1}{}`, `{"a":1` + "\n" + `{"a":2}`, "{}x", `[1,]`, `{"a":tru}`, `{"N":1} {"N":2} {"N":x}`}
	for i := range len(whole) + 1 {
		streams = append(streams, whole[:i])
	}
	for name, wrap := range map[string]func(io.Reader) io.Reader{
		"plain": func(r io.Reader) io.Reader { return r }, "bytewise": iotest.OneByteReader, "early EOF": iotest.DataErrReader,
		"failing": func(r io.Reader) io.Reader { return io.MultiReader(r, iotest.ErrReader(errPlan)) },
	} {
		for _, text := range streams {
			if got, want := readLoop(NewDecoder(wrap(strings.NewReader(text)))), readLoop(json.NewDecoder(wrap(strings.NewReader(text)))); !reflect.DeepEqual(got, want) {
				t.Errorf("%s %q: got %q, want %q", name, text, got, want)
			}
		}
	}
	d := NewDecoder(strings.NewReader(`{} rest`))
	if err := d.Decode(new(any)); err != nil {
		t.Fatal(err)
	}
	if rest, _ := io.ReadAll(d.Buffered()); string(rest) != " rest" {
		t.Errorf("%q is buffered", rest)
	}
}

func TestAnEncoderWritesAsEncodingJSONDoes(t *testing.T) {
	var want, got strings.Builder
	for _, e := range []interface {
		Encode(any) error
		SetEscapeHTML(bool)
		SetIndent(string, string)
	}{json.NewEncoder(&want), NewEncoder(&got)} {
		v := account{Name: "<a>", Tags: []string{"b"}}
		err := e.Encode(v)
		e.SetIndent(">", "\t")
		err = errors.Join(err, e.Encode(v))
		e.SetEscapeHTML(false)
		if err := errors.Join(err, e.Encode(v)); err != nil || e.Encode(math.NaN()) == nil {
			t.Fatal(err)
		}
	}
	if got.String() != want.String() {
		t.Errorf("got %s, want %s", &got, &want)
	}
}

// A fragile's method panics when it is called for the second time, which is by the library.
type fragile struct{ calls *int }

func (f fragile) MarshalJSON() ([]byte, error) {
	if *f.calls++; *f.calls == 2 {
		panic("a secret")
	}
	return []byte("1"), nil
}

func TestTheShadowReportsDifferencesAndReturnsTheOldResult(t *testing.T) {
	const hardToRound = `{"Score":7.038531e-26}`
	var want, byLibrary account
	if errors.Join(json.Unmarshal([]byte(hardToRound), &want), gojson.Unmarshal([]byte(hardToRound), &byLibrary)) != nil || want.Score == byLibrary.Score {
		t.Fatal("this test needs an input on which the library differs")
	}
	for _, withValues := range []bool{false, true} {
		var found []Difference
		stop := StartShadow(Shadow{Rate: 1, WithValues: withValues, Report: func(d Difference) { found = append(found, d) }})
		var got account
		err := errors.Join(Unmarshal([]byte(`{"Name":"same"}`), new(account)), Unmarshal([]byte(hardToRound), &got))
		data, marshalErr := Marshal(fragile{new(int)})
		stop()
		if err != nil || marshalErr != nil || got.Score != want.Score || string(data) != "1" || len(found) != 2 {
			t.Fatalf("got %+v and %s, with %v, %v and %+v", got, data, err, marshalErr, found)
		}
		if d := found[0]; d.Problem != "other value" || d.Field != "Score" || !strings.Contains(d.Caller, "json_test.go:") || (d.Old != "") != withValues {
			t.Errorf("got %+v", d)
		}
		if d := found[1]; d.Problem != "panic" || (d.New == "a secret") != withValues {
			t.Errorf("got %+v", d)
		}
	}
}

type registry struct{ names map[string]bool }

func (r *registry) UnmarshalText(text []byte) error {
	r.names[string(text)] = true
	return nil
}

func TestTheShadowPassesOverATypeThatNeedsItsConstructor(t *testing.T) {
	defer StartShadow(Shadow{Rate: 1, Report: func(d Difference) { t.Errorf("got %+v", d) }})()
	if r := (registry{map[string]bool{}}); Unmarshal([]byte(`"a"`), &r) != nil || !r.names["a"] {
		t.Errorf("got %+v", r)
	}
}

// With the shadow off, the package is to cost under 2% over the library.
func BenchmarkOverhead(b *testing.B) {
	v := account{Name: strings.Repeat("name ", 20), Plan: "free", Score: 1.5, Tags: strings.Fields("one two three four five six")}
	for name, c := range map[string]struct {
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
	}{"library": {gojson.Marshal, gojson.Unmarshal}, "package": {Marshal, Unmarshal}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				data, err := c.marshal(&v)
				if err != nil || c.unmarshal(data, new(account)) != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
