// Package json has the API of encoding/json.
package json

import (
	"encoding/json"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(json.Marshal, json.Unmarshal, json.NewEncoder, json.NewDecoder)
}
