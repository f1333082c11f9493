// Package segmentio has the API of segmentio/encoding.
package segmentio

import (
	"github.com/segmentio/encoding/json"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(json.Marshal, json.Unmarshal, json.NewEncoder, json.NewDecoder)
}
