// Package gobsafe adapts encoding/gob with the types registered that JSON and
// other formats put in an any.
package gobsafe

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"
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
	enc := gob.NewEncoder(w)
	for i := range records {
		if err := enc.Encode(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	register()
	dec := gob.NewDecoder(r)
	for {
		var zero T
		records = append(records, zero)
		if err := dec.Decode(&records[len(records)-1]); errors.Is(err, io.EOF) {
			return records[:len(records)-1], nil
		} else if err != nil {
			return nil, err
		}
	}
}
