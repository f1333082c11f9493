package differ

import (
	"bytes"
	"reflect"
	"slices"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
)

// typeInfo is what a Comparer has worked out about a struct type.
type typeInfo struct {
	message bool
	time    bool
	opaque  bool
	sealed  bool // it has hidden state, and neither fields nor methods to show it
	fields  []values.Field
	forms   []values.Form // set if the type has hidden state that its methods may show
}

func (c *Comparer) info(t reflect.Type) *typeInfo {
	if info := c.types[t]; info != nil {
		return info
	}
	info := &typeInfo{message: true, fields: c.Model.Fields(t)}
	if !c.Model.IsMessage(t) {
		info = c.structInfo(t)
	}
	if c.types == nil {
		c.types = map[reflect.Type]*typeInfo{}
	}
	c.types[t] = info
	return info
}

func (c *Comparer) structInfo(t reflect.Type) *typeInfo {
	info := &typeInfo{time: values.IsTime(t), opaque: values.IsOpaque(t)}
	data := values.DataFields(t)
	for _, f := range c.Model.Fields(t) {
		isCompared := f.IsData || f.IsExported() && (c.WithHidden || c.Only != nil)
		if isCompared && !fieldnames.Hides(f.Tag, c.Tag) && (c.Only == nil || c.Only(f.StructField)) {
			info.fields = append(info.fields, f)
		}
	}
	omitsData := slices.ContainsFunc(data, func(f values.Field) bool { return fieldnames.Hides(f.Tag, c.Tag) })
	if len(data) < t.NumField() && (info.opaque || !omitsData) {
		info.forms = values.Forms(t)
	}
	info.sealed = len(data) == 0 && len(info.forms) == 0 && values.HiddenFields(t) > 0
	return info
}

func (c *Comparer) structures(was, got reflect.Value) {
	info := c.info(was.Type())
	if info.message {
		c.messages(info.fields, values.Addressable(was), values.Addressable(got))
		return
	}
	if info.time && was.CanInterface() {
		c.times(was, got)
		return
	}
	if (info.opaque || info.sealed) && was.CanInterface() && reflect.DeepEqual(was.Interface(), got.Interface()) {
		return // whatever order a set's method lists it in
	}
	before := c.reports
	switch {
	case info.sealed && was.CanInterface():
		c.differs(was, got)
	case !info.opaque:
		c.fields(info.fields, was, got)
	default:
		// Its methods may tidy its exported fields, but they can't vouch for one that is gone.
		c.fields(slices.DeleteFunc(slices.Clone(info.fields), func(f values.Field) bool { return !f.Get(got).IsZero() }), was, got)
	}
	if c.reports == before && was.CanInterface() {
		c.ownForms(info.forms, was, got)
	}
}

// messages leaves it to protobuf whether two differ, and then finds out where.
func (c *Comparer) messages(fields []values.Field, was, got reflect.Value) {
	if c.Model.Messages.Equal(was, got) {
		return
	}
	before := c.reports
	if c.fields(fields, was, got); c.reports == before {
		c.report(otherValue, was, got)
	}
}

func (c *Comparer) fields(fields []values.Field, was, got reflect.Value) {
	// A recursive type is folded onto its first appearance. Otherwise a tree
	// would have as many paths as nodes.
	path := c.path
	if i := slices.IndexFunc(c.structs, func(s openStruct) bool { return s.typ == was.Type() }); i >= 0 {
		structs := c.structs
		c.path, c.structs = slices.Clip(path[:structs[i].depth]), slices.Clip(structs[:i+1])
		defer func() { c.path, c.structs = path, structs }()
	} else {
		c.structs = append(c.structs, openStruct{was.Type(), len(path)})
		defer func() { c.structs = c.structs[:len(c.structs)-1] }()
	}
	for i := range fields {
		f := &fields[i]
		c.below(f.Step, valueOf(f, was), valueOf(f, got))
	}
}

// valueOf returns a struct's field, or no value if it is a message that lacks the field.
func valueOf(f *values.Field, v reflect.Value) reflect.Value {
	if f.IsUnset(v) {
		return reflect.Value{}
	}
	if f.Accessor != nil {
		return reflect.Indirect(f.Get(v))
	}
	return f.Get(v)
}

// ownForms compares two values by what their marshaling methods return. The
// first form decides whether they are the same value; a difference that only a
// later one shows, such as a decimal's trailing zeros, is one of representation.
func (c *Comparer) ownForms(forms []values.Form, was, got reflect.Value) {
	for i, form := range forms {
		w, wasErr := form(was)
		g, gotErr := form(got)
		switch {
		case bytes.Equal(w, g) && (wasErr == nil) == (gotErr == nil):
			continue
		case i == 0:
			c.differs(was, got)
		default:
			c.report(representation, was, got)
		}
		return
	}
}
