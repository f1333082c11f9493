package wireformat

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A Difference is one place at which two documents say different things.
type Difference struct {
	At       *Place
	Kind     string
	Was, Got *Node // nil where a member is absent
	Key      *Node // that member's
}

// Describe returns the two sides as text. A map's entry is shown with its key, which no path has.
func (d Difference) Describe() (was, got string) {
	was, got = d.Was.String(), d.Got.String()
	switch {
	case d.Key == nil || d.At.Field != nil:
	case d.Was != nil:
		was = d.Key.String() + ": " + was
	default:
		got = d.Key.String() + ": " + got
	}
	return was, got
}

// The kinds of difference.
const (
	AddedKey   = "added-key"
	MissingKey = "missing-key"
	RenamedKey = "renamed-key" // Was and Got are the keys
	OtherType  = "type"
	OtherValue = "value"
	Length     = "length"
)

// Diff calls report for each difference between two documents. The order of keys, the
// escapes in a string, and the spelling or width of a number make none.
func Diff(was, got *Node, at *Place, report func(Difference)) {
	switch {
	case was.raw != nil && was.wireType == got.wireType && bytes.Equal(was.raw, got.raw):
	case was.Kind != got.Kind:
		report(Difference{at, OtherType, was, got, nil})
	case was.Kind == Map:
		diffMaps(was, got, at, report)
	case len(was.Items) != len(got.Items):
		report(Difference{at, Length, was, got, nil})
	case was.Kind == List:
		for i := range was.Items {
			Diff(&was.Items[i], &got.Items[i], at.Element(), report)
		}
	case !bytes.Equal(was.Value, got.Value) && (was.Kind != Number || !sameNumber(was, got)):
		report(Difference{at, OtherValue, was, got, nil})
	}
}

// sameNumber takes an integer at its exact value, and two fractions as a float64 would.
func sameNumber(a, b *Node) bool {
	x, y := a.asFloat(), b.asFloat()
	if x != y || math.Signbit(x) != math.Signbit(y) {
		return false
	}
	if x == 0 || bytes.ContainsAny(a.Value, ".eE") && bytes.ContainsAny(b.Value, ".eE") {
		return true
	}
	exactA, okA := new(big.Rat).SetString(string(a.Value))
	exactB, okB := new(big.Rat).SetString(string(b.Value))
	return okA && okB && exactA.Cmp(exactB) == 0
}

type member struct{ key, value *Node }

func (m member) compare(other member) int {
	if m.key.Kind != other.key.Kind {
		return int(m.key.Kind) - int(other.key.Kind)
	}
	if m.key.Kind == List || m.key.Kind == Map {
		return bytes.Compare(m.key.raw, other.key.raw)
	}
	return bytes.Compare(m.key.Value, other.key.Value)
}

func sortedMembers(n *Node, members []member) []member {
	for key, value := range n.Members() {
		members = append(members, member{key, value})
	}
	slices.SortStableFunc(members, member.compare)
	return members
}

func diffMaps(was, got *Node, at *Place, report func(Difference)) {
	var roomA, roomB [16]member
	a, b := sortedMembers(was, roomA[:0]), sortedMembers(got, roomB[:0])
	var missing, added []member
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].compare(b[0]) < 0:
			missing, a = append(missing, a[0]), a[1:]
		case len(a) == 0 || a[0].compare(b[0]) > 0:
			added, b = append(added, b[0]), b[1:]
		default:
			Diff(a[0].value, b[0].value, at.Member(a[0].key), report)
			a, b = a[1:], b[1:]
		}
	}

	for _, m := range missing {
		place := at.Member(m.key)
		i := -1
		if place.Field != nil || len(missing) == 1 && len(added) == 1 {
			i = slices.IndexFunc(added, func(other member) bool { return at.Member(other.key) == place })
		}
		if i < 0 {
			report(Difference{place, MissingKey, m.value, nil, m.key})
			continue
		}
		report(Difference{place, RenamedKey, m.key, added[i].key, nil})
		Diff(m.value, added[i].value, place, report)
		added = slices.Delete(added, i, i+1)
	}
	for _, m := range added {
		report(Difference{at.Member(m.key), AddedKey, nil, m.value, m.key})
	}
}

// String writes the start of a value much as JSON would. A nil node is "absent".
func (n *Node) String() string {
	const mostItems, mostBytes = 6, 400
	if n == nil {
		return "absent"
	}
	value := string(n.Value[:min(len(n.Value), mostBytes)])
	switch n.Kind {
	case Null:
		return "null"
	case String:
		return strconv.Quote(value)
	case Bytes:
		return fmt.Sprintf("bytes(%q)", value)
	case Time:
		return "time(" + value + ")"
	case List, Map:
	default:
		return value
	}

	var text strings.Builder
	for i := range n.Items {
		switch {
		case n.Kind == Map && i%2 == 1:
			text.WriteString(": ")
		case i > 0:
			text.WriteString(", ")
		}
		if i == mostItems || text.Len() > mostBytes {
			text.WriteString("…")
			break
		}
		text.WriteString(n.Items[i].String())
	}
	if n.Kind == List {
		return "[" + text.String() + "]"
	}
	return "{" + text.String() + "}"
}

// IsZero reports whether a value is null, false, 0 or empty.
func (n *Node) IsZero() bool {
	return len(n.Items) == 0 && slices.Contains([]string{"", "0", "false"}, string(n.Value))
}
