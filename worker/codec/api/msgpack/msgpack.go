// Package msgpack has the API of vmihailenco/msgpack.
package msgpack

import (
	"github.com/vmihailenco/msgpack/v5"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(msgpack.Marshal, msgpack.Unmarshal, msgpack.NewEncoder, msgpack.NewDecoder)
}
