package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

func side(syntax wireformat.Syntax, tag string, marshal func(any) ([]byte, error)) codec.Dynamic {
	return codec.Dynamic{
		Marshal: marshal,
		Traits:  protocol.Traits{Tags: []string{tag}, Syntax: syntax, CrossLanguage: true, SelfDescribing: syntax != ""},
	}
}

var (
	jsonSide    = side(wireformat.JSON, "json", json.Marshal)
	msgpackSide = side(wireformat.MessagePack, "msgpack", msgpack.Marshal)
)

func inspect[T any](baseline, other codec.Dynamic, records ...T) finding.List {
	baseline.Type, other.Type = reflect.TypeFor[T](), reflect.TypeFor[T]()
	subject := Subject{Records: reflect.ValueOf(records), Seed: 1, Codec: func(unit.Codec) codec.Dynamic { return baseline }}
	return New(subject, unit.Codec{}).inspect(other)
}

// first returns the path and the detail of the first finding of a kind, or "".
func first(found finding.List, kind finding.Kind) string {
	for _, f := range found.Of(kind) {
		return strings.TrimSuffix(f.Path+": "+f.Detail, ": ")
	}
	return ""
}

type credential struct {
	User  string
	Token string `json:"-"`
}

// A redacted is text that JSON never shows.
type redacted string

func (redacted) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }

// A masked shows only its end.
type masked string

func (m masked) MarshalJSON() ([]byte, error) {
	return json.Marshal("**" + string(m[max(0, len(m)-4):]))
}

// A colour is written in capitals, if it is known.
type colour string

func (c colour) MarshalText() ([]byte, error) {
	if c != "red" {
		return []byte("unknown"), nil
	}
	return []byte("RED"), nil
}

// A choice writes one field or the other.
type choice struct {
	IsText bool
	Number int
	Text   string
}

func (c choice) MarshalJSON() ([]byte, error) {
	if c.IsText {
		return json.Marshal(c.Text)
	}
	return json.Marshal(c.Number)
}

// A level has no name for zero.
type level int

func (l level) MarshalText() ([]byte, error) {
	if l < 1 || l > 2 {
		return nil, errors.New("no such level")
	}
	return []byte{"lh"[l-1]}, nil
}

// A pin's binary form has what its JSON lacks.
type pin struct {
	Label, Owner string
	digits       string
}

func (p pin) MarshalBinary() ([]byte, error) {
	return []byte("\x00" + p.Label + p.Owner + p.digits), nil
}
func (*pin) UnmarshalBinary([]byte) error { return nil }

type account struct {
	Level    level
	Choice   choice
	Auth     map[string][]*credential
	Admin    credential
	Keys     map[string]struct{} `json:"-"`
	Parent   *account            `json:"-"`
	Vault    struct{ A, B int }  `json:"-"`
	Meant    string              `json:"-" msgpack:"meant"`
	Optional string              `json:"-" msgpack:",omitempty"`
	Nowhere  string              `json:"-" msgpack:"-"`
	Secret   redacted            `json:",omitempty"`
	Pin      *pin
	Card     masked
	Colour   colour
	Payload  any
	Skipped  []int `msgpack:"-"`
}

func TestExposedAndLeftOutFields(t *testing.T) {
	got := inspect(jsonSide, msgpackSide, account{Level: 1, Colour: "red", Payload: &credential{}}, account{Level: 2, Skipped: []int{1}})
	exposed, leftOut := slices.Sorted(slices.Values(got.Of(finding.Exposure).Paths())), got.Of(finding.Loss)
	want := strings.Fields("Admin.Token Auth[][].Token Card Keys Optional Parent Payload.Token Pin.digits Secret Vault")
	if !slices.Equal(exposed, want) {
		t.Errorf("exposed are %q", exposed)
	}
	if len(leftOut) != 1 || leftOut[0].Path != "Skipped" || leftOut[0].Records != 1 {
		t.Errorf("left out are %+v", leftOut)
	}
	if got := inspect(jsonSide, jsonSide, account{Level: 1}); got.Has(finding.Exposure) || got.Has(finding.Loss) {
		t.Errorf("the baseline differs from itself: %+v", got)
	}
}

func TestTheBaselineDecidesWhatIsHidden(t *testing.T) {
	got := inspect(msgpackSide, jsonSide, credential{})
	if got.Has(finding.Exposure) || !slices.Equal(got.Of(finding.Loss).Paths(), []string{"Token"}) {
		t.Errorf("got %+v", got)
	}
	unbuilt := side(wireformat.JSON, "json", nil)
	if got := inspect(unbuilt, msgpackSide, credential{}); !slices.Equal(got.Of(finding.Exposure).Paths(), []string{"Token"}) {
		t.Errorf("by its tags alone: %+v", got)
	}
}

func TestPortability(t *testing.T) {
	type record[T any] struct{ V T }
	privateTimes := side(wireformat.MessagePack, "msgpack", func(v any) ([]byte, error) {
		data, err := msgpack.Marshal(v)
		return bytes.ReplaceAll(data, []byte{0xd6, 0xff}, []byte{0xd6, 5}), err
	})
	withSchema := side("", "x", msgpack.Marshal)
	for _, c := range [][2]string{
		{first(inspect(jsonSide, msgpackSide, record[*time.Time]{}), finding.NotPortable), ""},
		{first(inspect(jsonSide, msgpackSide, record[level]{1}), finding.NotPortable), ""},
		{first(inspect(jsonSide, msgpackSide, record[[4]byte]{}), finding.NotPortable), ""},
		{first(inspect(jsonSide, jsonSide, record[string]{"\xff"}), finding.NotPortable), ""},
		{first(inspect(jsonSide, privateTimes, record[[]time.Time]{}), finding.NotPortable), "V[]: a time in the library's private extension 5"},
		{first(inspect(jsonSide, privateTimes, record[any]{}, record[any]{time.Unix(1, 0)}), finding.NotPortable), "V: the library's private extension 5"},
		{first(inspect(jsonSide, msgpackSide, record[*pin]{}), finding.NotPortable), "V: an opaque blob, which only check.pin's own methods can read"},
		{first(inspect(jsonSide, withSchema, record[netip.Addr]{}), finding.NotPortable), "V: an opaque blob, which only netip.Addr's own methods can read"},
		{first(inspect(jsonSide, msgpackSide, record[string]{}, record[string]{"\xff"}), finding.NotPortable), "V: invalid UTF-8"},
		{first(inspect(jsonSide, withSchema, record[[]string]{[]string{"a", "\xff"}}), finding.NotPortable), "V[]: invalid UTF-8"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestGoNames(t *testing.T) {
	type chosen struct {
		ID   int `json:"id" msgpack:"i"`
		Name string
	}
	type unchosen struct {
		Inner *struct {
			UserID int `json:"user_id"`
		}
	}
	if got := first(inspect(jsonSide, msgpackSide, chosen{}), finding.GoNames); got != "" {
		t.Errorf("got %s", got)
	}
	if got := first(inspect(jsonSide, msgpackSide, unchosen{}), finding.GoNames); got != `Inner.UserID: "UserID", not "user_id"` {
		t.Errorf("got %s", got)
	}
}

func TestInvalidBytesForOrdinaryText(t *testing.T) {
	quotesAsGo := side(wireformat.JSON, "json", func(v any) ([]byte, error) { return fmt.Appendf(nil, `{"User":%q}`, v.(*credential).User), nil })
	if got := inspect(jsonSide, quotesAsGo, credential{User: "plain"}); !strings.HasPrefix(first(got, finding.InvalidOutput), "User: ") || got.Has(finding.NotPortable) {
		t.Errorf("got %+v", got)
	}
	if got := first(inspect(jsonSide, jsonSide, credential{}), finding.InvalidOutput); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestDeterminismGoesByTheType(t *testing.T) {
	type withMap struct {
		Inner []struct{ Counts map[int]bool }
	}
	type withAny struct{ V any }
	for _, c := range [][2]string{
		{first(inspect(jsonSide, msgpackSide, credential{}), finding.NotDeterministic), ""},
		{first(inspect(jsonSide, jsonSide, withMap{}), finding.NotDeterministic), ""},
		{first(inspect(jsonSide, msgpackSide, withMap{}), finding.NotDeterministic), "Inner[].Counts"},
		{first(inspect(jsonSide, msgpackSide, withAny{1}), finding.NotDeterministic), "V"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
