// Package protoc does the work of that program: it compiles .proto files, and runs plugins on them.
package protoc

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"

	"serbench/internal/emit"
)

// GoPlugin is the program that writes Go code for messages.
const GoPlugin = "google.golang.org/protobuf/cmd/protoc-gen-go"

// CompileText compiles a file that imports only the standard ones.
func CompileText(name, source string) (protoreflect.FileDescriptor, error) {
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{
		Accessor: protocompile.SourceAccessorFromMap(map[string]string{name: source}),
	})}
	compiled, err := compiler.Compile(context.Background(), name)
	if err != nil {
		return nil, err
	}
	return compiled[0], nil
}

// WithImports returns a file, after all that it imports.
func WithImports(file protoreflect.FileDescriptor) []*descriptorpb.FileDescriptorProto {
	var all []*descriptorpb.FileDescriptorProto
	seen := map[string]bool{}
	var add func(f protoreflect.FileDescriptor)
	add = func(f protoreflect.FileDescriptor) {
		if seen[f.Path()] {
			return
		}
		seen[f.Path()] = true
		for i := range f.Imports().Len() {
			add(f.Imports().Get(i).FileDescriptor)
		}
		all = append(all, protodesc.ToFileDescriptorProto(f))
	}
	add(file)
	return all
}

// A Job is what a plugin is to do.
type Job struct {
	Files    []*descriptorpb.FileDescriptorProto // as from [WithImports]
	Generate []string                            // the names of some of them
	// Packages holds a Go import path, and perhaps a semicolon and a name, for the files
	// whose go_package isn't to count.
	Packages map[string]string
	Options  string
}

// Run runs a plugin. Each file that it returns is named by its package's import path.
func (j Job) Run(run emit.Runner, plugin string) (emit.Files, error) {
	options := []string{j.Options}
	for _, name := range slices.Sorted(maps.Keys(j.Packages)) {
		options = append(options, fmt.Sprintf("M%s=%s", name, j.Packages[name]))
	}
	in, err := proto.Marshal(&pluginpb.CodeGeneratorRequest{FileToGenerate: j.Generate, ProtoFile: j.Files, Parameter: new(strings.Join(options, ","))})
	if err != nil {
		return nil, err
	}
	out, err := run(in, plugin)
	if err != nil {
		return nil, err
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(out, &response); err != nil {
		return nil, err
	}
	if response.Error != nil {
		return nil, errors.New(response.GetError())
	}
	files := emit.Files{}
	for _, f := range response.GetFile() {
		files[f.GetName()] = []byte(f.GetContent())
	}
	return files, nil
}
