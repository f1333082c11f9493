package msgpackguard

import (
	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// Weigh is the [memory.Weigher] for MessagePack.
func Weigh(data []byte, in *memory.Place, b *memory.Budget) (err error) {
	for at, i := 0, 0; at < len(data) && err == nil; i++ {
		at, err = weigh(data, at, b.Element(in, i), b, 0)
	}
	return err
}

// shortText is a length up to which [memory.PerValue] has to do. Most keys are within it.
const shortText = 31

// weigh passes over one value, and returns where it ends.
func weigh(data []byte, at int, place *memory.Place, b *memory.Budget, depth int) (int, error) {
	switch {
	case b.Err() != nil:
		return 0, b.Err()
	case depth > guard.MaxDepth:
		return 0, guard.ErrDepth
	case at >= len(data):
		return 0, guard.ErrLength
	}
	t, err := Next(data, at)
	if at = t.End; err == nil && t.End-t.Content > shortText {
		b.Text(place, data[t.Content:t.End])
	}
	for i := 0; uint64(i) < t.Items && err == nil; i++ {
		if !t.IsMap {
			at, err = weigh(data, at, b.Element(place, i), b, depth+1)
			continue
		}
		start := at
		if at, err = weigh(data, at, b.Fields(place, "", 0), b, depth+1); err == nil { // a key can be any value
			key, _ := Next(data, start)
			at, err = weigh(data, at, b.Member(place, data[key.Content:key.End], i/2), b, depth+1)
			i++
		}
	}
	return at, err
}
