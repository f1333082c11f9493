package codec

import (
	"io"
)

// Via returns an adapter for T that converts each record to a P and back, inside the timing.
func Via[T, P any](a Adapter[P], to func(*T, *P), from func(*P, *T)) Adapter[T] {
	f := a.File
	via := Adapter[T]{
		Tag:     a.Tag,
		Message: codecVia(a.Message, to, from),
		Batch:   codecVia(a.Batch, each(to), each(from)),
		File: FileFormat[T]{
			Frame: f.Frame, Guard: f.Guard,
			Reuse:       codecVia(Codec[P]{Reuse: f.Reuse}, to, from).Reuse,
			WriteBlocks: writeVia(f.WriteBlocks, to),
			Read:        readVia(f.Read, from),
			Table:       Table[T]{Write: writeVia(f.Table.Write, to), Read: readVia(f.Table.Read, from)},
		},
	}
	if f.Write != nil {
		via.File.Write = func(w io.Writer, records []T) error { return f.Write(w, *converted(&records, each(to))) }
	}
	return via
}

func converted[A, B any](a *A, convert func(*A, *B)) *B {
	b := new(B)
	convert(a, b)
	return b
}

func each[A, B any](convert func(*A, *B)) func(*[]A, *[]B) {
	return func(from *[]A, to *[]B) {
		*to = make([]B, len(*from))
		for i := range *from {
			convert(&(*from)[i], &(*to)[i])
		}
	}
}

func codecVia[T, P any](c Codec[P], to func(*T, *P), from func(*P, *T)) (via Codec[T]) {
	encoder := func(encode func(*P) ([]byte, error)) func(*T) ([]byte, error) {
		return func(v *T) ([]byte, error) { return encode(converted(v, to)) }
	}
	if c.Marshal != nil {
		via.Marshal = encoder(c.Marshal)
	}
	if c.Reuse != nil {
		via.Reuse = func() func(*T) ([]byte, error) { return encoder(c.Reuse()) }
	}
	via.Unmarshal = func(data []byte, v *T) error {
		var p P
		err := c.Unmarshal(data, &p)
		from(&p, v)
		return err
	}
	return via
}

func writeVia[T, P any](write func(io.Writer, []P, string) error, to func(*T, *P)) func(io.Writer, []T, string) error {
	if write == nil {
		return nil
	}
	return func(w io.Writer, records []T, compression string) error {
		return write(w, *converted(&records, each(to)), compression)
	}
}

func readVia[R, T, P any](read func(R, []P) ([]P, error), from func(*P, *T)) func(R, []T) ([]T, error) {
	if read == nil {
		return nil
	}
	return func(r R, records []T) ([]T, error) {
		got, err := read(r, make([]P, 0, cap(records)))
		for i := range got {
			records = append(records, *new(T))
			from(&got[i], &records[len(records)-1])
		}
		return records, err
	}
}
