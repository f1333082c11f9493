package jsonguard

import (
	"bytes"
	"strings"

	"serbench/support/guard"
	"serbench/support/guard/memory"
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
		} else if c == '-' || '0' <= c && c <= '9' {
			for i+1 < len(data) && strings.IndexByte("0123456789+-.eE", data[i+1]) >= 0 {
				i++
			}
		}
		token, isKey := bytes.Trim(data[start:i+1], `"`), expected && top.isObject
		if isKey {
			place = b.Member(top.place, token, top.count)
		} else if expected {
			place = b.Element(top.place, top.count)
		}
		if expected {
			top.count, expected = top.count+1, false
		}
		if c == '"' && !isKey {
			b.Text(place, token)
		} else if c != '"' && len(token) > 1 {
			b.Number(token)
		}
		if c == '[' || c == '{' {
			if open, expected = append(open, collection{place: place, isObject: c == '{'}), true; len(open) > deepest+1 {
				return guard.ErrDepth
			}
		}
	}
	return nil
}
