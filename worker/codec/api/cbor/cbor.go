// Package cbor has the API of fxamacker/cbor.
package cbor

import (
	"github.com/fxamacker/cbor/v2"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(cbor.Marshal, cbor.Unmarshal, cbor.NewEncoder, cbor.NewDecoder)
}
