// Package gob has the API of encoding/gob.
package gob

import (
	"encoding/gob"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.StreamAPI(gob.NewEncoder, gob.NewDecoder)
}
