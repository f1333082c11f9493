// Package gojson has the API of goccy/go-json.
package gojson

import (
	"github.com/goccy/go-json"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(json.Marshal, json.Unmarshal, json.NewEncoder, json.NewDecoder)
}
