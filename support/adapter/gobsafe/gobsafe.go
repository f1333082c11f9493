// Package gobsafe adapts encoding/gob with the types registered that JSON and
// other formats put in an any.
package gobsafe

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"io"
	"sync"
	"time"

	"serbench/support/frame"
)

// Registering is global and can't be undone, so it waits for the first use.
var register = sync.OnceFunc(func() {
	gob.Register([]any{})
	gob.Register(map[string]any{})
	gob.Register(time.Time{})
	gob.Register(json.Number(""))
})

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	register()
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(v)
	return buf.Bytes(), err
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	register()
	return gob.NewDecoder(bytes.NewReader(data)).Decode(v)
}

// Write writes records as one stream, which describes their type once.
func Write[T any](w io.Writer, records []T) error {
	register()
	return frame.Encode(records, gob.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	register()
	return frame.Decode(records, gob.NewDecoder(r).Decode)
}
