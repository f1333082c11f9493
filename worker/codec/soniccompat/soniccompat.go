// Package soniccompat adapts bytedance/sonic in the configuration that follows encoding/json.
package soniccompat

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/bytedance/sonic"
)

var api = sonic.ConfigStd

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	if sonic.APIKind != sonic.UseSonicJSON {
		return nil, fmt.Errorf("sonic does not run on this processor or Go version: %w", errors.ErrUnsupported)
	}
	return api.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return api.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := api.NewEncoder(&buf)
	return func(v *T) ([]byte, error) {
		if sonic.APIKind != sonic.UseSonicJSON {
			return Marshal(v)
		}
		buf.Reset()
		err := enc.Encode(v)
		return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
	}
}
