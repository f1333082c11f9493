// Package sonicnative tells whether timing sonic would time sonic.
package sonicnative

import (
	"errors"
	"fmt"

	"github.com/bytedance/sonic"
)

// Check returns an error on the processors and Go versions where sonic quietly calls
// encoding/json.
func Check() error {
	if sonic.APIKind != sonic.UseSonicJSON {
		return fmt.Errorf("sonic does not run on this processor or Go version: %w", errors.ErrUnsupported)
	}
	return nil
}
