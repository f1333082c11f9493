// Package soniccompat has the API of bytedance/sonic, in the configuration that follows encoding/json.
package soniccompat

import (
	"github.com/bytedance/sonic"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	api := sonic.ConfigStd
	return codec.NewAPI(api.Marshal, api.Unmarshal, api.NewEncoder, api.NewDecoder)
}
