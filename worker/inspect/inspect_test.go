package inspect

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

	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
	"serbench/worker/wireformat"
)

func side(syntax wireformat.Syntax, tag string, marshal func(any) ([]byte, error)) compat.Side {
	return compat.Side{
		Dynamic: codec.Dynamic{Marshal: marshal},
		Traits:  protocol.Traits{Tags: []string{tag}, Syntax: syntax, CrossLanguage: true, SelfDescribing: syntax != ""},
	}
}

var (
	jsonSide    = side(wireformat.JSON, "json", json.Marshal)
	msgpackSide = side(wireformat.MessagePack, "msgpack", msgpack.Marshal)
)

func inspect[T any](baseline, row compat.Side, records ...T) protocol.Inspection {
	baseline.Type, row.Type = reflect.TypeFor[T](), reflect.TypeFor[T]()
	all := reflect.ValueOf(records)
	return New(all, variation.New(all, 1), baseline).Inspect(row)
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
	slices.Sort(got.Exposes)
	want := strings.Fields("Admin.Token Auth[][].Token Card Keys Optional Parent Payload.Token Pin.digits Secret Vault")
	if !slices.Equal(got.Exposes, want) {
		t.Errorf("exposed are %q", got.Exposes)
	}
	if len(got.LeftOut) != 1 || got.LeftOut[0].Path != "Skipped" || got.LeftOut[0].Records != 1 {
		t.Errorf("left out are %+v", got.LeftOut)
	}
	if got := inspect(jsonSide, jsonSide, account{Level: 1}); got.Exposes != nil || got.LeftOut != nil {
		t.Errorf("the baseline differs from itself: %+v", got)
	}
}

func TestTheBaselineDecidesWhatIsHidden(t *testing.T) {
	got := inspect(msgpackSide, jsonSide, credential{})
	if len(got.Exposes) > 0 || len(got.LeftOut) != 1 || got.LeftOut[0].Path != "Token" {
		t.Errorf("got %+v", got)
	}
	unbuilt := side(wireformat.JSON, "json", nil)
	if got := inspect(unbuilt, msgpackSide, credential{}); !slices.Equal(got.Exposes, []string{"Token"}) {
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
		{inspect(jsonSide, msgpackSide, record[*time.Time]{}).NotPortable, ""},
		{inspect(jsonSide, msgpackSide, record[level]{1}).NotPortable, ""},
		{inspect(jsonSide, msgpackSide, record[[4]byte]{}).NotPortable, ""},
		{inspect(jsonSide, jsonSide, record[string]{"\xff"}).NotPortable, ""},
		{inspect(jsonSide, privateTimes, record[[]time.Time]{}).NotPortable, "V[]: a time in the library's private extension 5"},
		{inspect(jsonSide, privateTimes, record[any]{}, record[any]{time.Unix(1, 0)}).NotPortable, "V: the library's private extension 5"},
		{inspect(jsonSide, msgpackSide, record[*pin]{}).NotPortable, "V: an opaque blob, which only inspect.pin's own methods can read"},
		{inspect(jsonSide, withSchema, record[netip.Addr]{}).NotPortable, "V: an opaque blob, which only netip.Addr's own methods can read"},
		{inspect(jsonSide, msgpackSide, record[string]{}, record[string]{"\xff"}).NotPortable, "V: invalid UTF-8"},
		{inspect(jsonSide, withSchema, record[[]string]{[]string{"a", "\xff"}}).NotPortable, "V[]: invalid UTF-8"},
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
	if got := inspect(jsonSide, msgpackSide, chosen{}).GoNames; got != "" {
		t.Errorf("got %s", got)
	}
	if got := inspect(jsonSide, msgpackSide, unchosen{}).GoNames; got != `Inner.UserID is "UserID", not "user_id"` {
		t.Errorf("got %s", got)
	}
}

func TestInvalidBytesForOrdinaryText(t *testing.T) {
	quotesAsGo := side(wireformat.JSON, "json", func(v any) ([]byte, error) { return fmt.Appendf(nil, `{"User":%q}`, v.(*credential).User), nil })
	if got := inspect(jsonSide, quotesAsGo, credential{User: "plain"}); !strings.HasPrefix(got.InvalidText, "User: ") || got.NotPortable != "" {
		t.Errorf("got %+v", got)
	}
	if got := inspect(jsonSide, jsonSide, credential{}).InvalidText; got != "" {
		t.Errorf("got %s", got)
	}
}

func TestDeterminismGoesByTheType(t *testing.T) {
	type withMap struct {
		Inner []struct{ Counts map[int]bool }
	}
	type withAny struct{ V any }
	for _, c := range [][2]string{
		{inspect(jsonSide, msgpackSide, credential{}).NotDeterministic, ""},
		{inspect(jsonSide, jsonSide, withMap{}).NotDeterministic, ""},
		{inspect(jsonSide, msgpackSide, withMap{}).NotDeterministic, "Inner[].Counts"},
		{inspect(jsonSide, msgpackSide, withAny{1}).NotDeterministic, "V"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
