// Package codec defines the one job that every row does. Its sub-packages
// adapt the libraries that need no generated code; each imports only its own
// library, so that a worker links just the rows it was asked for.
package codec

// A Codec turns values of type T into bytes and back.
type Codec[T any] struct {
	// Marshal returns bytes that the caller owns.
	Marshal func(v *T) ([]byte, error)
	// Unmarshal fills a zero value completely. It leaves data as it was and
	// keeps no reference to it.
	Unmarshal func(data []byte, v *T) error
}
