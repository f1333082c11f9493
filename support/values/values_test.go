package values

import (
	"reflect"
	"strings"
	"testing"
)

type inner struct{ Promoted []int }

type node struct {
	inner
	Empty []int
	Next  *node
	Any   any
	Map   map[string][]int
}

func TestCloneSharesNothing(t *testing.T) {
	build := func() node {
		return node{inner{[]int{1}}, []int{}, &node{Any: "x"}, []any{[]int{2}}, map[string][]int{"k": {3}}}
	}
	original := build()
	c := Clone(original)
	if !reflect.DeepEqual(c, original) {
		t.Fatalf("got %+v", c)
	}
	c.Promoted[0], c.Next.Any, c.Any.([]any)[0].([]int)[0], c.Map["k"][0] = 0, nil, 0, 0
	if !reflect.DeepEqual(original, build()) {
		t.Errorf("changing the clone made the original %+v", original)
	}
}

func TestFootprintFindsCycles(t *testing.T) {
	ring := &node{}
	ring.Next = &node{Next: ring}
	list := []any{nil}
	list[0] = list
	self := map[string]any{}
	self["self"] = self
	for want, v := range map[string]*node{"Next.Next": ring, "Any[]": {Any: list}, "Next.Any[]": {Next: &node{Any: self}}} {
		if _, err := Footprint(v); err == nil || !strings.Contains(err.Error(), ": "+want+" ") {
			t.Errorf("got %v, want a cycle at %s", err, want)
		}
	}

	shared := &node{Any: strings.Repeat("x", 1000)}
	if n, err := Footprint(&node{Next: shared, Any: shared}); err != nil || n < 2000 {
		t.Errorf("a value reached twice: got %d, %v", n, err)
	}
}
