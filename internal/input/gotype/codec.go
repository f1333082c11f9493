package gotype

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"strings"

	"serbench/internal/schema"
)

// ParseCodecRef reads the name of a package, or of a value in one. The Ref of a package has no Name.
func ParseCodecRef(text string) Ref {
	ref, isRef := ParseRef(text)
	if info, err := os.Stat(text); err == nil && info.IsDir() || !isRef {
		return Ref{Package: text}
	}
	if token.IsExported(ref.Name) || ref.IsFolder() { // and not the end of gopkg.in/yaml.v3
		return ref
	}
	return Ref{Package: text}
}

// Codec returns the Marshal and Unmarshal of a package, or of a value in one. They must take
// any type, or else the one that record names, if that is set.
func (l *Loader) Codec(name string, ref Ref, record *Ref) (schema.Codec, error) {
	p := l.loaded[ref.Package]
	c := schema.Codec{Name: name, Source: strings.TrimSuffix(p.PkgPath+"."+ref.Name, ".")}
	if module := l.listed[p.PkgPath].Module; module != nil {
		c.Module = module.Path
	}
	if !CanImport(l.scratch.Module, p.PkgPath) {
		return c, fmt.Errorf("%s is internal to a package that the type or another codec is outside of", ref.Package)
	}
	h, err := l.holder(ref)
	if err != nil {
		return c, err
	}

	// What takes a type that it has never heard of takes any.
	unheardOf := types.NewNamed(types.NewTypeName(token.NoPos, types.NewPackage("serbench", "serbench"), "T", nil), types.NewStruct(nil, nil), nil)
	general, misfit := h.pair("", unheardOf)
	if misfit == "" {
		c.Spell = general.spell
		return c, nil
	}
	if record == nil {
		return c, misfitError(c.Source, misfit, "")
	}
	t, err := l.goType(*record)
	if err != nil {
		return c, err
	}
	one, misfit := h.pair("", t)
	if misfit != "" {
		return c, misfitError(c.Source, misfit, record.Name)
	}
	batch, noBatch := h.pair("Batch", types.NewSlice(t)) // as an export has them
	model := l.convert(t)
	c.Spell = func(t *schema.Type) (marshal, unmarshal string, ok bool) {
		if t.Go == model.Go {
			return one.spell(t)
		}
		if t.Go == schema.ListOf(model).Go && noBatch == "" {
			return batch.spell(t)
		}
		return "", "", false
	}
	return c, nil
}

func misfitError(source, misfit, record string) error {
	if record == "" {
		return fmt.Errorf("%s %s; for a sample or a workload it needs func Marshal(v any) ([]byte, error) and "+
			"func Unmarshal(data []byte, v any) error. If it is for one type, name that as the INPUT, with -data for the sample", source, misfit)
	}
	return fmt.Errorf("%s %s; it needs func Marshal(v V) ([]byte, error), where V is any, *%s or %[3]s, and "+
		"func Unmarshal(data []byte, v *%[3]s) error, where v may be any too, or func Unmarshal(data []byte) (%[3]s, error)", source, misfit, record)
}

// A holder is a package or a value that has functions.
type holder struct {
	find  func(name string) types.Object
	spell func(name string) string
}

func (l *Loader) holder(ref Ref) (holder, error) {
	pkg := l.loaded[ref.Package].Types
	if ref.Name == "" {
		return holder{pkg.Scope().Lookup, func(name string) string { return schema.Qualify(pkg.Path(), name) }}, nil
	}
	v, err := lookup[*types.Var](l, ref, "variable")
	if err != nil {
		return holder{}, err
	}
	value := schema.Qualify(pkg.Path(), v.Name())
	if !v.Exported() {
		f, ok := l.file(pkg)
		if !ok {
			return holder{}, fmt.Errorf("%s is private to a dependency", ref)
		}
		f.P("var SerbenchCodec_%s = &%[1]s", v.Name())
		value = "(*" + schema.Qualify(pkg.Path(), "SerbenchCodec_"+v.Name()) + ")"
	}
	find := func(name string) types.Object {
		found, _, _ := types.LookupFieldOrMethod(v.Type(), true, pkg, name)
		return found
	}
	return holder{find, func(name string) string { return value + "." + name }}, nil
}

// A pair is the bodies of two function literals, in which $T stands for the type.
type pair struct{ marshal, unmarshal string }

func (p pair) spell(t *schema.Type) (marshal, unmarshal string, ok bool) {
	of := strings.NewReplacer("$T", t.Go).Replace
	return of("func(v *$T) ([]byte, error) {\n" + p.marshal + "\n}"), of("func(data []byte, v *$T) error {\n" + p.unmarshal + "\n}"), true
}

// pair returns the calls for the type t, or words on why there are none.
func (h holder) pair(suffix string, t types.Type) (p pair, misfit string) {
	if p.marshal, misfit = h.call("Marshal"+suffix, t, marshalBody); misfit == "" {
		p.unmarshal, misfit = h.call("Unmarshal"+suffix, t, unmarshalBody)
	}
	return p, misfit
}

func (h holder) call(name string, t types.Type, body func(function string, s signature, t types.Type) string) (text, misfit string) {
	obj := h.find(name)
	if _, isType := obj.(*types.TypeName); obj == nil || isType {
		return "", "has no " + name
	}
	sig, isFunc := obj.Type().Underlying().(*types.Signature)
	switch {
	case !isFunc:
	case sig.TypeParams().Len() == 0:
		text = body(h.spell(name), signatureOf(sig), t)
	case sig.TypeParams().Len() == 1:
		for i, argument := range []types.Type{t, types.NewPointer(t)} {
			if instance, err := types.Instantiate(nil, sig, []types.Type{argument}, true); err == nil && text == "" {
				text = body(h.spell(name)+"["+strings.Repeat("*", i)+"$T]", signatureOf(instance.(*types.Signature)), t)
			}
		}
	}
	if text == "" {
		return "", fmt.Sprintf("has a %s that is a %s", name, types.TypeString(obj.Type(), (*types.Package).Name))
	}
	return text, ""
}

// A signature is a function's, less any options at the end.
type signature struct{ in, out []types.Type }

func signatureOf(sig *types.Signature) (s signature) {
	for v := range sig.Params().Variables() {
		s.in = append(s.in, v.Type())
	}
	if sig.Variadic() {
		s.in = s.in[:len(s.in)-1]
	}
	for v := range sig.Results().Variables() {
		s.out = append(s.out, v.Type())
	}
	return s
}

func same(a, b types.Type) bool { return reflected(a) == reflected(b) }
func isBytes(t types.Type) bool { return reflected(t.Underlying()) == "[]uint8" }
func isError(t types.Type) bool { return reflected(t) == "error" }

// takesPointer reports whether a parameter can be given a *T.
func takesPointer(param, t types.Type) bool {
	wanted, isInterface := param.Underlying().(*types.Interface)
	return same(param, types.NewPointer(t)) || isInterface && types.Implements(types.NewPointer(t), wanted)
}

func marshalBody(function string, s signature, t types.Type) string {
	var call string
	switch {
	case len(s.in) != 1 || len(s.out) == 0 || !isBytes(s.out[0]):
		return ""
	case takesPointer(s.in[0], t):
		call = function + "(v)"
	case same(s.in[0], t):
		call = function + "(*v)"
	default:
		return ""
	}
	switch {
	case len(s.out) == 1:
		return "return " + call + ", nil"
	case len(s.out) == 2 && isError(s.out[1]):
		return "return " + call
	}
	return ""
}

func unmarshalBody(function string, s signature, t types.Type) string {
	returnsValue := len(s.in) == 1 && len(s.out) == 2
	switch {
	case len(s.in) == 0 || len(s.out) == 0 || !isBytes(s.in[0]) || !isError(s.out[len(s.out)-1]):
	case len(s.in) == 2 && len(s.out) == 1 && takesPointer(s.in[1], t):
		return "return " + function + "(data, v)"
	case returnsValue && same(s.out[0], t):
		return "var err error\n*v, err = " + function + "(data)\nreturn err"
	case returnsValue && same(s.out[0], types.NewPointer(t)):
		return "got, err := " + function + "(data)\nif err == nil {\n*v = *got\n}\nreturn err"
	}
	return ""
}
