package check

import (
	"reflect"

	"serbench/worker/check/evolution"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// mostKept is how many of the records are read across versions.
const mostKept = 1000

// Keeper returns a function that gives the bytes of a codec for another version of the type to read:
// those of some of the records, and of a record that has every field filled.
func (s Subject) Keeper(x protocol.Exchange) func(unit.Codec) []protocol.Kept {
	set := s.variations()
	return func(name unit.Codec) (kept []protocol.Kept) {
		c := s.Codec(name)
		works := func(record reflect.Value) bool { _, err := evolution.KeepValue(c, record); return err == nil }
		var records []reflect.Value
		for i := 0; i < s.Records.Len(); i += 1 + s.Records.Len()/(mostKept+1) {
			records = append(records, s.Records.Index(i))
		}
		if full := set.Full(works); x.Extremes {
			records = append(append(records, full...), set.Constants(x.Declared, works)...)
		} else {
			records = append(records, full[0])
		}
		for _, record := range records {
			if k, err := evolution.KeepValue(c, record); err == nil { // verifying reports on one that fails
				kept = append(kept, k)
			}
		}
		return kept
	}
}
