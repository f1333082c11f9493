package avro

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Runtime is the package that the avro row is built on.
const Runtime = "github.com/twmb/avro"

// Emit writes the adapter.
func Emit(r emit.Request) (emit.Package, error) {
	f := r.NewFile("twmb/avro", "errors", "io", "time", Runtime, emit.Helper("convert"), emit.Helper("datum"))
	c := &converter{File: f, schema: r.Schema, direct: map[string]bool{}}
	schemas := emit.Files{}
	for _, root := range r.Schema.Roots {
		t, text := root.Type, source(r.Schema, root.Type)
		schemas[strings.ToLower(cmp.Or(root.Name, "schema"))+".avsc"] = []byte(text)
		s := "Schema" + root.Name
		c.P("\n// %s is the schema that a reader needs.\nvar %[1]s = avro.MustParse(`%s`)", s, strings.Join(strings.Fields(text), ""))

		emit.Marshal(f, root, "%sreturn datum.Encode(%s, value)", c.value(t), s)
		emit.Reuse(f, root, "var buf []byte", "%sbuf, err = %s.AppendEncode(buf[:0], value)\nreturn buf, err", c.value(t), s)
		if c.inPlace(t) {
			emit.Unmarshal(f, root, "err = datum.Decode(%s, data, v)\n%sreturn err", s, c.Capture(func() { c.unwrap(t, "*v") }))
		} else {
			emit.Unmarshal(f, root, "m := new(%s)\nif err := datum.Decode(%s, data, m); err != nil {\nreturn err\n}\nvar c converter\n%sreturn c.Err",
				c.mirror(t), s, c.Capture(func() { c.get(t, "*m", "*v") }))
		}
		r.Weigh(f, root, "return datum.Weigh(%s, data, in, b)", s)
		r.Native(f, root, c.mirror(t), "var c converter\n"+c.Capture(func() { c.put(t, "*m", "*v") })+"return c.Err",
			"return datum.Encode("+s+", m)", "return datum.Decode("+s+", data, m)")
		if (r.Extras || r.Home != "") && root == r.Schema.Roots[0] {
			limits := ""
			if r.Home != "" {
				limits = ", file *memory.Place, allowance int64"
			}
			c.P("\nfunc Write(w io.Writer, records []%s, compression string%s) error {\n%s\n}", t.Go, limits, c.writeFile(t, r.Home != ""))
			c.P("\nfunc Read(r io.Reader, records []%s%s) ([]%[1]s, error) {\n%[3]s\n}", t.Go, limits, c.readFile(t, r.Home != ""))
		}
	}
	c.P("\n// A converter copies between Go values and their mirrors.\ntype converter struct{ convert.Status }")
	c.declareInPlace()
	for t := range c.mirrors.Drain() {
		c.declare(t)
	}
	pkg, err := r.Adapter(f)
	if err == nil {
		maps.Copy(pkg.Files, schemas)
	}
	return pkg, err
}

// A converter writes the types and functions that stand between the user's values and the library.
type converter struct {
	*emit.File
	schema *schema.Schema
	direct map[string]bool

	mirrors, checked, unwrapped emit.Worklist
}

// value returns the statements that set value to what the library is given for *v.
func (c *converter) value(t *schema.Type) string {
	if c.isDirect(t) {
		return "value := v\n"
	}
	mirrored := fmt.Sprintf("var c converter\nm := new(%s)\n%sif c.Err != nil {\nreturn nil, c.Err\n}\n", c.mirror(t), c.Capture(func() { c.put(t, "*m", "*v") }))
	if !c.inPlace(t) {
		return mirrored + "value := m\n"
	}
	return fmt.Sprintf("var value any = v\nif %s {\n%svalue = m\n}\n", c.misfit(t, "*v"), mirrored)
}

func (c *converter) writeFile(t *schema.Type, guarded bool) string {
	shortcut, create := "", "datum.NewFile(w, Schema, compression)"
	if guarded {
		create = "datum.CreateFile(w, Schema, compression, len(records), file, allowance)"
	}
	if !c.isDirect(t) && c.inPlace(t) {
		shortcut = fmt.Sprintf("if misfit := %s; !misfit {\nerr = out.Encode(&records[i])\ncontinue\n}\n", c.misfit(t, "records[i]"))
	}
	return fmt.Sprintf(`out, err := %[4]s
		var c converter
		m := new(%[1]s)
		for i := 0; i < len(records) && err == nil; i++ {
			%[2]s*m = *new(%[1]s)
			%[3]serr = errors.Join(c.Err, out.Encode(m))
		}
		if err != nil {
			return err
		}
		return out.Close()`, c.mirror(t), shortcut, c.Capture(func() { c.put(t, "*m", "records[i]") }), create)
}

func (c *converter) readFile(t *schema.Type, guarded bool) string {
	open := "datum.ReadFile(r)"
	if guarded {
		open = "datum.OpenFile(r, Schema, file, allowance)"
	}
	target, keep := t.Go, func() {
		c.unwrap(t, "*m")
		c.P("records = append(records, *m)")
	}
	if !c.inPlace(t) {
		target, keep = c.mirror(t), func() {
			c.P("records = append(records, *new(%s))", t.Go)
			c.get(t, "*m", "records[len(records)-1]")
		}
	}
	return fmt.Sprintf(`in, err := %s
		if err != nil {
			return nil, err
		}
		defer in.Close()
		var c converter
		for m := new(%s); ; {
			*m = *new(%[2]s)
			if err := in.Decode(m); errors.Is(err, io.EOF) {
				return records, c.Err
			} else if err != nil {
				return nil, err
			}
			%s}`, open, target, c.Capture(keep))
}
