package input

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"serbench"
	"serbench/internal/gotool"
	"serbench/internal/input/gotype"
	"serbench/internal/printable"
	"serbench/internal/schema"
)

// loadGo reads all that is Go source: the type unless it is inferred, and the user's codecs.
func (s Spec) loadGo(ctx context.Context, in *Input, o Options) error {
	var message compiled
	if s.proto != nil {
		var err error
		if message, err = s.proto.compile(ctx, s.ProtoPath); err != nil {
			return &Error{err}
		}
	}
	scratch, err := o.Scratch()
	if err != nil {
		return err
	}
	stage := o.Progress.Start("reading the type", 0)
	defer stage.End()

	switch err = s.join(ctx, scratch); {
	case err != nil:
	case s.inferred:
		_, err = s.readType(ctx, scratch, in, o, nil, nil)
		in.Model = scratch.Module + "/" + modelDir
	case s.workload != nil:
		err = s.loadWorkload(ctx, scratch, in, o)
	case s.proto != nil:
		err = s.loadProto(ctx, scratch, in, o, message)
	default:
		err = s.loadType(ctx, scratch, in, o, *s.goType)
	}
	if tool, ok := errors.AsType[*gotool.Error](err); ok && tool.Offline() {
		return fmt.Errorf("cannot download modules (check the network and GOPROXY): %w", tool)
	} else if err != nil {
		return &Error{s.blameCodec(withHint(err))}
	}
	return nil
}

// join makes the user's module visible, unless the input is a workload that has no use for it.
func (s Spec) join(ctx context.Context, scratch *gotool.Scratch) error {
	refs := s.codecRefs()
	if s.goType != nil {
		refs = append(refs, *s.goType)
	}
	if (len(refs) > 0 || s.workload == nil) && scratch.Env.InModule() {
		return scratch.Join(ctx)
	}
	for _, ref := range refs {
		if first, _, _ := strings.Cut(ref.Package, "/"); ref.IsFolder() || strings.Contains(first, ".") {
			return fmt.Errorf("%s is looked up from the current module, but there is no go.mod in this folder or above it", strings.TrimSuffix(ref.String(), "."))
		}
	}
	return nil
}

func (s Spec) loadWorkload(ctx context.Context, scratch *gotool.Scratch, in *Input, o Options) error {
	w := s.workload
	in.Records, in.Values, in.Model = o.Count, "made up by serbench", w.ref("").Package
	if in.IsMadeUp = s.folder == ""; s.folder != "" {
		in.Records, in.Values, in.Path = 0, "from the files in "+Shown(s.folder), s.folder
	}
	_, err := s.readType(ctx, scratch, in, o, new(w.ref(w.typ)), new(w.ref(w.generate)))
	return err
}

func (s Spec) loadProto(ctx context.Context, scratch *gotool.Scratch, in *Input, o Options, message compiled) error {
	if len(s.Codecs) > 0 { // they settle the scratch module's path, which the generated code has in it
		if _, err := gotype.Load(ctx, scratch, true, s.codecRefs()...); err != nil {
			return err
		}
	}
	ref, files, err := message.generate(ctx, scratch)
	if err != nil {
		return err
	}
	if err := s.loadType(ctx, scratch, in, o, ref); err != nil {
		return err
	}
	in.Files, in.Type.Message.HasNoCode = files, true
	return nil
}

func (s Spec) loadType(ctx context.Context, scratch *gotool.Scratch, in *Input, o Options, ref gotype.Ref) error {
	l, err := s.readType(ctx, scratch, in, o, &ref, s.function)
	if err != nil {
		return err
	}
	in.Ref = gotype.Ref{Package: l.ImportPath(ref.Package), Name: ref.Name}.String()
	if ref == *objectRef() {
		in.Ref = objectType
	}
	in.Origin, in.Sources, in.Program = origin(l, ref), l.Sources(), l.IsProgram(ref.Package)
	in.Delegating = l.Delegating
	in.Aliased.Dir, in.Aliased.ImportPath, in.Aliased.Name = l.Aliased(ref)
	if in.Type.Message != nil {
		in.Fakes = asMessages(in.Type, schema.Qualify(serbench.WorkerPath("records/fake/protofake"), "Source")+"["+in.Type.Go+"]")
	} else {
		in.Fakes, in.Constants = fakeSource(in.Type, l.Constants.Values()), l.Constants
		in.Notes = append(in.Notes, notCompared(in.Type)...)
	}
	isCurrent, isOld := l.IsMessage(ref)
	if in.IsMessage = isCurrent; isOld {
		in.Notes = append(in.Notes, "The type is a message from an older generator, so the protobuf codecs have a schema of serbench's, and not "+
			"its own. To time that, add its library as a codec, for example with -codecs ours=github.com/gogo/protobuf/proto.")
	}
	if s.function != nil {
		in.Source, in.Values = asMessages(in.Type, in.Source), "returned by "+s.function.String()
	} else if s.file == "" && !s.isGathered() {
		in.Source, in.Records, in.IsMadeUp = in.Fakes, o.Count, true
		in.Values = "made up by serbench; give real ones with -data"
	}
	return nil
}

// asMessages returns a source of records, which tells the worker if they are messages.
func asMessages(t *schema.Type, source string) string {
	if t.Message == nil {
		return source
	}
	return fmt.Sprintf("%s[%s](%s)", schema.Qualify(serbench.WorkerPath("records/protorecords"), "Source"), t.Go, source)
}

// readType sets the input's codecs, its type if one is named, and its source if a function
// gives the values.
func (s Spec) readType(ctx context.Context, scratch *gotool.Scratch, in *Input, o Options, typ, function *gotype.Ref) (*gotype.Loader, error) {
	var refs []gotype.Ref
	for _, ref := range []*gotype.Ref{typ, function} {
		if ref != nil {
			refs = append(refs, *ref)
		}
	}
	l, err := gotype.Load(ctx, scratch, s.proto == nil, append(refs, s.codecRefs()...)...)
	if err != nil {
		return nil, err
	}
	l.Conventions, l.AsStruct = o.Libraries.Conventions, o.AsStruct
	if typ != nil {
		if in.Type, err = l.Type(*typ); err != nil {
			return nil, err
		}
		if t := in.Type; t.Message == nil && t.Is != "" {
			return nil, fmt.Errorf("%s is %s; name a type that holds data", typ, t.Is)
		} else if t.Message == nil && t.Kind == schema.Struct && len(t.Fields) == 0 && len(s.Codecs) == 0 {
			return nil, fmt.Errorf("%s has no exported fields, so there is nothing to serialize", typ)
		}
	}
	if function != nil {
		if in.Source, err = l.Function(*function, *typ); err != nil {
			return nil, err
		}
	}
	if s.workload != nil {
		typ = nil // no codec of the user's can name it
	}
	if err := s.readCodecs(l, in, typ); err != nil {
		return nil, err
	}
	return l, l.Expose()
}

func fakeSource(t *schema.Type, constants map[string][]string) string {
	var source strings.Builder
	fmt.Fprintf(&source, "%s[%s](map[string][]string{\n", schema.Qualify(serbench.WorkerPath("records/fake"), "Source"), t.Go)
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		fmt.Fprintf(&source, "%q: %s,\n", name, strings.TrimPrefix(fmt.Sprintf("%#v", constants[name]), "[]string"))
	}
	return source.String() + "})"
}

// notCompared lists the fields that aren't data, if there are any.
func notCompared(root *schema.Type) []string {
	var fields []string
	schema.Walk(root, []string{"json"}, func(path string, t *schema.Type) bool {
		prefix := strings.TrimPrefix(path+".", "(record).")
		for _, name := range t.Unexported {
			if len(t.Fields) == 0 {
				break // with nothing else to it, the value is compared whole
			}
			fields = append(fields, prefix+name+" (unexported)")
		}
		for _, f := range t.Ignored {
			fields = append(fields, prefix+f.Name+` (json:"-")`)
		}
		return true
	})
	if len(fields) == 0 {
		return nil
	}
	return []string{"Not compared in the round trips, since they are hidden from JSON: " + printable.List(fields, 20) + "."}
}
