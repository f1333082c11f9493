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

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	stream := jsoniter.NewStream(jsoniter.ConfigCompatibleWithStandardLibrary, nil, 512)
	return func(v *T) ([]byte, error) {
		stream.Reset(nil)
		stream.Error = nil
		stream.WriteVal(v)
		return stream.Buffer(), stream.Error
	}
}
