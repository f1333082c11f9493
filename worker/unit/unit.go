// Package unit names what is measured: a row, in a mode, by operation. serbench, its
// workers and its saved results all use these types, so a name such as
// "msgp:reuse+zstd" is put together and taken apart only here.
package unit

// A Unit is the smallest piece of work that can fail alone: a row in one mode, or a
// codec on one probe or check.
type Unit struct {
	Codec       Codec
	Compression Compression
	Mode        Mode
	Probe       Probe
	Check       Check
}

// Row returns the row that the unit is of.
func (u Unit) Row() Row { return Row{u.Codec, u.Compression} }

// In returns the same row in another mode.
func (u Unit) In(mode Mode) Unit { return u.Row().In(mode) }

func (u Unit) String() string {
	return u.Row().String() + "/" + string(u.Mode) + "/" + string(u.Probe) + "/" + string(u.Check)
}
