// Package msgpackguard checks the lengths and the nesting of MessagePack.
package msgpackguard

import "serbench/support/guard"

// Check returns an error unless data is a sequence of whole values.
func Check(data []byte) error {
	for at := 0; at < len(data); {
		var err error
		if at, err = values(data, at, 1, 0); err != nil {
			return err
		}
	}
	return nil
}

// sizes holds, by its first byte, the size of a value that has no length, or else 0.
var sizes = func() (sizes [256]uint8) {
	for c := range sizes {
		switch {
		case c <= 0x7f, c >= 0xe0, c == 0xc0, c == 0xc2, c == 0xc3:
			sizes[c] = 1
		case 0xa0 <= c && c <= 0xbf: // a short string
			sizes[c] = 1 + uint8(c&0x1f)
		case 0xcc <= c && c <= 0xd3: // an integer
			sizes[c] = 1 + 1<<(c&3)
		case c == 0xca, c == 0xcb: // a float
			sizes[c] = 1 + 4<<(c-0xca)
		case 0xd4 <= c && c <= 0xd8: // an extension
			sizes[c] = 2 + 1<<(c-0xd4)
		}
	}
	return sizes
}()

// values passes over n values, and returns where they end.
func values(data []byte, at int, n uint64, depth int) (int, error) {
	if depth > guard.MaxDepth {
		return 0, guard.ErrDepth
	}
	for ; n > 0; n-- {
		if at >= len(data) {
			return 0, guard.ErrLength
		}
		if size := sizes[data[at]]; size > 0 {
			at += int(size)
			continue
		}
		var items uint64
		var err error
		switch c := data[at]; { // the common ones spare a call
		case c <= 0x8f:
			items, at = 2*uint64(c&0xf), at+1
		case c <= 0x9f:
			items, at = uint64(c&0xf), at+1
		default:
			var t Token
			t, err = Next(data, at)
			items, at = t.Items, t.End
		}
		if err == nil && items > 0 {
			at, err = values(data, at, items, depth+1)
		}
		if err != nil {
			return 0, err
		}
	}
	if at > len(data) {
		return 0, guard.ErrLength
	}
	return at, nil
}

// A Token is a value without the values inside it.
type Token struct {
	Content, End       int    // where its bytes are, after any length
	Items              uint64 // the values that follow as its own
	IsMap, IsExtension bool
}

// Next reads the token at an offset, which must be inside data.
func Next(data []byte, at int) (t Token, err error) {
	c := data[at]
	t.Content = at + 1
	var size uint64
	switch {
	case 0xd4 <= c && c <= 0xd8: // an extension of a fixed size, after its type
		size, t.Content, t.IsExtension = uint64(sizes[c])-2, at+2, true
	case sizes[c] > 0:
		size = uint64(sizes[c]) - 1
	case c <= 0x8f:
		t.Items, t.IsMap = 2*uint64(c&0xf), true
	case c <= 0x9f:
		t.Items = uint64(c & 0xf)
	case c == 0xc1:
		return t, guard.ErrSyntax
	case c <= 0xc6: // bytes
		size, t.Content = length(data, at+1, 1<<(c-0xc4))
	case c <= 0xc9: // an extension, after its type
		size, t.Content = length(data, at+1, 1<<(c-0xc7))
		t.Content, t.IsExtension = t.Content+1, true
	case c <= 0xdb: // a string
		size, t.Content = length(data, at+1, 1<<(c-0xd9))
	case c <= 0xdd:
		t.Items, t.Content = length(data, at+1, 2<<(c-0xdc))
	default:
		t.Items, t.Content = length(data, at+1, 2<<(c-0xde))
		t.Items, t.IsMap = 2*t.Items, true
	}
	if uint64(t.Content)+size > uint64(len(data)) {
		return t, guard.ErrLength
	}
	t.End = t.Content + int(size)
	return t, nil
}

// length reads a number of so many bytes. If data ends first, so does the place returned.
func length(data []byte, at, width int) (n uint64, end int) {
	for _, c := range data[at:min(at+width, len(data))] {
		n = n<<8 | uint64(c)
	}
	return n, at + width
}
