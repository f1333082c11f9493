package proto

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"serbench"
	"serbench/internal/emit"
	"serbench/internal/protoc"
	"serbench/internal/schema"
)

// A Flavor is one generator of Go code for protobuf. All but [JSON] write the same bytes.
type Flavor struct {
	library string
	// plugins are the programs to run, each with its options.
	plugins   [][2]string
	runtime   []string // the packages that their code needs
	timestamp string   // the package of the Timestamp message
	// oneofOptional is set for a generator from before proto3's optional, for which
	// an optional scalar is spelled as the oneof that it stands for.
	oneofOptional bool
	// trusting is set if the generated decoder needs a guard.
	trusting bool

	// The code to encode m, to encode it into buf, and to decode data into it.
	marshal, reuse, unmarshal string
}

const (
	goPlugin    = protoc.GoPlugin
	vt          = "github.com/planetscale/vtprotobuf"
	vtPlugin    = vt + "/cmd/protoc-gen-go-vtproto"
	jsonRuntime = "google.golang.org/protobuf/encoding/protojson"
	goRuntime   = "google.golang.org/protobuf/proto"
	goTime      = "google.golang.org/protobuf/types/known/timestamppb"
)

// Go is google.golang.org/protobuf.
func Go() Flavor {
	return Flavor{
		library: "google.golang.org/protobuf", plugins: [][2]string{{goPlugin}}, runtime: []string{goRuntime}, timestamp: goTime,
		marshal:   "return proto.Marshal(m)",
		reuse:     "buf, err = proto.MarshalOptions{}.MarshalAppend(buf[:0], m)",
		unmarshal: "proto.Unmarshal(data, m)",
	}
}

// SortedOptions is what sets [Sorted] apart.
const SortedOptions = "proto.MarshalOptions{Deterministic: true}"

// Sorted is [Go] with the entries of maps in order.
func Sorted() Flavor {
	f := Go()
	f.marshal = "return " + SortedOptions + ".Marshal(m)"
	f.reuse = "buf, err = " + SortedOptions + ".MarshalAppend(buf[:0], m)"
	return f
}

// JSON is [Go] in protobuf's JSON form.
func JSON() Flavor {
	f := Go()
	f.library, f.runtime = jsonRuntime, []string{goRuntime, jsonRuntime}
	f.marshal = "return protojson.Marshal(m)"
	f.reuse = "buf, err = protojson.MarshalOptions{}.MarshalAppend(buf[:0], m)"
	f.unmarshal = "protojson.Unmarshal(data, m)"
	return f
}

// VT is [Go] with the methods that planetscale/vtprotobuf adds.
func VT() Flavor {
	return Flavor{
		library:   "planetscale/vtprotobuf",
		plugins:   [][2]string{{goPlugin}, {vtPlugin, "features=marshal+unmarshal+size"}},
		runtime:   []string{goRuntime, vt + "/protohelpers", vt + "/types/known/timestamppb"},
		timestamp: goTime, trusting: true,
		marshal: "return m.MarshalVT()", reuse: sizedBuffer("VT"), unmarshal: "m.UnmarshalVT(data)",
	}
}

// Gogo is gogo/protobuf's gogofaster.
func Gogo() Flavor {
	const gogo = "github.com/gogo/protobuf"
	return Flavor{
		library:   "gogo/protobuf",
		plugins:   [][2]string{{gogo + "/protoc-gen-gogofaster", "M" + timestampFile + "=" + gogo + "/types"}},
		runtime:   []string{gogo + "/proto"},
		timestamp: gogo + "/types", oneofOptional: true, trusting: true,
		marshal: "return m.Marshal()", reuse: sizedBuffer(""), unmarshal: "m.Unmarshal(data)",
	}
}

func sizedBuffer(suffix string) string {
	return fmt.Sprintf(`n := m.Size%s()
		if cap(buf) < n {
			buf = make([]byte, n)
		}
		buf = buf[:n]
		_, err = m.MarshalToSizedBuffer%[1]s(buf)`, suffix)
}

// Needs returns the packages and programs that the flavor's adapter is built from.
func (f Flavor) Needs() []string {
	needs := append([]string{f.timestamp}, f.runtime...)
	for _, plugin := range f.plugins {
		needs = append(needs, plugin[0])
	}
	return needs
}

// Emit writes the adapter.
func (f Flavor) Emit(r emit.Request) (emit.Package, error) {
	// Every row registers its messages globally, so each needs a package and a
	// file name of its own.
	home := cmp.Or(r.Home, "serbench/"+path.Base(r.Path))
	file := home + "/schema.proto"
	var pkgName []string
	for elem := range strings.SplitSeq(home, "/") {
		pkgName = append(pkgName, schema.Snake(elem))
	}
	l := newLayout(r.Schema, strings.Join(pkgName, "."), f.oneofOptional)

	imports := []string{"time", goRuntime, jsonRuntime, "timestamppb=" + f.timestamp, r.Path + "/pb", emit.Helper("convert"), serbench.SupportPath("guard/protoguard")}
	c := converter{File: r.NewFile(f.library, imports...), schema: r.Schema, oneofOptional: f.oneofOptional}
	for _, root := range r.Schema.Roots {
		message, name, v := c.message(root.Type), r.Schema.Name(root.Type), emit.Expr("*v").Pointer(root.Type)
		put := fmt.Sprintf("var c converter\nm := new(%s)\nif c.put%s(m, %s); c.Err != nil {\nreturn nil, c.Err\n}\n", message, name, v)
		emit.Marshal(c.File, root, "%s%s", put, f.marshal)
		emit.Reuse(c.File, root, "var buf []byte", "%s%s\nreturn buf, err", put, f.reuse)
		emit.Unmarshal(c.File, root, `m := new(%s)
			if err := %s; err != nil {
				return err
			}
			var c converter
			c.get%s(%s, m)
			return c.Err`, message, f.unmarshal, name, v)
		r.Native(c.File, root, message, fmt.Sprintf("var c converter\nc.put%s(m, %s)\nreturn c.Err", name, v), f.marshal, "return "+f.unmarshal)
	}
	c.all(l)
	if f.trusting {
		writeGuard(c.File, r.Schema)
	}
	if r.Home != "" {
		writeWeights(r, c.File)
	}

	pkg, err := r.Adapter(c.File)
	if err != nil {
		return pkg, err
	}
	source := l.source()
	pkg.Files["schema.proto"] = []byte(source)
	pkg.Generate = func(run emit.Runner) (emit.Files, error) {
		compiled, err := protoc.CompileText(file, source)
		if err != nil {
			return nil, err
		}
		files := emit.Files{}
		for _, plugin := range f.plugins {
			job := protoc.Job{Files: protoc.WithImports(compiled), Generate: []string{file}, Packages: map[string]string{file: r.Path + "/pb"}, Options: plugin[1]}
			written, err := job.Run(run, plugin[0])
			if err != nil {
				return nil, err
			}
			for name, text := range written {
				files["pb/"+path.Base(name)] = text
			}
		}
		return files, nil
	}
	return pkg, nil
}
