package codec

import "serbench/support/frame"

// Prefixed returns the codec of a slice that puts each record's length before its bytes.
func Prefixed[T any](c Codec[T]) Codec[[]T] {
	return Codec[[]T]{
		Marshal:   func(records *[]T) ([]byte, error) { return frame.Append(nil, *records, c.Marshal) },
		Unmarshal: func(data []byte, records *[]T) error { return frame.Split(data, records, c.Unmarshal) },
	}
}
