// Package sonicnative tells whether timing sonic would time sonic.
package sonicnative

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/bytedance/sonic"
)

// Check returns an error on the processors and Go versions where sonic quietly calls
// encoding/json.
func Check() error {
	// sonic.APIKind tells the same, but only since v1.12.
	if _, fallback := sonic.ConfigDefault.NewEncoder(io.Discard).(*json.Encoder); fallback {
		return fmt.Errorf("on this processor and Go version, this version of sonic only calls encoding/json: %w", errors.ErrUnsupported)
	}
	return nil
}
