package schema

import (
	"slices"
	"testing"
)

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"ID": "id", "UserID": "user_id", "HTTPServer": "http_server", "URLs": "urls", "Line1": "line1",
		"A_1": "a1", "X名前": "x", "Ω": "field", "Ω2": "field2", "Größe": "gre",
	} {
		if got := Snake(name); got != want {
			t.Errorf("Snake(%s) = %s, want %s", name, got, want)
		}
	}
}

func TestNamesAreUnique(t *testing.T) {
	named := func(pkg, name string) *Type { return &Type{Kind: Struct, Go: Qualify(pkg, name), Declared: name} }
	item := named("a", "Item")
	types := []*Type{item, named("b", "Item"), named("a", "ITEM"), named("a", "Value"), named("a", "ItemList"), ListOf(item), Basic(Any, 0)}
	root := named("a", "root")
	for _, t := range types {
		root.Fields = append(root.Fields, Field{Name: "F", Type: t})
	}
	s := New(Root{Type: root})
	var got []string
	for _, t := range append(types, root) {
		got = append(got, s.Name(t))
	}
	if want := []string{"Item", "Item2", "ITEM3", "Value2", "ItemList", "ItemList2", "Value", "Root"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWalkGivesPaths(t *testing.T) {
	node := &Type{Kind: Struct, Go: "Node"}
	node.Fields = []Field{
		{Name: "Children", Type: ListOf(OptionalOf(node))},
		{Name: "Sizes", Type: MapOf(Basic(String, 0), Basic(Int, 8))},
		{Name: "Skipped", Type: Basic(Bool, 0), Tag: `msg:"-"`},
	}
	var got []string
	Walk(node, []string{"msg"}, func(path string, t *Type) bool {
		got = append(got, path+" "+t.String())
		return true
	})
	want := []string{"(record) Node", "Children []*Node", "Children[] *Node", "Sizes map[string]int8", "Sizes[] string", "Sizes[] int8"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
