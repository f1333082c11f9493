package fieldnames_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	"serbench/support/values"
)

type (
	Left  struct{ Both, Tagged, Deep, Left int }
	Right struct {
		Both  int
		Other int `json:"Tagged"`
	}
	hidden struct{ Promoted int }
	Named  struct{ Inside int }
	record struct {
		Left
		*Right
		hidden
		Named   `json:"named"`
		Deep    int
		Skipped int `json:"-"`
		Options int `json:",omitempty"`
	}
)

func TestMembersAreThoseThatEncodingJSONWrites(t *testing.T) {
	v := record{Left{1, 2, 3, 4}, &Right{5, 6}, hidden{7}, Named{8}, 9, 10, 11}
	text, err := json.Marshal(v)
	var want map[string]json.RawMessage
	if err != nil || json.Unmarshal(text, &want) != nil {
		t.Fatal(err)
	}
	got := map[string]json.RawMessage{}
	for _, m := range values.JSONMembers(reflect.TypeOf(v)) {
		field := reflect.ValueOf(v)
		for _, f := range m.Path {
			field = reflect.Indirect(field).FieldByName(f.Name)
		}
		got[m.Key], _ = json.Marshal(field.Interface())
	}
	if !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %s, want %s", got, want)
	}
}
