package calls

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// An origin is a type that an interface may hold, or else the reason why that is unknown.
type origin struct {
	// site is the outermost call that it passes through.
	site    ssa.CallInstruction
	typ     types.Type
	value   ssa.Value // of that type, if it is known
	keys    []string  // the constant ones, if it is a map literal
	unknown string
}

// A tracer follows one argument backwards.
type tracer struct {
	*program
	seen  map[argument]bool
	found []origin
}

// origins returns what the argument of a call may hold.
func (p *program) origins(v ssa.Value, call ssa.CallInstruction) []origin {
	t := &tracer{program: p, seen: map[argument]bool{}}
	t.trace(v, call)
	return t.found
}

func (t *tracer) trace(v ssa.Value, site ssa.CallInstruction) {
	if t.seen[argument{site, v}] {
		return
	}
	t.seen[argument{site, v}] = true
	if _, isParam := v.Type().(*types.TypeParam); isParam || !types.IsInterface(v.Type()) {
		t.concrete(v, site)
		return
	}
	switch v := v.(type) {
	case *ssa.Const: // nil
	case *ssa.MakeInterface:
		t.trace(v.X, site)
	case *ssa.ChangeInterface:
		t.trace(v.X, site)
	case *ssa.ChangeType:
		t.trace(v.X, site)
	case *ssa.TypeAssert:
		t.trace(v.X, site)
	case *ssa.Phi:
		for _, edge := range v.Edges {
			t.trace(edge, site)
		}
	case *ssa.Parameter:
		t.parameter(v, site)
	case *ssa.Call:
		t.result(v, v, 0, site)
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok {
			t.result(v, call, v.Index, site)
		} else if assertion, ok := v.Tuple.(*ssa.TypeAssert); ok {
			t.trace(assertion.X, site)
		} else {
			t.unknown(v.Type(), site, fromCollection)
		}
	case *ssa.Field:
		t.load(v.Type(), fieldOf(v.X.Type(), v.Field), site)
	case *ssa.UnOp:
		t.load(v.Type(), t.locationOf(v.X), site)
	default:
		t.unknown(v.Type(), site, fromCollection)
	}
}

const fromCollection = "its value is an interface from a map, slice or channel"

// concrete records a value whose type is known.
func (t *tracer) concrete(v ssa.Value, site ssa.CallInstruction) {
	pointer, isPointer := v.Type().Underlying().(*types.Pointer)
	switch {
	case isParameterized(v.Type()):
		t.found = append(t.found, origin{site: site, unknown: "it is in a generic function that these packages never instantiate"})
		return
	case isPointer && types.IsInterface(pointer.Elem()) && len(t.stores[t.locationOf(v)]) > 0: // libraries look inside the interface
		t.load(pointer.Elem(), t.locationOf(v), site)
		return
	}
	for _, outer := range t.instantiators(site, v, map[*ssa.Function]bool{}) {
		t.found = append(t.found, origin{site: outer, typ: v.Type(), value: v, keys: t.entries(v, site)})
	}
	t.contents(v, site)
}

// instantiators returns the calls that gave a generic function the type of v, or else site itself.
func (t *tracer) instantiators(site ssa.CallInstruction, v ssa.Value, seen map[*ssa.Function]bool) (all []ssa.CallInstruction) {
	fn := site.Parent()
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	isArgument := func(part types.Type) bool {
		return slices.ContainsFunc(fn.TypeArgs(), func(arg types.Type) bool { return types.Identical(indirect(arg), part) })
	}
	if !seen[fn] && slices.ContainsFunc(slices.Collect(Parts(v.Type())), isArgument) {
		seen[fn] = true
		for _, call := range t.static[fn] {
			if call.Pos().IsValid() {
				all = append(all, t.instantiators(call, v, seen)...)
			}
		}
	}
	if all == nil {
		return []ssa.CallInstruction{site}
	}
	return all
}

// entries follows the values of a literal such as map[string]any{"user": u}, and returns its constant keys.
func (t *tracer) entries(v ssa.Value, site ssa.CallInstruction) (keys []string) {
	made, isLiteral := v.(*ssa.MakeMap)
	if !isLiteral {
		return nil
	}
	for _, use := range *made.Referrers() {
		if update, isUpdate := use.(*ssa.MapUpdate); isUpdate && update.Map == v {
			if key, ok := update.Key.(*ssa.Const); ok && key.Value != nil && key.Value.Kind() == constant.String {
				keys = append(keys, constant.StringVal(key.Value))
			}
			t.inner(update.Value, site)
		}
	}
	return keys
}

// contents follows what the module puts into the fields of type any that a value has, as in Reply{Data: user},
// and into the elements of a []any.
func (t *tracer) contents(v ssa.Value, site ssa.CallInstruction) {
	if slice, ok := v.(*ssa.Slice); ok {
		for _, store := range t.stores[location{variable: slice.X, isElement: true}] {
			t.inner(store.Val, site)
		}
	}
	for _, field := range t.anyFields(v.Type()) {
		// Where the function fills the field itself, what others put there is for other calls.
		stores := t.stores[location{field: field}]
		if own := slices.DeleteFunc(slices.Clone(stores), func(s *ssa.Store) bool { return s.Parent() != v.Parent() }); len(own) > 0 {
			stores = own
		}
		for _, store := range stores {
			t.inner(store.Val, site)
		}
	}
}

// inner follows an interface inside a value. The checks try numbers and strings there anyway.
func (t *tracer) inner(v ssa.Value, site ssa.CallInstruction) {
	if made, ok := v.(*ssa.MakeInterface); ok {
		if _, isBasic := made.X.Type().(*types.Basic); isBasic {
			return
		}
	}
	if types.IsInterface(v.Type()) {
		t.trace(v, site)
	}
}

func (t *tracer) parameter(param *ssa.Parameter, site ssa.CallInstruction) {
	arguments := t.arguments(param)
	if len(arguments) == 0 && param.Parent().Pkg != nil { // the others are wrappers that the compiler makes
		t.unknown(param.Type(), site, "its value is a parameter of "+nameOf(declaration(param.Parent()))+", which these packages never call")
	}
	for _, a := range arguments {
		if a.call.Pos().IsValid() && declaration(a.call.Parent()).Pkg != nil {
			t.trace(a.value, a.call)
		} else {
			t.trace(a.value, site)
		}
	}
}

// result follows v, which is one of the results of a call.
func (t *tracer) result(v ssa.Value, call *ssa.Call, index int, site ssa.CallInstruction) {
	fn := call.Call.StaticCallee()
	switch {
	case fn != nil && fn.Pkg != nil && fn.Pkg.Pkg.Path() == "reflect":
		t.unknown(v.Type(), site, "its type is chosen with reflection")
	case fn == nil || fn.Blocks == nil:
		t.unknown(v.Type(), site, "its value is an interface that a function outside these packages, or a function value, returns")
	default:
		for instruction := range instructions(fn) {
			if r, ok := instruction.(*ssa.Return); ok {
				t.trace(r.Results[index], site)
			}
		}
	}
}

func (t *tracer) load(of types.Type, at location, site ssa.CallInstruction) {
	for _, store := range t.stores[at] {
		t.trace(store.Val, site)
	}
	if _, isLocal := at.variable.(*ssa.Alloc); isLocal && !at.isElement && len(t.stores[at]) == 0 { // only a decoder has filled it
		t.found = append(t.found, origin{site: site, typ: of})
	} else if len(t.stores[at]) == 0 {
		t.unknown(of, site, "its value is an interface from a field, variable or slice that cannot be traced")
	}
}

// unknown records an interface that cannot be followed. If it is one of the module's own, with methods, it
// stands for all the types that have them.
func (t *tracer) unknown(of types.Type, site ssa.CallInstruction, reason string) {
	named, isNamed := types.Unalias(of).(*types.Named)
	if wanted, ok := of.Underlying().(*types.Interface); ok && isNamed && wanted.NumMethods() > 0 &&
		slices.ContainsFunc(t.loaded, func(p *packages.Package) bool { return p.Types == named.Obj().Pkg() }) {
		if all := Implementers(t.loaded, wanted); len(all) > 0 {
			for _, implementer := range all {
				t.found = append(t.found, origin{site: site, typ: implementer})
			}
			return
		}
	}
	t.found = append(t.found, origin{site: site, unknown: reason})
}
