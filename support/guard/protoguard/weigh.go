package protoguard

import (
	"slices"

	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// A Weight is what one type of message takes in memory.
type Weight struct {
	Size int
	// Holds has, by field number, the index of the message that a field or a map's entry is.
	Holds map[uint64]int
	// Packed lists the fields that are lists of numbers.
	Packed []uint64
	// Single lists the fields that are one message. If the input repeats one, the parts are merged.
	Single []uint64
}

const (
	// perField covers a string, a pointer or a map's slot, in a collection that grows.
	perField = memory.PerValue + 24*memory.Growth
	// perPacked covers a number that takes one byte, and eight in each of two slices.
	perPacked = 16
	// perCopied is charged for each earlier byte of a list that comes in parts, since
	// google.golang.org/protobuf copies the whole list for every part.
	perCopied = 8
	// deepest is as deep as any decoder goes.
	deepest = 10_000
)

// Weigh charges b for decoding data as the message at index root.
func Weigh(data []byte, weights []Weight, root int, b *memory.Budget) error {
	return weigh(data, weights, root, b, 0, 0)
}

// weigh charges for one message, which is merged into so many bytes of earlier parts.
func weigh(data []byte, weights []Weight, index int, b *memory.Budget, depth, earlier int) error {
	if depth > 2*deepest { // a map's entry is a level here, and none there
		return guard.ErrDepth
	}
	w := &weights[index]
	b.Spend(1, w.Size)
	var room [16]int
	sent := append(room[:0], make([]int, len(w.Packed)+len(w.Single))...) // the bytes of each of those fields so far
	for len(data) > 0 && b.Err() == nil {
		number, wireType, content, rest, err := Next(data, depth)
		if err != nil {
			return err
		}
		merged := 0
		if i := w.merging(number); i >= 0 {
			merged = earlier + sent[i]
			sent[i] += len(data) - len(rest)
		}
		data = rest
		inner, isMessage := w.Holds[number]
		switch {
		case wireType != Len && wireType != startGroup:
			b.Spend(1, perField/2)
		case isMessage:
			b.Spend(1, perField/2)
			err = weigh(content, weights, inner, b, depth+1, merged)
		case slices.Contains(w.Packed, number):
			b.Spend(len(content), perPacked)
			b.Spend(merged, perCopied)
			b.Spend(1, perField)
		default:
			b.Spend(1, perField)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// merging returns a field's index among Packed and Single together, or -1.
func (w *Weight) merging(number uint64) int {
	if i := slices.Index(w.Single, number); i >= 0 {
		return len(w.Packed) + i
	}
	return slices.Index(w.Packed, number)
}
