package proto

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/pluginpb"

	"serbench/internal/emit"
)

// The packages that the protobuf row is built from.
const (
	Runtime   = "google.golang.org/protobuf/proto"
	Timestamp = "google.golang.org/protobuf/types/known/timestamppb"
	Plugin    = "google.golang.org/protobuf/cmd/protoc-gen-go"
)

// Emit writes the adapter for google.golang.org/protobuf.
func Emit(r emit.Request) (emit.Package, error) {
	// Every row registers its messages globally, so each needs a package and a
	// file name of its own.
	name := path.Base(r.Path)
	file := "serbench/" + name + ".proto"
	l := newLayout(r.Schema, "serbench."+name)

	c := converter{r.NewFile("Protocol Buffers", "time", Runtime, Timestamp, r.Path+"/pb", r.SupportPath("convert")), r.Schema}
	for _, root := range r.Schema.Roots {
		t := root.Type
		emit.Marshal(c.File, root, `var c converter
			m := new(%s)
			if c.put%s(m, %s); c.Err != nil {
				return nil, c.Err
			}
			return proto.Marshal(m)`, c.message(t), r.Schema.Name(t), emit.Expr("*v").Pointer(t))
		emit.Unmarshal(c.File, root, `m := new(%s)
			if err := proto.Unmarshal(data, m); err != nil {
				return err
			}
			var c converter
			c.get%s(%s, m)
			return c.Err`, c.message(t), r.Schema.Name(t), emit.Expr("*v").Pointer(t))
	}
	c.all(l)

	pkg, err := r.Adapter(c.File)
	if err != nil {
		return pkg, err
	}
	source := l.source()
	pkg.Files["schema.proto"] = []byte(source)
	pkg.Generate = func(run emit.Runner) (emit.Files, error) {
		request, err := compile(file, source)
		if err != nil {
			return nil, err
		}
		files := emit.Files{}
		return files, generate(run, Plugin, request, fmt.Sprintf("M%s=%s/pb", file, r.Path), files)
	}
	return pkg, nil
}

// compile does the work of protoc: it turns a .proto file into a plugin's input.
func compile(file, source string) (*pluginpb.CodeGeneratorRequest, error) {
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{
		Accessor: protocompile.SourceAccessorFromMap(map[string]string{file: source}),
	})}
	compiled, err := compiler.Compile(context.Background(), file)
	if err != nil {
		return nil, err
	}
	request := &pluginpb.CodeGeneratorRequest{FileToGenerate: []string{file}}
	for imports, i := compiled[0].Imports(), 0; i < imports.Len(); i++ {
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(imports.Get(i)))
	}
	request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(compiled[0]))
	return request, nil
}

// generate runs a protoc plugin, and adds what it wrote to the pb package.
func generate(run emit.Runner, plugin string, request *pluginpb.CodeGeneratorRequest, options string, files emit.Files) error {
	request.Parameter = &options
	in, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	out, err := run(in, plugin)
	if err != nil {
		return err
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(out, &response); err != nil {
		return err
	}
	if response.Error != nil {
		return errors.New(response.GetError())
	}
	for _, f := range response.GetFile() {
		files["pb/"+path.Base(f.GetName())] = []byte(f.GetContent())
	}
	return nil
}
