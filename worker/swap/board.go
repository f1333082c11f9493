// Package swap lets one build of a module run on encoding/json and on each of its replacements.
//
// To check a swap, serbench points the module's imports at a package that only forwards to a [Board]. The
// board passes each call on to one backend at a time. So the module's own MarshalJSON methods change library
// together with the outermost call, as they would after the patch, and the compatibility check can compare
// the two within one process.
package swap

import (
	"encoding/json"
	"io"
	"sync/atomic"

	"serbench/worker/codec"
	"serbench/worker/unit"
)

// A Target is a library that may replace encoding/json.
type Target struct {
	// Patched is the package that the patch adds, as it stands.
	Patched codec.API
	// Options names those that the library has, and With returns the library itself with some of them on.
	Options []string
	With    func(on func(option int) bool) codec.API
}

// A Board forwards calls to the current backend. Its zero value forwards to encoding/json.
type Board struct {
	// Targets must be set before any other use.
	Targets map[string]Target

	current  atomic.Pointer[codec.API]
	observer *observer
}

// Nested is the variant of a target that only a type's own methods use, because the outermost call is left
// on encoding/json.
const Nested unit.Variant = "nested"

func standard() codec.API {
	return codec.NewAPI(json.Marshal, json.Unmarshal, json.NewEncoder, json.NewDecoder)
}

// API returns the functions of a target, or of encoding/json for any other name. Each makes that the backend.
func (b *Board) API(name unit.Codec) codec.API {
	backend := standard()
	if target, ok := b.Targets[name.Library]; ok {
		backend = target.Patched
	}
	if name.Variant == Nested {
		return b.switching(standard(), backend)
	}
	return b.switching(backend, backend)
}

// switching returns outer, which makes another API the backend for the calls that happen inside its own.
func (b *Board) switching(outer, backend codec.API) codec.API {
	use := func() {
		if b.current.Load() != &backend {
			b.current.Store(&backend)
		}
	}
	api := codec.API{
		Marshal:   func(v any) ([]byte, error) { use(); return outer.Marshal(v) },
		Unmarshal: func(data []byte, v any) error { use(); return outer.Unmarshal(data, v) },
	}
	if outer.NewDecoder != nil { // the checks finish with one stream before they open another
		api.NewEncoder = func(w io.Writer) codec.Encoder { use(); return outer.NewEncoder(w) }
		api.NewDecoder = func(r io.Reader) codec.Decoder { use(); return outer.NewDecoder(r) }
	}
	return api
}

// Marshal stands for json.Marshal.
func (b *Board) Marshal(v any) ([]byte, error) {
	if backend := b.current.Load(); backend != nil {
		return backend.Marshal(v)
	}
	b.observer.writing(v)
	return json.Marshal(v)
}

// Unmarshal stands for json.Unmarshal.
func (b *Board) Unmarshal(data []byte, v any) error {
	if backend := b.current.Load(); backend != nil {
		return backend.Unmarshal(data, v)
	}
	b.observer.reading(data, v)
	return json.Unmarshal(data, v)
}
