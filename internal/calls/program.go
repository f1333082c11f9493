package calls

import (
	"go/types"
	"iter"
	"slices"
	"strings"

	"serbench/internal/input/gotype"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
	"golang.org/x/tools/go/types/typeutil"
)

// A program is the SSA form of some packages, with the indexes that following a value backwards needs.
type program struct {
	*ssa.Program
	loaded []*packages.Package
	// functions holds those with a body. A generic function is there as its instances, if it has any.
	functions []*ssa.Function

	static   map[*ssa.Function][]ssa.CallInstruction
	invokes  map[string][]ssa.CallInstruction // by the name of the interface's method
	dynamic  []ssa.CallInstruction
	closures map[*ssa.Function][]*ssa.MakeClosure
	// stores holds the interfaces and functions that are assigned to each variable or field.
	stores  map[location][]*ssa.Store
	withAny typeutil.Map // see [program.anyFields]
}

// A location is a variable, or a field of any value of a struct type.
type location struct {
	variable  ssa.Value
	field     *types.Var
	isElement bool // of the array that is the variable
}

func newProgram(loaded []*packages.Package) *program {
	built, _ := ssautil.Packages(loaded, ssa.InstantiateGenerics)
	built.Build()
	p := &program{
		Program: built, loaded: loaded, static: map[*ssa.Function][]ssa.CallInstruction{}, invokes: map[string][]ssa.CallInstruction{},
		closures: map[*ssa.Function][]*ssa.MakeClosure{}, stores: map[location][]*ssa.Store{},
	}
	all, instantiated := p.allFunctions(), map[*ssa.Function]bool{}
	for fn := range all {
		instantiated[fn.Origin()] = instantiated[fn.Origin()] || !slices.ContainsFunc(fn.TypeArgs(), isParameterized)
	}
	for fn := range all {
		outer := fn
		for outer.Parent() != nil {
			outer = outer.Parent()
		}
		if fn.Blocks != nil && !instantiated[outer] && !slices.ContainsFunc(outer.TypeArgs(), isParameterized) {
			p.functions = append(p.functions, fn)
		}
	}
	slices.SortFunc(p.functions, func(a, b *ssa.Function) int { return strings.Compare(a.String(), b.String()) })
	for _, fn := range p.functions {
		for instruction := range instructions(fn) {
			p.index(instruction)
		}
	}
	return p
}

// allFunctions is [ssautil.AllFunctions], with the methods that nothing in the module calls too.
func (p *program) allFunctions() map[*ssa.Function]bool {
	all := ssautil.AllFunctions(p.Program)
	var add func(fn *ssa.Function)
	add = func(fn *ssa.Function) {
		if fn == nil || all[fn] {
			return
		}
		all[fn] = true
		for instruction := range instructions(fn) {
			for _, operand := range instruction.Operands(nil) {
				inner, _ := (*operand).(*ssa.Function)
				add(inner)
			}
		}
	}
	for _, pkg := range p.loaded {
		for _, object := range pkg.TypesInfo.Defs {
			if declared, ok := object.(*types.Func); ok {
				add(p.FuncValue(declared))
			}
		}
	}
	return all
}

func instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			for _, instruction := range block.Instrs {
				if !yield(instruction) {
					return
				}
			}
		}
	}
}

func (p *program) index(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case ssa.CallInstruction:
		switch c := i.Common(); {
		case c.IsInvoke():
			p.invokes[c.Method.Name()] = append(p.invokes[c.Method.Name()], i)
		case c.StaticCallee() != nil:
			p.static[c.StaticCallee()] = append(p.static[c.StaticCallee()], i)
		default:
			p.dynamic = append(p.dynamic, i)
		}
	case *ssa.MakeClosure:
		fn := i.Fn.(*ssa.Function)
		p.closures[fn] = append(p.closures[fn], i)
	case *ssa.Store:
		if _, isFunc := i.Val.Type().Underlying().(*types.Signature); isFunc || types.IsInterface(i.Val.Type()) {
			at := p.locationOf(i.Addr)
			p.stores[at] = append(p.stores[at], i)
		}
	}
}

// locationOf returns what an address points to.
func (p *program) locationOf(address ssa.Value) location {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		return fieldOf(a.X.Type().Underlying().(*types.Pointer).Elem(), a.Field)
	case *ssa.IndexAddr:
		if slice, ok := a.X.(*ssa.Slice); ok {
			return location{variable: slice.X, isElement: true}
		} else if array, ok := a.X.(*ssa.Alloc); ok {
			return location{variable: array, isElement: true}
		}
	case *ssa.FreeVar: // a closure shares the variable with the function around it
		for _, made := range p.closures[a.Parent()] {
			return p.locationOf(made.Bindings[slices.Index(a.Parent().FreeVars, a)])
		}
	}
	return location{variable: address}
}

func fieldOf(t types.Type, index int) location {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return location{field: s.Field(index)}
	}
	return location{}
}

// anyFields returns the exported fields of type any that a value of a type can reach.
func (p *program) anyFields(root types.Type) (fields []*types.Var) {
	if known, ok := p.withAny.At(root).([]*types.Var); ok {
		return known
	}
	var seen typeutil.Map
	var visit func(t types.Type)
	visit = func(t types.Type) {
		if seen.Set(t, true) != nil {
			return
		}
		switch t := t.Underlying().(type) {
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		case *types.Struct:
			for i := range t.NumFields() {
				f := t.Field(i)
				if held, ok := f.Type().Underlying().(*types.Interface); ok && held.Empty() && gotype.IsData(t, i) {
					fields = append(fields, f)
				} else if gotype.IsData(t, i) {
					visit(f.Type())
				}
			}
		}
	}
	visit(root)
	p.withAny.Set(root, fields)
	return fields
}

// An argument is the value that one call gives to a parameter.
type argument struct {
	call  ssa.CallInstruction
	value ssa.Value
}

// arguments returns what a parameter may be given.
func (p *program) arguments(param *ssa.Parameter) (all []argument) {
	fn := param.Parent()
	index := slices.Index(fn.Params, param)
	for _, call := range p.static[fn] {
		all = append(all, argument{call, call.Common().Args[index]})
	}
	receiver := fn.Signature.Recv()
	if receiver != nil && index > 0 {
		for _, call := range p.invokes[fn.Name()] {
			if wanted, ok := call.Common().Value.Type().Underlying().(*types.Interface); ok && implements(receiver.Type(), wanted) {
				all = append(all, argument{call, call.Common().Args[index-1]})
			}
		}
	}
	// Only its signature ties a function value to its calls, so that is the last resort.
	if all == nil && receiver == nil {
		for _, call := range p.dynamic {
			if types.Identical(call.Common().Signature(), fn.Signature) {
				all = append(all, argument{call, call.Common().Args[index]})
			}
		}
	}
	return all
}

func implements(t types.Type, wanted *types.Interface) bool {
	return types.Implements(t, wanted) || types.Implements(types.NewPointer(t), wanted)
}

// Implementers returns the types of some packages that have the methods of an interface.
func Implementers(loaded []*packages.Package, wanted *types.Interface) (all []*types.Named) {
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			declared, isType := p.Types.Scope().Lookup(name).(*types.TypeName)
			if !isType {
				continue
			}
			if t, ok := declared.Type().(*types.Named); ok && t.TypeParams().Len() == 0 && !types.IsInterface(t) && implements(t, wanted) {
				all = append(all, t)
			}
		}
	}
	return all
}

// isParameterized reports whether a type mentions a type parameter.
func isParameterized(t types.Type) bool {
	for part := range Parts(t) {
		if _, ok := part.(*types.TypeParam); ok {
			return true
		}
	}
	return false
}

// Parts yields a type and those that spelling it out would mention. It does not look inside a named type.
func Parts(t types.Type) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		for queue := []types.Type{t}; len(queue) > 0 && yield(types.Unalias(queue[0])); queue = queue[1:] {
			switch t := types.Unalias(queue[0]).(type) {
			case *types.Named:
				queue = slices.AppendSeq(queue, t.TypeArgs().Types())
			case *types.Map:
				queue = append(queue, t.Key(), t.Elem())
			case interface{ Elem() types.Type }:
				queue = append(queue, t.Elem())
			case *types.Struct:
				for f := range t.Fields() {
					queue = append(queue, f.Type())
				}
			}
		}
	}
}
