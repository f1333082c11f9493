package flatbuffers

import (
	"fmt"

	"serbench"
	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Runtime is the package that the flatbuffers row is built on.
const Runtime = "github.com/google/flatbuffers/go"

// Emit writes the adapter.
func Emit(r emit.Request) (emit.Package, error) {
	l := newLayout(r.Schema)
	f := r.NewFile("FlatBuffers", "time", "flatbuffers="+Runtime, "io", serbench.SupportPath("frame"), emit.Helper("flat"), emit.Helper("convert"))
	for _, root := range r.Schema.Roots {
		name, v := r.Schema.Name(root.Type), emit.Expr("*v").Pointer(root.Type)
		emit.Marshal(f, root, `var c converter
			b := flat.Borrow()
			b.Finish(c.build%s(b, %s))
			return flat.Release(b), c.Err`, name, v)
		emit.Unmarshal(f, root, `defer flat.Recover(&err)
			var c converter
			c.read%s(flat.Root(data, new(flat.Budget)), %s)
			return c.Err`, name, v)
		r.Weigh(f, root, `defer flat.Recover(&err)
			var c converter
			v := new(%s)
			c.read%s(flat.Root(data, &flat.Budget{Memory: b}), %s)
			return nil`, root.Type.Go, name, v)
		emit.Reuse(f, root, "b := flat.Borrow()", `var c converter
			b.Reset()
			b.Finish(c.build%s(b, %s))
			return b.FinishedBytes(), c.Err`, name, v)
		// The builder has to know of the prefix, or it would put 8-byte fields out of line.
		r.Stream(f, root, fmt.Sprintf(`b := flat.Borrow()
			return frame.Write(frame.Size32(), w, records, func(v *%s) ([]byte, error) {
				var c converter
				b.Reset()
				b.FinishSizePrefixed(c.build%s(b, %s))
				return b.FinishedBytes()[4:], c.Err
			})`, root.Type.Go, name, v),
			fmt.Sprintf("return frame.Read(frame.Size32(), r, records, func(data []byte, v *%s) error { return Unmarshal%s(data, v) })", root.Type.Go, root.Name))
		r.Access(f, root, func(path []schema.Field, batch bool) { reader{f, r.Schema}.access(path, batch) })
	}
	f.P("\n// A converter copies between Go values and a FlatBuffer.\ntype converter struct{ convert.Status }")
	b, rd := builder{f, r.Schema}, reader{f, r.Schema}
	for _, t := range l.tables.All() {
		b.table(t)
		rd.table(t)
	}
	for _, t := range l.vectors.All() {
		b.vector(t)
		rd.vector(t)
	}

	pkg, err := r.Adapter(f)
	if err == nil {
		pkg.Files["schema.fbs"] = []byte(l.source())
	}
	return pkg, err
}
