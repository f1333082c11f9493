package message

import (
	"bytes"
	"maps"
	"math"
	"reflect"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

func (runtime) Diff(was, got reflect.Value, differs func(steps string, was, got reflect.Value)) {
	if w, g := Of(was), Of(got); !proto.Equal(w.Interface(), g.Interface()) {
		d := differ{differs, map[protoreflect.FullName]string{}}
		d.messages("", w, g)
	}
}

type differ struct {
	differs func(steps string, was, got reflect.Value)
	// open holds the path to each type that encloses the current message. A recursive one is
	// folded onto it, or a tree would have as many paths as nodes.
	open map[protoreflect.FullName]string
}

func (d differ) report(steps string, was, got any) {
	d.differs(steps, reflect.ValueOf(was), reflect.ValueOf(got))
}

func (d differ) messages(steps string, was, got protoreflect.Message) {
	name := was.Descriptor().FullName()
	if first, ok := d.open[name]; ok {
		steps = first
	} else {
		d.open[name] = steps
		defer delete(d.open, name)
	}
	for f, w := range was.Range {
		if got.Has(f) {
			d.fields(steps, f, w, got.Get(f))
		} else {
			d.report(steps+step(f), plain(w), nil)
		}
	}
	for f, g := range got.Range {
		if !was.Has(f) {
			d.report(steps+step(f), nil, plain(g))
		}
	}
	if len(was.GetUnknown())+len(got.GetUnknown()) > 0 && !proto.Equal(onlyUnknown(was), onlyUnknown(got)) {
		d.report(steps+".(unknown fields)", []byte(was.GetUnknown()), []byte(got.GetUnknown()))
	}
}

func onlyUnknown(m protoreflect.Message) proto.Message {
	only := m.New()
	only.SetUnknown(m.GetUnknown())
	return only.Interface()
}

func (d differ) fields(steps string, f protoreflect.FieldDescriptor, was, got protoreflect.Value) {
	switch {
	case f.IsList() && was.List().Len() != got.List().Len(), f.IsMap() && was.Map().Len() != got.Map().Len():
		d.report(steps+step(f), plain(was), plain(got))
	case f.IsList():
		for i := range was.List().Len() {
			d.singles(steps+stepInto(f), was.List().Get(i), got.List().Get(i))
		}
	case f.IsMap():
		for key, w := range was.Map().Range {
			d.singles(steps+stepInto(f), w, got.Map().Get(key))
		}
	default:
		d.singles(steps+step(f), was, got)
	}
}

func (d differ) singles(steps string, was, got protoreflect.Value) {
	if w, ok := was.Interface().(protoreflect.Message); ok && got.IsValid() {
		d.messages(steps, w, got.Message())
	} else if !sameScalar(was.Interface(), got.Interface()) {
		d.report(steps, plain(was), plain(got))
	}
}

// sameScalar is protoreflect.Value.Equal, which the user's version of protobuf may lack.
func sameScalar(was, got any) bool {
	if data, isBytes := was.([]byte); isBytes {
		other, bothAre := got.([]byte)
		return bothAre && bytes.Equal(data, other)
	}
	isNaN := func(x any) bool { v := reflect.ValueOf(x); return v.CanFloat() && math.IsNaN(v.Float()) }
	return was == got || isNaN(was) && isNaN(got)
}

// plain returns a value in Go's own types, to be shown.
func plain(v protoreflect.Value) any {
	switch v := v.Interface().(type) {
	case protoreflect.Message:
		fields := map[string]any{}
		for f, value := range v.Range {
			fields[f.TextName()] = plain(value)
		}
		return fields
	case protoreflect.List:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Get(i))
		}
		return list
	case protoreflect.Map:
		return maps.Collect(func(yield func(key, elem any) bool) {
			v.Range(func(key protoreflect.MapKey, elem protoreflect.Value) bool {
				return yield(key.Interface(), plain(elem))
			})
		})
	default:
		return v
	}
}
