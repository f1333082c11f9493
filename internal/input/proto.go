package input

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/internal/emit"
	"serbench/internal/gotool"
	"serbench/internal/input/gotype"
	"serbench/internal/protoc"
	"serbench/internal/suggest"
)

// A protoRef names a message in a .proto file, as in order.proto:shop.Order.
type protoRef struct{ file, message string }

func parseProtoRef(arg string) *protoRef {
	const extension = ".proto"
	if at := strings.LastIndex(strings.ToLower(arg+":"), extension+":"); at >= 0 {
		end := at + len(extension)
		return &protoRef{arg[:end], strings.TrimLeft(arg[end:], ":.")}
	}
	return nil
}

// compiled is a message, and the file that has it.
type compiled struct {
	*protoc.Source
	message protoreflect.MessageDescriptor
}

func (r protoRef) compile(ctx context.Context, dirs []string) (compiled, error) {
	source, err := protoc.Compile(ctx, r.file, dirs)
	if err != nil {
		return compiled{}, err
	}
	var names []string
	var found []protoreflect.MessageDescriptor
	for _, d := range protoc.Messages(source.File) {
		name := string(d.FullName())
		if name == r.message {
			return compiled{source, d}, nil
		}
		// The package may be left out, and so may the only message.
		if names = append(names, name); strings.HasSuffix(name, "."+r.message) || r.message == "" && d.Parent() == source.File {
			found = append(found, d)
		}
	}
	switch {
	case len(found) == 1:
		return compiled{source, found[0]}, nil
	case len(names) == 0:
		return compiled{}, fmt.Errorf("%s declares no message", r.file)
	case len(found) > 1:
		return compiled{}, fmt.Errorf("name one message of %s, such as %[1]s:%s%s", r.file, found[0].FullName(), suggest.Hint("", names))
	}
	return compiled{}, fmt.Errorf("%s has no message %s%s", r.file, r.message, suggest.Hint(r.message, names))
}

// generate writes a Go package for each file into the scratch module, and returns the message's type.
func (c compiled) generate(ctx context.Context, s *gotool.Scratch) (gotype.Ref, emit.Files, error) {
	job := protoc.Job{Files: c.All, Packages: map[string]string{}}
	ref := gotype.Ref{Name: protoc.GoName(c.message)}
	for i, f := range c.All {
		if protoc.IsStandard(f.GetName()) { // there can't be two of it in a program
			ref.Package, _, _ = strings.Cut(f.GetOptions().GetGoPackage(), ";")
			continue
		}
		ref.Package = fmt.Sprintf("%s/%s/pb%d", s.Module, modelDir, len(c.All)-i)
		job.Generate, job.Packages[f.GetName()] = append(job.Generate, f.GetName()), fmt.Sprintf("%s;pb%d", ref.Package, len(c.All)-i)
	}
	written, err := job.Run(s.Runner(ctx, ""), protoc.GoPlugin)
	if err != nil {
		return ref, nil, err
	}
	files := emit.Files{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		files[strings.TrimPrefix(name, s.Module+"/")] = written[name]
	}
	return ref, files, s.Write(files)
}
