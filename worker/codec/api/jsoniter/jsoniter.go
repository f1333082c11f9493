// Package jsoniter has the API of json-iterator/go, in the configuration that follows encoding/json.
package jsoniter

import (
	jsoniter "github.com/json-iterator/go"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	api := jsoniter.ConfigCompatibleWithStandardLibrary
	return codec.NewAPI(api.Marshal, api.Unmarshal, api.NewEncoder, api.NewDecoder)
}
