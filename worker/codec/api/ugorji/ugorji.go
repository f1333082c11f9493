// Package ugorji has the API of ugorji/go's MessagePack handle.
package ugorji

import (
	"io"

	ugorji "github.com/ugorji/go/codec"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	handle := new(ugorji.MsgpackHandle)
	return codec.StreamAPI(
		func(w io.Writer) *ugorji.Encoder { return ugorji.NewEncoder(w, handle) },
		func(r io.Reader) *ugorji.Decoder { return ugorji.NewDecoder(r, handle) },
	)
}
