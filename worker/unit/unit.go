// Package unit names what is measured: a codec with its compression, in a mode, by operation. serbench, its
// workers and its saved results all use these types, so a name such as
// "msgp:reuse+zstd" is put together and taken apart only here.
package unit

// A Unit is the smallest piece of work that can fail alone: a choice in one mode, or a
// codec on one probe or check.
type Unit struct {
	Codec       Codec
	Compression Compression
	Mode        Mode
	Probe       Probe
	Check       Check
	// Type names the type, in a worker that has many.
	Type string `json:",omitempty"`
}

// Choice returns the unit's codec and compression.
func (u Unit) Choice() Choice { return Choice{u.Codec, u.Compression} }

// In returns the same choice in another mode.
func (u Unit) In(mode Mode) Unit { return u.Choice().In(mode) }

func (u Unit) String() string {
	return u.Choice().String() + "/" + string(u.Mode) + "/" + string(u.Probe) + "/" + string(u.Check) + "/" + u.Type
}
