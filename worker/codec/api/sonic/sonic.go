// Package sonic has the API of bytedance/sonic at its defaults.
package sonic

import (
	"github.com/bytedance/sonic"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	api := sonic.ConfigDefault
	return codec.NewAPI(api.Marshal, api.Unmarshal, api.NewEncoder, api.NewDecoder)
}
