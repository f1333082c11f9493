// Package guard holds what its sub-packages share. Each checks one format's bytes before a
// decoder that trusts them sees them: that every length is backed by data, and that the
// nesting has an end. Decoding then takes time and memory in proportion to the input.
//
// A guard allocates nothing for ordinary input, and judges nothing but safety.
package guard

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"serbench/support/guard/memory"
)

// MaxDepth is how deep lists, maps and structs may nest. It can't be much more: at twice
// this, sonic returns an error that kills the program which prints it.
const MaxDepth = 2000

// The errors that the guards have in common.
var (
	ErrDepth  = fmt.Errorf("the data is nested more than %d levels deep", MaxDepth)
	ErrLength = errors.New("the data is cut short, or a length in it is false")
	ErrSyntax = errors.New("the data is damaged")
)

// Expanded returns the most that size bytes may stand for once they are decompressed. No
// gzip stream reaches it, and what is written here is kept within it.
func Expanded(size int) int { return 16<<20 + 1100*size }

// ErrExpansion is the error for data that goes past [Expanded].
var ErrExpansion = errors.New("the data claims to expand to more than 1,100 times its size")

// Recover turns a panic into the error of the function that defers it.
func Recover(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("recovered from a panic: %v", p)
	}
}

// Pad returns a file that check accepts. One so uniform that it is past its limits gets zeros
// before its footer, where they mean nothing. Its last trailer bytes start with the footer's size.
func Pad(file []byte, trailer int, check func([]byte) error) ([]byte, error) {
	end := len(file) - trailer
	footer := end - int(binary.LittleEndian.Uint32(file[end:]))
	err := check(file)
	for zeros := 4096; errors.Is(err, ErrExpansion) || errors.Is(err, memory.ErrBudget); zeros *= 2 {
		file = slices.Insert(file, footer, make([]byte, zeros)...)
		err = check(file)
	}
	return file, err
}
