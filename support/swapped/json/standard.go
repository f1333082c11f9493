//go:build stdjson

package json

import "encoding/json"

const isSwapped = false

func marshal(v any) ([]byte, error) { return json.Marshal(v) }

func unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }
