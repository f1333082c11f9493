// Package sonicsafe adapts bytedance/sonic so that it rounds no number in an any.
package sonicsafe

import (
	"errors"
	"fmt"

	"github.com/bytedance/sonic"
)

var api = sonic.Config{UseNumber: true}.Froze()

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	if sonic.APIKind != sonic.UseSonicJSON {
		return nil, fmt.Errorf("sonic does not run on this processor or Go version: %w", errors.ErrUnsupported)
	}
	return api.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return api.Unmarshal(data, v) }
