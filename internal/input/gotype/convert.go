package gotype

import (
	"go/constant"
	"go/types"
	"reflect"

	"serbench/internal/schema"
	"serbench/support/values"
	"serbench/support/values/fieldnames"
)

// convert returns the model of t.
func (l *Loader) convert(t types.Type) *schema.Type {
	t = types.Unalias(t)
	id := reflected(t)
	if model, ok := l.types[id]; ok {
		return model
	}
	model := new(schema.Type)
	l.types[id] = model
	model.Go, model.Sealed = l.spell(t)
	model.Methods, model.LibraryMethods = methodsOf(t, l.Conventions)

	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		obj := named.Obj()
		if model.Go == schema.Basic(schema.Time, 0).Go {
			model.Kind = schema.Time
			return model
		}
		model.Declared = declared(named)
		if own := schema.Qualify(obj.Pkg().Path(), obj.Name()); model.Go != own && !model.Sealed {
			model.Reflected = own + reflectedArgs(named)
		}
		l.noteConstants(named)
		l.noteMethods(named)
		l.owners = append(l.owners, obj.Pkg())
		defer func() { l.owners = l.owners[:len(l.owners)-1] }()
	}
	l.shape(model, t)
	return model
}

// shape fills in what model is made of.
func (l *Loader) shape(model *schema.Type, t types.Type) {
	unsupported := func(is schema.Other) { model.Kind, model.Is = schema.Unsupported, is }
	switch u := t.Underlying().(type) {
	case *types.Basic:
		basic(model, u)
	case *types.Pointer:
		model.Kind = schema.Optional
		model.Elem = l.convert(u.Elem())
	case *types.Slice:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			model.Kind = schema.Bytes
			break
		}
		model.Kind = schema.List
		model.Elem = l.convert(u.Elem())
	case *types.Array:
		model.Kind, model.Len = schema.Array, int(u.Len())
		model.Elem = l.convert(u.Elem())
	case *types.Map:
		model.Kind = schema.Map
		model.Key, model.Elem = l.convert(u.Key()), l.convert(u.Elem())
	case *types.Struct:
		l.structure(model, t, u)
	case *types.Interface:
		if model.Kind = schema.Any; !u.Empty() {
			model.Kind, model.Is = schema.Opaque, schema.Interface
		}
	case *types.Chan:
		unsupported(schema.Chan)
	default:
		unsupported(schema.Func)
	}
}

func basic(model *schema.Type, t *types.Basic) {
	info := t.Info()
	switch {
	case t.Kind() == types.Uintptr || t.Kind() == types.UnsafePointer:
		model.Kind, model.Is = schema.Unsupported, schema.RawPointer
	case info&types.IsComplex != 0:
		model.Kind, model.Is = schema.Unsupported, schema.Complex
	case info&types.IsBoolean != 0:
		model.Kind = schema.Bool
	case info&types.IsString != 0:
		model.Kind = schema.String
	case info&types.IsFloat != 0:
		model.Kind = schema.Float
	case info&types.IsUnsigned != 0:
		model.Kind = schema.Uint
	default:
		model.Kind = schema.Int
	}
	if model.Kind != schema.Bool && model.IsNumeric() && t.Kind() != types.Int && t.Kind() != types.Uint {
		model.Bits = 8 * int(types.SizesFor("gc", "amd64").Sizeof(t))
	}
}

func (l *Loader) structure(model *schema.Type, t types.Type, s *types.Struct) {
	if s.NumFields() > 0 && s.Field(0).Pkg().Path() == "time" && s.Field(0).Name() == "wall" {
		model.Kind = schema.Time // defined from time.Time
		return
	}
	if l.inMessage && s.NumFields() > 0 && values.IsClosingTag(reflect.StructTag(s.Tag(0))) {
		model.Kind, model.Is = schema.Unsupported, schema.ClosedMessage
		return
	}
	data, hidden := 0, 0
	for i := range s.NumFields() {
		named, _ := types.Unalias(s.Field(i).Type()).(*types.Named)
		isLock := named != nil && named.Obj().Pkg() != nil && values.IsLock(named.Obj().Pkg().Path())
		if IsData(s, i) {
			data++
		} else if s.Field(i).Name() != "_" && !isLock {
			hidden++
		}
	}
	if model.Methods.Has(schema.StandardMethods) && values.MostlyHidden(reflected(t), data, hidden) {
		model.Kind = schema.Opaque
		return
	}
	model.Kind = schema.Struct
	l.fields(model, t, s)
}

// IsData is [fieldnames.IsData] for a field in source.
func IsData(s *types.Struct, i int) bool {
	f := s.Field(i)
	t := f.Type()
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	_, isStruct := t.Underlying().(*types.Struct)
	return fieldnames.IsData(reflect.StructTag(s.Tag(i)), f.Exported(), f.Embedded() && isStruct)
}

// fields adds the fields of s, which is outer's own struct or one embedded in it.
func (l *Loader) fields(model *schema.Type, outer types.Type, s *types.Struct) {
	for i := range s.NumFields() {
		f := s.Field(i)
		field := schema.Field{Name: f.Name(), Tag: reflect.StructTag(s.Tag(i)), Embedded: f.Embedded()}
		embedded, byValue := f.Type().Underlying().(*types.Struct)
		selected, _, _ := types.LookupFieldOrMethod(outer, true, f.Pkg(), f.Name())
		switch {
		case f.Name() == "_":
		case !f.Exported() && IsData(s, i) && byValue:
			l.fields(model, outer, embedded)
		case !f.Exported() && IsData(s, i):
			field.Type = &schema.Type{Kind: schema.Unsupported, Is: schema.EmbeddedPointer, Go: "*" + f.Name()}
			model.Fields = append(model.Fields, field)
		case !f.Exported():
			model.Unexported = append(model.Unexported, f.Name())
		case l.inMessage && field.Tag.Get("protobuf_oneof") != "":
			field.Type = l.oneof(f.Type())
			model.Fields = append(model.Fields, field)
		case selected != f:
			if IsData(s, i) {
				model.Shadowed = append(model.Shadowed, f.Name())
			}
		case IsData(s, i):
			field.Type = l.convert(f.Type())
			model.Fields = append(model.Fields, field)
		default:
			field.Type = l.convert(f.Type())
			model.Ignored = append(model.Ignored, field)
		}
	}
}

// methodsOf returns the standard conventions that t follows, and those among libraries.
func methodsOf(t types.Type, libraries []schema.Convention) (standard schema.Methods, others []schema.Convention) {
	set := types.NewMethodSet(types.NewPointer(t))
	returns := func(name, want string) bool {
		m := set.Lookup(nil, name)
		if m == nil {
			return false
		}
		var got string
		for v := range m.Type().(*types.Signature).Results().Variables() {
			got += reflected(v.Type()) + ";"
		}
		return got == want
	}
	for _, c := range schema.Conventions() {
		if returns(c.Marshal, "[]uint8;error;") && returns(c.Unmarshal, "error;") {
			standard |= c.Methods
		}
	}
	for _, c := range libraries {
		if set.Lookup(nil, c.Marshal) != nil && set.Lookup(nil, c.Unmarshal) != nil {
			others = append(others, c)
		}
	}
	return standard, others
}

// declared returns a type's name, followed by those of its arguments.
func declared(t *types.Named) string {
	name := t.Obj().Name()
	for arg := range t.TypeArgs().Types() {
		for _, word := range schema.Words(types.TypeString(arg, func(*types.Package) string { return "" })) {
			name += schema.Camel(word)
		}
	}
	return name
}

// noteConstants records the values of an enumeration, for fakes to choose from and for stored bytes to cover.
func (l *Loader) noteConstants(t *types.Named) {
	if texts := ConstantsOf(t); texts != nil && l.dirs[t.Obj().Pkg().Path()] != "" {
		l.Constants[t.Obj().Pkg().Path()+"."+t.Obj().Name()] = texts
	}
}

// ConstantsOf returns the values of an enumeration as text, by their names, or nil for any other type.
func ConstantsOf(t *types.Named) map[string]string {
	pkg := t.Obj().Pkg()
	if _, ok := t.Underlying().(*types.Basic); !ok {
		return nil
	}
	texts := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		c, ok := pkg.Scope().Lookup(name).(*types.Const)
		switch {
		case !ok || !types.Identical(c.Type(), t):
		case t.Obj().Exported() && !c.Exported(): // such as the count that ends an iota
		case c.Val().Kind() == constant.String:
			texts[name] = constant.StringVal(c.Val())
		case c.Val().Kind() == constant.Int:
			texts[name] = c.Val().ExactString()
		}
	}
	// A lone constant is a default or a sentinel, not the range of the type.
	if len(texts) < 2 {
		return nil
	}
	return texts
}
