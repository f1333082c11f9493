package jsonguard

import (
	"bytes"

	"serbench/worker/guard"
	"serbench/worker/guard/memory"
)

// deepest is as deep as any decoder goes.
const deepest = 10_000

// Weigh is the [memory.Weigher] for JSON. Each line that is outside all brackets starts a value.
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	type collection struct {
		place    *memory.Place
		count    int
		isObject bool
	}
	open := []collection{{place: in}}
	place := in      // of the value that is being read
	expected := true // the next thing is an element, or a key
	for i := 0; i < len(data) && b.Err() == nil; i++ {
		c, top := data[i], &open[len(open)-1]
		switch {
		case c == ',', c == '\n' && len(open) == 1:
			expected = true
			continue
		case c == ']' || c == '}':
			open, expected = open[:max(1, len(open)-1)], false
			continue
		case c <= ' ':
			continue
		}
		start := i
		if c == '"' {
			if i = endOfString(data, i); i < 0 {
				return guard.ErrLength
			}
		}
		if expected {
			if top.isObject {
				place = b.Member(top.place, bytes.Trim(data[start:i+1], `"`), top.count)
			} else {
				place = b.Element(top.place, top.count)
			}
			top.count, expected = top.count+1, false
		}
		if c == '[' || c == '{' {
			if open, expected = append(open, collection{place: place, isObject: c == '{'}), true; len(open) > deepest+1 {
				return guard.ErrDepth
			}
		}
	}
	return nil
}
