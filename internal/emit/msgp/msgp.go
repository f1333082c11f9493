// Package msgp runs tinylib/msgp's generator on a user's types without touching
// them.
//
// The generator reads source, and writes methods, which can't go on another
// package's type. So each type T gets a twin, `type wireT T`, and the generator
// is shown a file that spells out the twins' fields but is never compiled. A *T
// converts to a *wireT for free, which makes this the code, and the cost, that
// the user would get from running msgp in their own package.
package msgp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// The packages that the msgp row is built from.
const (
	Runtime   = "github.com/tinylib/msgp/msgp"
	Generator = "github.com/tinylib/msgp"
)

// Methods returns the methods that the generator writes, and calls if a type has them.
func Methods() schema.Convention {
	return schema.Convention{Marshal: "MarshalMsg", Unmarshal: "UnmarshalMsg"}
}

// Emit writes the adapter with the generator at its defaults.
func Emit(r emit.Request) (emit.Package, error) { return write(r, false) }

// EmitSafe writes the adapter with the generator told to keep nil apart from empty,
// to take maps with any keys, and to write times as the specification has them.
func EmitSafe(r emit.Request) (emit.Package, error) { return write(r, true) }

// What [EmitSafe] adds to the source that the generator reads.
const (
	SafeDirectives = "//msgp:maps binkeys\n//msgp:newtime\n//msgp:timezone utc\n"
	SafeOption     = "allownil"
)

func write(r emit.Request, safe bool) (emit.Package, error) {
	t := &twins{
		safe:   safe,
		schema: r.Schema,
		local:  map[string]string{},
		code:   r.NewFile("tinylib/msgp", "io", Runtime, emit.Helper("raise"), emit.Helper("concat"), emit.Helper("stamps")),
		spec:   emit.NewFile(r.Path, "time", "encoding/json"),
	}
	t.spec.Build = "ignore"
	if safe {
		t.directives.WriteString(SafeDirectives)
	}
	for _, root := range r.Schema.Roots {
		v := "v"
		if !root.Type.Follows(Methods()) {
			v = fmt.Sprintf("(*%s)(v)", t.twin(root.Type))
		}
		guard := ""
		if safe && slices.ContainsFunc(schema.Reachable(root.Type), func(t *schema.Type) bool { return t.Key != nil && isShimmed(t.Key) }) {
			guard = "defer raise.Recover(&err)\n"
		}
		emit.Marshal(t.code, root, guard+"return %s.MarshalMsg(nil)", v)
		emit.Reuse(t.code, root, "var buf []byte", guard+"buf, err = %s.MarshalMsg(buf[:0])\nreturn buf, err", v)
		emit.Unmarshal(t.code, root, guard+"_, err = %s.UnmarshalMsg(data)\nreturn err", v)
		r.Stream(t.code, root, "return concat.Write(w, records, Reuse())", fmt.Sprintf(
			"return concat.Read(r, records, func(data []byte, v *%s) (_ []byte, err error) {\n%sreturn %s.UnmarshalMsg(data)\n})", root.Type.Go, guard, v))
	}
	for typ := range t.wanted.Drain() {
		t.declare(typ)
	}
	t.code.P("\n%s", t.aliases.String())
	t.spec.P("\n%s", t.directives.String())

	pkg, err := r.Adapter(t.code)
	if err != nil {
		return pkg, err
	}
	pkg.Files["spec.go"], err = t.spec.Source()
	pkg.Generate = func(run emit.Runner) (emit.Files, error) {
		_, err := run(nil, Generator, "-file=spec.go", "-o=codec_gen.go", "-unexported", "-io=false", "-tests=false")
		return nil, err
	}
	return pkg, err
}

// Refuse returns why msgp can't encode values of type t, or "".
func Refuse(t *schema.Type) string {
	if t.Kind == schema.Optional && t.Declared != "" {
		return "msgp generates methods, and none can be declared on the pointer type " + t.String()
	}
	return ""
}

// RefuseRoot returns why msgp can't encode records of type t, or "".
func RefuseRoot(t *schema.Type) string {
	if t.Kind == schema.Optional || t.Kind == schema.Any || t.Kind == schema.Time {
		return "msgp generates methods, and none can be declared on a " + t.String()
	}
	return ""
}

// RefusePlainRoot is [RefuseRoot] for the generator at its defaults.
func RefusePlainRoot(t *schema.Type) string {
	if skipped(t) {
		return "msgp generates nothing for a map whose keys aren't plain strings"
	}
	return RefuseRoot(t)
}

// skipped reports whether the generator passes over a field or type like t.
func skipped(t *schema.Type) bool {
	for seen := map[string]bool{}; t != nil && !seen[t.Go]; t = t.Elem {
		seen[t.Go] = true
		if t.Kind == schema.Map && t.Key.Go != "string" {
			return true
		}
	}
	return false
}

type twins struct {
	safe   bool
	schema *schema.Schema
	code   *emit.File
	spec   *emit.File
	wanted emit.Worklist // types that need a twin

	local      map[string]string // by Type.Go: the name under which the spec knows it
	names      schema.Namespace
	aliases    strings.Builder
	directives strings.Builder
}

func (w *twins) twin(t *schema.Type) string {
	w.wanted.Add(t)
	return "wire" + w.schema.Name(t)
}

func (w *twins) declare(t *schema.Type) {
	name := w.twin(t)
	w.code.P("\ntype %s %s", name, t.Go)
	switch t.Kind {
	case schema.Opaque:
		w.opaque(name, t)
	case schema.Struct:
		w.spec.P("\ntype %s struct {", name)
		for i, f := range t.Fields {
			w.spec.P("%s %s %s", f.Name, w.spell(f.Type), w.tag(f, w.schema.Key(t, i)))
		}
		w.spec.P("}")
	default:
		w.spec.P("\ntype %s %s", name, w.structure(t))
	}
}

// tag returns the field's own tag, less the options that need its source. Like the generator,
// it falls back on the msgpack tag. A key that was kept overrules both.
func (w *twins) tag(f schema.Field, kept string) string {
	key, options := f.Key("msg")
	if f.Tag.Get("msg") == "" {
		key, options = f.Key("msgpack")
		options = slices.DeleteFunc(options, func(o string) bool { return o != "omitempty" })
	}
	key = cmp.Or(kept, key)
	options = slices.DeleteFunc(options, func(o string) bool { return o == "flatten" || o == "extension" })
	if k := f.Type.Kind; w.safe && (k == schema.List || k == schema.Map || k == schema.Bytes) {
		options = append(options, SafeOption)
	}
	if strings.Contains(key, "`") || key == "" && len(options) == 0 {
		return ""
	}
	return "`msg:" + strconv.Quote(strings.Join(append([]string{cmp.Or(key, f.Name)}, options...), ",")) + "`"
}

// opaque writes the methods of a twin that is carried as its own bytes.
func (w *twins) opaque(name string, t *schema.Type) {
	v := emit.Expr("z").Convert("*"+name, "*"+t.Go)
	w.code.P(`
		func (z *%s) MarshalMsg(b []byte) ([]byte, error) {
			data, err := %s
			return msgp.AppendBytes(b, data), err
		}

		func (z *%[1]s) UnmarshalMsg(b []byte) ([]byte, error) {
			data, rest, err := msgp.ReadBytesBytes(b, nil)
			if err != nil {
				return b, err
			}
			return rest, %[3]s
		}

		// Msgsize is an estimate: the true size is only known by marshaling.
		func (z *%[1]s) Msgsize() int { return 48 }`, name, v.MarshalOpaque(t), v.UnmarshalOpaque(t, "data"))
}

// spell returns t as the spec writes it.
func (w *twins) spell(t *schema.Type) string {
	switch {
	case t.Go == schema.Qualify("time", "Duration"), t.Go == schema.Number().Go, t.Kind == schema.Unsupported:
		return t.Go // known to the generator, for better or worse
	case t.Is == schema.Interface:
		return w.nilInterface(t)
	case w.safe && t.Kind == schema.Any:
		return w.anyWithStamps(t)
	case t.Kind == schema.Optional, t.Kind != schema.Struct && t.Declared == "":
		return w.structure(t)
	case !w.safe && skipped(t) && !t.Follows(Methods()):
		return "map[int]bool" // stands for any type that the generator drops
	}
	return w.alias(t)
}

func (w *twins) structure(t *schema.Type) string {
	switch t.Kind {
	case schema.List:
		return "[]" + w.spell(t.Elem)
	case schema.Array:
		if t.IsByteArray() {
			return fmt.Sprintf("[%d]byte", t.Len)
		}
		return fmt.Sprintf("[%d]%s", t.Len, w.spell(t.Elem))
	case schema.Map:
		return fmt.Sprintf("map[%s]%s", w.key(t.Key), w.spell(t.Elem))
	case schema.Optional:
		if t.Elem.Kind == schema.Map && (w.safe || !skipped(t)) {
			return "*" + w.alias(t.Elem) // the code for a plain *map doesn't compile
		}
		return "*" + w.spell(t.Elem)
	}
	return t.Underlying()
}

// key spells a map's key. The generator's code for a twin as a key doesn't compile,
// so such a key goes through a shim, as the bytes of its own encoding.
func (w *twins) key(t *schema.Type) string {
	if !w.safe || !isShimmed(t) {
		return w.spell(t)
	}
	name := "key" + w.schema.Name(t)
	if w.local[name] == "" {
		w.local[name] = name
		fmt.Fprintf(&w.directives, "//msgp:shim %s as:[]byte using:%[1]sBytes/%[1]sFrom\n//msgp:ignore %[1]s\n", name)
		fmt.Fprintf(&w.aliases, `
			type %s = %s

			func %[1]sBytes(k %[1]s) []byte { return raise.Must((*%[3]s)(&k).MarshalMsg(nil)) }

			func %[1]sFrom(b []byte) (k %[1]s) {
				raise.Must((*%[3]s)(&k).UnmarshalMsg(b))
				return k
			}
			`, name, t.Go, w.twin(t))
	}
	return name
}

// anyWithStamps spells an any that goes through a shim, since newtime doesn't reach inside one.
func (w *twins) anyWithStamps(t *schema.Type) string {
	name, isNew := w.localName(t)
	if !isNew {
		return name
	}
	fmt.Fprintf(&w.directives, "//msgp:shim %s as:interface{} using:%[1]sOut/%[1]sIn\n//msgp:ignore %[1]s\n", name)
	fmt.Fprintf(&w.aliases, `
		type %s = %s

		func %[1]sOut(v any) any { return stamps.Standard(v) }

		func %[1]sIn(v any) any { return v }
		`, name, t.Go)
	return name
}

// nilInterface spells an interface with methods, which can have no twin, as a shim of nil.
func (w *twins) nilInterface(t *schema.Type) string {
	name, isNew := w.localName(t)
	if !isNew {
		return name
	}
	fmt.Fprintf(&w.directives, "//msgp:shim %s as:interface{} using:%[1]sOut/%[1]sIn mode:convert\n//msgp:ignore %[1]s\n", name)
	fmt.Fprintf(&w.aliases, `
		type %s = %s

		func %[1]sOut(v %[1]s) (any, error) {
			_, err := %[3]s
			return nil, err
		}

		func %[1]sIn(held any) (v %[1]s, err error) {
			if held != nil {
				err = %[4]s
			}
			return v, err
		}
		`, name, t.Go, emit.Expr("v").MarshalOpaque(t), emit.Expr("v").UnmarshalOpaque(t, "[]byte{0}"))
	return name
}

func isShimmed(key *schema.Type) bool {
	return key.Kind == schema.Struct || key.Kind == schema.Opaque || key.Kind == schema.Array
}

// alias gives a user's type a local name, and tells the generator to treat it
// as its twin or as the basic type that it is made of.
func (w *twins) alias(t *schema.Type) string {
	name, isNew := w.localName(t)
	if !isNew {
		return name
	}
	fmt.Fprintf(&w.aliases, "type %s = %s\n", name, t.Go)
	switch {
	case t.Follows(Methods()):
	case t.Kind <= schema.Time || t.Kind == schema.Any:
		fmt.Fprintf(&w.directives, "//msgp:replace %s with:%s\n", name, t.Underlying())
	default:
		fmt.Fprintf(&w.directives, "//msgp:replace %s with:%s\n", name, w.twin(t))
	}
	return name
}

// localName returns what a type of the user's is called here, and whether that has yet to be declared.
func (w *twins) localName(t *schema.Type) (name string, isNew bool) {
	if name, ok := w.local[t.Go]; ok {
		return name, false
	}
	w.local[t.Go] = w.names.Claim("user" + w.schema.Name(t))
	return w.local[t.Go], true
}
