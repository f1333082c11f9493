// Package msgpackguard checks the lengths and the nesting of MessagePack.
package msgpackguard

import "serbench/worker/guard"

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
func values(data []byte, at int, n uint64, depth int) (_ int, err error) {
	if depth > guard.MaxDepth {
		return 0, guard.ErrDepth
	}
	for ; n > 0; n-- {
		if at >= len(data) {
			return 0, guard.ErrLength
		}
		c := data[at]
		if size := sizes[c]; size > 0 {
			at += int(size)
			continue
		}
		at++
		var items, content uint64
		switch {
		case c <= 0x8f:
			items = 2 * uint64(c&0xf)
		case c <= 0x9f:
			items = uint64(c & 0xf)
		case c == 0xc1:
			return 0, guard.ErrSyntax
		case c <= 0xc6: // bytes
			content, at = length(data, at, 1<<(c-0xc4))
		case c <= 0xc9: // an extension, and its type
			content, at = length(data, at, 1<<(c-0xc7))
			content++
		case c <= 0xdb: // a string
			content, at = length(data, at, 1<<(c-0xd9))
		case c <= 0xdd:
			items, at = length(data, at, 2<<(c-0xdc))
		default:
			items, at = length(data, at, 2<<(c-0xde))
			items *= 2
		}
		if content > uint64(len(data)) {
			return 0, guard.ErrLength
		}
		at += int(content)
		if items > 0 {
			if at, err = values(data, at, items, depth+1); err != nil {
				return 0, err
			}
		}
	}
	if at > len(data) {
		return 0, guard.ErrLength
	}
	return at, nil
}

// length reads a number of so many bytes. If data ends first, so does the place returned.
func length(data []byte, at, width int) (n uint64, end int) {
	for _, c := range data[at:min(at+width, len(data))] {
		n = n<<8 | uint64(c)
	}
	return n, at + width
}
