package gotype

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"serbench/internal/protoc"
	"serbench/internal/schema"
)

// protoRuntime is what every file from protoc-gen-go imports.
const protoRuntime = "google.golang.org/protobuf/runtime/protoimpl"

// isMessage reports whether protoc-gen-go made t. A struct that embeds a message is none, and
// nor is a type that is defined from one.
func isMessage(t types.Type) bool {
	_, index, _ := types.LookupFieldOrMethod(t, true, nil, "ProtoReflect")
	s, isStruct := t.Underlying().(*types.Struct)
	return len(index) == 1 && isStruct && s.NumFields() > 0 && strings.HasSuffix(reflected(s.Field(0).Type()), ".MessageState")
}

// IsMessage reports whether protoc-gen-go made a type. An old message is from gogo/protobuf, or
// from before 2020, and has no descriptor that can be relied on.
func (l *Loader) IsMessage(ref Ref) (current, old bool) {
	t, err := l.goType(ref)
	if err != nil {
		return false, false
	}
	_, index, _ := types.LookupFieldOrMethod(t, true, nil, "ProtoMessage")
	return isMessage(t), len(index) == 1 && !isMessage(t)
}

// oneof returns the model of the interface that holds a oneof's value.
func (l *Loader) oneof(t types.Type) *schema.Type {
	model := &schema.Type{Kind: schema.Unsupported, Is: schema.Oneof, Go: Qualified(t)}
	scope := t.(*types.Named).Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		wrapper, isType := scope.Lookup(name).(*types.TypeName)
		if !isType || !types.Implements(types.NewPointer(wrapper.Type()), t.Underlying().(*types.Interface)) {
			continue
		}
		if s, ok := wrapper.Type().Underlying().(*types.Struct); ok && s.NumFields() == 1 {
			field := schema.Field{Name: s.Field(0).Name(), Type: l.convert(s.Field(0).Type()), Tag: reflect.StructTag(s.Tag(0))}
			model.Cases = append(model.Cases, schema.Case{Wrapper: Qualified(wrapper.Type()), Field: field})
		}
	}
	return model
}

// message reads a generated type's descriptor from the source of its package and those below it.
func (l *Loader) message(t *types.Named) (*schema.Message, error) {
	m := &schema.Message{Files: map[string]schema.GeneratedFile{}}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m.Methods = append(m.Methods, method.Obj().Name())
	}
	own := t.Obj().Pkg().Path()
	var set descriptorpb.FileDescriptorSet
	for _, path := range l.withImports(own, nil) {
		p := l.listed[path]
		for _, name := range p.GoFiles {
			file, err := embeddedDescriptor(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			if _, known := m.Files[file.GetName()]; file != nil && !known {
				set.File = append(set.File, file)
				m.Files[file.GetName()] = schema.GeneratedFile{Name: name, Neighbours: p.GoFiles, Package: path, PackageName: p.Name, Module: p.Module.Path}
			}
		}
	}
	files, err := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(&set)
	if err != nil {
		return nil, fmt.Errorf("cannot read the descriptor of %s: %w", t.Obj().Name(), err)
	}
	var all []protoreflect.MessageDescriptor
	for file := range files.RangeFiles {
		if m.Files[file.Path()].Package == own {
			all = append(all, protoc.Messages(file)...)
		}
	}
	i := slices.IndexFunc(all, func(d protoreflect.MessageDescriptor) bool { return protoc.GoName(d) == t.Obj().Name() })
	if i < 0 {
		return nil, fmt.Errorf("%s is a protobuf message, but its package holds no descriptor for it", t.Obj().Name())
	}
	m.Descriptor = all[i]
	return m, nil
}

// withImports adds a package of generated messages to found, and those that it imports.
func (l *Loader) withImports(path string, found []string) []string {
	if slices.Contains(found, path) || !slices.Contains(l.listed[path].Imports, protoRuntime) {
		return found
	}
	found = append(found, path)
	for _, imported := range l.listed[path].Imports {
		found = l.withImports(imported, found)
	}
	return found
}

// embeddedDescriptor returns the one in a Go file, or nil. By the generator's version, its bytes
// are a list of numbers or a sum of strings.
func embeddedDescriptor(path string) (*descriptorpb.FileDescriptorProto, error) {
	const suffix = "_rawDesc"
	source, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(source, []byte(suffix+" = ")) {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for n := range ast.Preorder(file) {
		if spec, ok := n.(*ast.ValueSpec); ok && strings.HasSuffix(spec.Names[0].Name, suffix) {
			descriptor := new(descriptorpb.FileDescriptorProto)
			return descriptor, proto.Unmarshal(literalBytes(spec), descriptor)
		}
	}
	return nil, nil
}

func literalBytes(node ast.Node) (data []byte) {
	for n := range ast.Preorder(node) {
		if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // it has been compiled
			data = append(data, text...)
		} else if ok {
			b, _ := strconv.ParseUint(literal.Value, 0, 8)
			data = append(data, byte(b))
		}
	}
	return data
}
