// Package jsonguard bounds the nesting of JSON.
package jsonguard

import (
	"bytes"

	"serbench/support/guard"
)

// Check returns an error if data is nested too deep, or if that can't be told.
func Check(data []byte) error {
	if len(data) <= guard.MaxDepth || bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= guard.MaxDepth {
		return nil
	}
	var closers [guard.MaxDepth]byte
	depth := 0
	// One stray quote would turn strings inside out, and hide the brackets. It would also
	// put a string next to another value, so that is refused.
	afterValue := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			if afterValue {
				return guard.ErrSyntax
			}
			if i = endOfString(data, i); i < 0 {
				return guard.ErrLength
			}
			afterValue = true
		case '{', '[':
			if depth == len(closers) {
				return guard.ErrDepth
			}
			closers[depth] = c + ('}' - '{') // the same distance as from [ to ]
			depth++
			afterValue = false
		case '}', ']':
			if depth--; depth < 0 || closers[depth] != c {
				return guard.ErrSyntax
			}
			afterValue = true
		case ',', ':':
			afterValue = false
		default:
			afterValue = afterValue || c > ' '
		}
	}
	return nil
}

// endOfString returns the index of the quote that closes the one at start, or -1.
func endOfString(data []byte, start int) int {
	for i := start + 1; i < len(data); i++ {
		if c := data[i]; c == '"' {
			return i
		} else if c == '\\' {
			i++
		}
	}
	return -1
}
