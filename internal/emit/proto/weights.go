package proto

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
	"serbench/support/guard/messageguard"
	"serbench/support/guard/protoguard"
)

// writeWeights writes WeighName for each root, and the table of every message that those go by.
func writeWeights(r emit.Request, f *emit.File) {
	g := &guard{schema: r.Schema}
	for _, root := range r.Schema.Roots {
		r.Weigh(f, root, "return protoguard.Weigh(data, weights, %d, b)", g.index(message{t: root.Type}))
	}
	f.P("\n// weights has what each message takes in memory, with the value that it is converted to.")
	f.P("var weights = []protoguard.Weight{")
	for i := 0; i < len(g.listed); i++ {
		const header, largestField = 48, 24
		m := g.listed[i]
		var members []emit.Member
		if m.t.Kind != schema.Time { // whose message is protobuf's own, and has two numbers
			members = g.members(m)
		}
		size := fmt.Sprintf("memory.Size[%s]()", m.t.Go)
		if m.isEntry {
			size = fmt.Sprintf("memory.Growth * (memory.Size[%s]() + memory.Size[%s]())", m.t.Key.Go, m.t.Elem.Go)
		}
		var holds, packed, singles []string
		for _, member := range members {
			held, isPacked := heldBy(member.Type, m.t.Kind == schema.Any)
			if _, isScalar := scalarOf(held.t); isPacked {
				packed = append(packed, fmt.Sprint(member.Index+1))
			} else if held.isEntry || !isScalar {
				holds = append(holds, fmt.Sprintf("%d: %d", member.Index+1, g.index(held)))
				if form := formOf(member.Type); m.t.Kind == schema.Any || form == single || form == optionalMessage {
					singles = append(singles, fmt.Sprint(member.Index+1))
				}
			}
		}
		f.P("{Size: %d + %s, Holds: map[uint64]int{%s}, Packed: []uint64{%s}, Single: []uint64{%s}},",
			header+largestField*len(members), size, strings.Join(holds, ", "), strings.Join(packed, ", "), strings.Join(singles, ", "))
	}
	f.P("}")
}

// heldBy returns what a field of type t holds: a message or a scalar, or else a packed list.
func heldBy(t *schema.Type, inOneof bool) (held message, isPacked bool) {
	switch form := formOf(t); {
	case inOneof, form == single:
		return message{t: t}, false
	case form == repeated:
		return message{t: carrier(t.Elem)}, t.Elem.IsNumeric()
	case form == nativeMap, form == entryList:
		return message{t, true}, false
	}
	return message{t: t.Elem}, false
}

// HasPackedList reports whether a type's messages have a list of numbers.
func HasPackedList(t *schema.Type) bool {
	if t.Message != nil {
		return slices.ContainsFunc(messageguard.Weights(t.Message.Descriptor), func(w protoguard.Weight) bool { return len(w.Packed) > 0 })
	}
	return slices.ContainsFunc(schema.Reachable(t), func(t *schema.Type) bool { return formOf(t) == repeated && t.Elem.IsNumeric() })
}
