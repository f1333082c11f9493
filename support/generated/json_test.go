package generated

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"testing"

	"github.com/francoispqt/gojay"
	"github.com/valyala/fastjson"

	"serbench/support/generated/jsonrules"
	"serbench/support/generated/peek"
	"serbench/support/generated/raise"
	"serbench/support/generated/tree"
)

func TestBase64IsEncodingJSONs(t *testing.T) {
	data := []byte{0xfb, 0xff}
	text := jsonrules.Base64(data)
	if want := raise.Must(json.Marshal(data)); `"`+text+`"` != string(want) || string(jsonrules.FromBase64([]byte(text))) != string(data) {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestNarrowRefusesWhatDoesNotFit(t *testing.T) {
	if got := jsonrules.Narrow[int8](int64(-128)); got != -128 || raised(func() { jsonrules.Narrow[int8](int64(128)) }) == nil {
		t.Errorf("-128 is %d, or 128 fits", got)
	}
}

func TestTreeReadsAnAnyAsEncodingJSONDoes(t *testing.T) {
	const text = `{"a":[1.5,null,true,"é\n"],"b":{}}`
	var want any
	raise.Check(json.Unmarshal([]byte(text), &want))
	if got := tree.Any(fastjson.MustParse(text)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestTreeWritesListsAsEncodingJSONDoes(t *testing.T) {
	for _, list := range [][]uint64{nil, {}, {0, math.MaxUint64}} {
		got := tree.WriteList(new(tree.Builder), &list, func(a *fastjson.Arena, v *uint64) *fastjson.Value { return tree.Uint(a, *v) })
		if want := raise.Must(json.Marshal(list)); string(got) != string(want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTreeWritesAnyMapAsJSON(t *testing.T) {
	for _, keys := range []int{0, 3, 100} {
		want := map[string]string{}
		for i := range keys {
			want[string(rune(i))+"\U000e0001"[:4*(i%2)]] = "\x1b\"" + string(rune(i))
			want[fmt.Sprint("plain", i)] = "é\n"
		}
		a := new(fastjson.Arena)
		m := tree.NewMap(a)
		for key, text := range want {
			m.Set(key, tree.String(a, text))
		}
		var got map[string]string
		if err := json.Unmarshal(m.Value().MarshalTo(nil), &got); err != nil || !maps.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestPeekTellsNullFromEmpty(t *testing.T) {
	var got []bool
	err := gojay.UnmarshalJSONArray([]byte(`[null, [], null]`), gojay.DecodeArrayFunc(func(dec *gojay.Decoder) error {
		null := peek.Null(dec)
		got = append(got, null)
		if null {
			return nil
		}
		return dec.Interface(new(any))
	}))
	if err != nil || !reflect.DeepEqual(got, []bool{true, false, true}) {
		t.Errorf("got %v, %v", got, err)
	}
}
