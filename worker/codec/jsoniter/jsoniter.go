// Package jsoniter adapts json-iterator/go, in the configuration that its
// README offers as the replacement for encoding/json.
package jsoniter

import jsoniter "github.com/json-iterator/go"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	return jsoniter.ConfigCompatibleWithStandardLibrary.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	return jsoniter.ConfigCompatibleWithStandardLibrary.Unmarshal(data, v)
}
