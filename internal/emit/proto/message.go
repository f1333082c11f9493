package proto

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench"
	"serbench/internal/emit"
	"serbench/internal/protoc"
	"serbench/internal/schema"
)

// This file is for a record that is a message already. It needs no schema and no conversion.

// EmitMessage writes the adapter for such a record. In a batch, each is behind its length.
func (f Flavor) EmitMessage(r emit.Request) (emit.Package, error) {
	file := r.NewFile(f.library, "errors", goRuntime, jsonRuntime, serbench.SupportPath("frame"), serbench.SupportPath("guard/messageguard"),
		serbench.SupportPath("guard/protoguard"), serbench.SupportPath("guard/jsonguard"))
	record, batch := r.Schema.Roots[0], r.Schema.Roots[1]
	m := "m := v\n"
	if wrapper := vtWrapper(record.Type.Message); f.trusting && wrapper != "" {
		m = "m := (*" + wrapper + ")(v)\n"
	}
	emit.Marshal(file, record, "%s%s", m, f.marshal)
	emit.Reuse(file, record, "var buf []byte", "%s%s\nreturn buf, err", m, f.reuse)
	emit.Unmarshal(file, record, "%sreturn %s", m, f.unmarshal)

	encoder := fmt.Sprintf("var buf []byte\nencode := func(v *%s) (_ []byte, err error) {\n%s%s\nreturn buf, err\n}", record.Type.Go, m, f.reuse)
	emit.Marshal(file, batch, "%s\nreturn frame.Append(nil, *v, encode)", encoder)
	emit.Reuse(file, batch, encoder+"\nvar all []byte", "all, err = frame.Append(all[:0], *v, encode)\nreturn all, err")
	emit.Unmarshal(file, batch, "return frame.Split(data, v, func(data []byte, v *%s) error { return Unmarshal(data, v) })", record.Type.Go)
	if f.library == jsonRuntime {
		r.Weigh(file, record, "return jsonguard.Weigh(data, in, b)")
		r.Weigh(file, batch, "return frame.Split(data, new([]struct{}), func(data []byte, _ *struct{}) error { return jsonguard.Weigh(data, in.Elem(), b) })")
	} else {
		if r.Home != "" {
			file.P("\n// weights has what each message takes in memory.\nvar weights = messageguard.Weights(new(%s).ProtoReflect().Descriptor())", record.Type.Go)
		}
		r.Weigh(file, record, "return protoguard.Weigh(data, weights, 0, b)")
		r.Weigh(file, batch, `return frame.Split(data, new([]struct{}), func(data []byte, _ *struct{}) error {
				b.Spend(1, memory.PerValue)
				return errors.Join(protoguard.Weigh(data, weights, 0, b), b.Err())
			})`)
	}
	if f.trusting {
		file.P(`
			var check = messageguard.For(new(%s).ProtoReflect().Descriptor())

			// Check returns an error if data could harm the generated decoder.
			func Check(data []byte) error { return check(data) }

			// CheckBatch does so for each message in a batch.
			func CheckBatch(data []byte) error {
				return frame.Split(data, new([]struct{}), func(data []byte, _ *struct{}) error { return check(data) })
			}`, record.Type.Go)
	}

	pkg, err := r.Adapter(file)
	if m := record.Type.Message; f.trusting && !HasVT(m) {
		pkg.Extend = func(run emit.Runner) (emit.Files, error) { return vtJob(m).Run(run, vtPlugin) }
	}
	return pkg, err
}

// MessageNeeds is [Flavor.Needs] for [Flavor.EmitMessage].
func (f Flavor) MessageNeeds(m *schema.Message) []string {
	if !f.trusting {
		return f.runtime
	}
	if HasVT(m) {
		return nil
	}
	return append(slices.Clip(f.runtime), vtPlugin)
}

// HasVT reports whether a message has the methods that vtprotobuf's row calls.
func HasVT(m *schema.Message) bool { return len(lackingVT(m)) == 0 || vtWrapper(m) != "" }

// HasPool reports whether a message has vtprotobuf's pooled decoding, or gets it along with the methods that it lacks.
func HasPool(m *schema.Message) bool { return slices.Contains(m.Methods, "ResetVT") || getsPool(m) }

func getsPool(m *schema.Message) bool {
	return !HasVT(m) && !slices.Contains(m.Methods, "UnmarshalVT") && !slices.Contains(m.Methods, "ResetVT")
}

// PoolOption returns the plugin's option that gives a message a pool. The messages inside it get none, since
// taking those from a pool would slow the plain decoder.
func PoolOption(m *schema.Message) string {
	return "pool=" + m.Files[m.Descriptor.ParentFile().Path()].Package + "." + protoc.GoName(m.Descriptor)
}

// vtWrapper spells the type that has them for a well-known message, or returns "".
func vtWrapper(m *schema.Message) string {
	name, isKnown := strings.CutPrefix(m.Files[m.Descriptor.ParentFile().Path()].Package, "google.golang.org/protobuf/types/known/")
	if !isKnown || !slices.Contains([]string{"anypb", "durationpb", "emptypb", "fieldmaskpb", "structpb", "timestamppb", "wrapperspb"}, name) {
		return ""
	}
	return schema.Qualify(vt+"/types/known/"+name, protoc.GoName(m.Descriptor))
}

// lackingVT returns the plugin's features that a message is without.
func lackingVT(m *schema.Message) []string {
	var features []string
	for _, feature := range []string{"Marshal", "Unmarshal", "Size"} {
		if !slices.Contains(m.Methods, feature+"VT") {
			features = append(features, strings.ToLower(feature))
		}
	}
	return features
}

// vtJob returns the run of the plugin that a team would make: on the files of the message's
// module. Messages from elsewhere go through protobuf's own code.
func vtJob(m *schema.Message) protoc.Job {
	root := m.Descriptor.ParentFile()
	job := protoc.Job{Files: protoc.WithImports(root), Packages: map[string]string{}, Options: "features=" + strings.Join(lackingVT(m), "+")}
	if getsPool(m) {
		job.Options += "+pool," + PoolOption(m)
	}
	for name, file := range m.Files {
		job.Packages[name] = file.Package + ";" + file.PackageName
	}
	hasSome := func(f schema.GeneratedFile) bool {
		return slices.Contains(f.Neighbours, strings.TrimSuffix(f.Name, ".pb.go")+"_vtproto.pb.go")
	}
	own := m.Files[root.Path()]
	for _, d := range m.Messages() {
		name := d.ParentFile().Path()
		file := m.Files[name]
		isAlike := file.Module == own.Module && hasSome(file) == hasSome(own) && (path.Dir(name) != "google/protobuf" || file.Package == own.Package)
		if isAlike && !slices.Contains(job.Generate, name) {
			job.Generate = append(job.Generate, name)
		}
	}
	return job
}

// RefuseVT says why vtprotobuf can't be used on a message, or returns "".
func RefuseVT(t *schema.Type) string {
	switch {
	case HasVT(t.Message):
		return ""
	case t.Is == schema.ClosedMessage:
		return "its generator needs the open API, and the message has the opaque one"
	case t.Message.Descriptor.Syntax() == protoreflect.Editions:
		return "its generator knows proto2 and proto3, and no edition"
	}
	if f, found := findGroup(t.Message, protoreflect.FieldDescriptor.IsList); found {
		return fmt.Sprintf("%s is a repeated group, for which its generator's code does not compile", f.FullName())
	}
	return ""
}

// RefuseGroups says so if a message has a group, which the guard can't read.
func RefuseGroups(t *schema.Type) string {
	if f, found := findGroup(t.Message, func(protoreflect.FieldDescriptor) bool { return true }); found {
		return fmt.Sprintf("%s is a group, which its guard does not read", f.FullName())
	}
	return ""
}

func findGroup(m *schema.Message, is func(protoreflect.FieldDescriptor) bool) (protoreflect.FieldDescriptor, bool) {
	for _, d := range m.Messages() {
		for _, f := range schema.MessageFields(d) {
			if f.Kind() == protoreflect.GroupKind && is(f) {
				return f, true
			}
		}
	}
	return nil, false
}
