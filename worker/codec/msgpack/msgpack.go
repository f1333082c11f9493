// Package msgpack adapts vmihailenco/msgpack at its defaults.
package msgpack

import "github.com/vmihailenco/msgpack/v5"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return msgpack.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return msgpack.Unmarshal(data, v) }
