package messageguard

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/support/guard/protoguard"
)

// Weights returns the table for [protoguard.Weigh], in which d is the first.
func Weights(d protoreflect.MessageDescriptor) []protoguard.Weight {
	const header, largestField = 48, 24
	var all []protoguard.Weight
	index := map[protoreflect.FullName]int{}
	var add func(d protoreflect.MessageDescriptor) int
	add = func(d protoreflect.MessageDescriptor) int {
		i, known := index[d.FullName()]
		if known {
			return i
		}
		i, index[d.FullName()] = len(all), len(all)
		all = append(all, protoguard.Weight{Size: header + largestField*d.Fields().Len(), Holds: map[uint64]int{}})
		for n := range d.Fields().Len() {
			switch f := d.Fields().Get(n); {
			case f.Message() != nil:
				inner := add(f.Message())
				all[i].Holds[uint64(f.Number())] = inner
				if !f.IsList() && !f.IsMap() {
					all[i].Single = append(all[i].Single, uint64(f.Number()))
				}
			case f.IsList() && wireType(f) != protoguard.Len:
				all[i].Packed = append(all[i].Packed, uint64(f.Number()))
			}
		}
		return i
	}
	add(d)
	return all
}
