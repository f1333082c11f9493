// Package shamaton has the API of shamaton/msgpack, which has no Encoder or Decoder.
package shamaton

import (
	"github.com/shamaton/msgpack/v3"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.API{Marshal: msgpack.Marshal, Unmarshal: msgpack.Unmarshal}
}
