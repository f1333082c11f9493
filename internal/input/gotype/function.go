package gotype

import (
	"fmt"
	"go/types"
	"strings"

	"serbench"
	"serbench/internal/schema"
)

// Function returns a Go expression for a records.Source that calls a function of
// the user's, which must return values of the type that of names.
func (l *Loader) Function(ref, of Ref) (string, error) {
	fn, err := lookup[*types.Func](l, ref, "function")
	if err != nil {
		return "", err
	}
	want, err := l.goType(of)
	if err != nil {
		return "", err
	}
	sig := fn.Signature()
	misfit := fmt.Errorf("%s is a %s; want func() []%s, which may also take (count int, seed uint64) and return an error",
		ref, types.TypeString(sig, (*types.Package).Name), of.Name)
	params, results := sig.Params(), sig.Results()
	if params.Len() > 3 || sig.TypeParams().Len() > 0 || results.Len() == 0 || results.Len() > 2 ||
		results.Len() == 2 && !isError(results.At(1).Type()) {
		return "", misfit
	}

	var args []string
	for i := range params.Len() {
		b, ok := types.Unalias(params.At(i).Type()).(*types.Basic)
		// Only a built-in workload has a use for the third, the folder given to -data.
		if !ok || b.Info()&[]types.BasicInfo{types.IsInteger, types.IsInteger, types.IsString}[i] == 0 || i == 2 && l.scratch.Editable(l.dirs[fn.Pkg().Path()]) {
			return "", misfit
		}
		args = append(args, b.Name()+"(in."+[]string{"Count", "Seed", "Path"}[i]+")")
	}
	collect, ok := collector(results.At(0).Type(), want)
	if !ok {
		return "", misfit
	}

	name := schema.Qualify(fn.Pkg().Path(), fn.Name())
	if !CanImport(l.scratch.Module, fn.Pkg().Path()) {
		return "", fmt.Errorf("%s is internal to a package that %s is outside of; move it beside the type", ref, of)
	}
	if !fn.Exported() {
		f, ok := l.file(fn.Pkg())
		if !ok {
			return "", fmt.Errorf("%s is private to a dependency", ref)
		}
		f.P("var SerbenchData = %s", fn.Name())
		name = schema.Qualify(fn.Pkg().Path(), "SerbenchData")
	}
	call := fmt.Sprintf("got := %s(%s)", name, strings.Join(args, ", "))
	if results.Len() == 2 {
		call = strings.Replace(call, "got", "got, err", 1) + "\nif err != nil {\nreturn nil, err\n}"
	}
	records := serbench.WorkerPath("records")
	return fmt.Sprintf("%s(%q, func(in %s) ([]%s, error) {\n%s\nreturn %s(got)\n})",
		schema.Qualify(records, "FromFunc"), ref.String(), schema.Qualify(serbench.WorkerPath("protocol"), "Input"),
		l.convert(want).Go, call, schema.Qualify(records, collect)), nil
}

// collector names the function of package records that turns a got into a []want.
func collector(got, want types.Type) (name string, ok bool) {
	list, isList := got.Underlying().(*types.Slice)
	switch {
	case isList && same(list.Elem(), want):
		return "Values", true
	case isList && same(list.Elem(), types.NewPointer(want)):
		return "Pointers", true
	case same(got, want):
		return "Value", true
	}
	return "Pointer", same(got, types.NewPointer(want))
}
