// Package sonic adapts bytedance/sonic at its defaults.
package sonic

import (
	"errors"
	"fmt"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/encoder"
)

// On other processors and on newer Go, sonic quietly calls encoding/json.
var errFallback = fmt.Errorf("sonic does not run on this processor or Go version: %w", errors.ErrUnsupported)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	if sonic.APIKind != sonic.UseSonicJSON {
		return nil, errFallback
	}
	return sonic.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return sonic.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf []byte
	return func(v *T) ([]byte, error) {
		if sonic.APIKind != sonic.UseSonicJSON {
			return nil, errFallback
		}
		buf = buf[:0]
		err := encoder.EncodeInto(&buf, v, 0)
		return buf, err
	}
}
