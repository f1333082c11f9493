//go:build !stdjson

package json

// serbench swap writes this file anew for each library. This one lets the package be tested.

import gojson "github.com/goccy/go-json"

const isSwapped = true

func marshal(v any) ([]byte, error) { return gojson.Marshal(v) }

func unmarshal(data []byte, v any) error { return gojson.Unmarshal(data, v) }
