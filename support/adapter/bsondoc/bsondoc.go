// Package bsondoc holds what the BSON adapters share.
package bsondoc

import (
	"bytes"
	"reflect"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Of returns v, or if it isn't a struct or a map, a document that holds it. BSON has nothing else at the top level.
func Of[T any](v *T) any {
	if kind := reflect.TypeFor[T]().Kind(); kind == reflect.Struct || kind == reflect.Map {
		return v
	}
	return &wrapper[T]{*v}
}

type wrapper[T any] struct{ V T }

// Decode has decode fill the document of v.
func Decode[T any](v *T, decode func(document any) error) error {
	document := Of(v)
	err := decode(document)
	if w, ok := document.(*wrapper[T]); ok {
		*v = w.V
	}
	return err
}

// Encoder returns a function whose bytes last until its next call. configure sets the library's options.
func Encoder[T any](configure func(*bson.Encoder)) func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := bson.NewEncoder(bson.NewDocumentWriter(&buf))
	configure(enc)
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := enc.Encode(Of(v))
		if err != nil { // the writer is left inside a document
			enc.Reset(bson.NewDocumentWriter(&buf))
		}
		return buf.Bytes(), err
	}
}
