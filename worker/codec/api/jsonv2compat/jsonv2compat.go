// Package jsonv2compat has the API of go-json-experiment/json's implementation of encoding/json.
package jsonv2compat

import (
	json "github.com/go-json-experiment/json/v1"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(json.Marshal, json.Unmarshal, json.NewEncoder, json.NewDecoder)
}
