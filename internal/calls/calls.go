// Package calls finds where a module calls a serializer, and with which types.
//
// A call's argument is an interface, and is often only passed on by a wrapper, so its type is not in the
// syntax. The package builds the module's SSA form, and follows each argument back to the places where a
// concrete value became an interface. That is flow-insensitive, and may find a type too many. It never drops
// one silently: whatever cannot be followed is returned with the reason.
package calls

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"serbench/internal/catalog"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Call is a place in the source at which a value is given to a library, or to a wrapper around one.
type Call struct {
	Position token.Position
	Package  *types.Package
	Function string       // the declaration that it is in, as in Client.Post
	Codecs   []unit.Codec // that it leads to
	Uses     []Use
	// Features are set if it calls the library itself, even with types that are not known.
	Features Features
	// Unresolved says why some type that it may carry is not known.
	Unresolved string
	// IsWrapped is set if its values come from other calls, which have the Uses.
	IsWrapped bool
}

// A Use is one type that a call carries.
type Use struct {
	Type     types.Type // less its pointers
	Codec    unit.Codec
	Keys     []string // the constant ones, if it is a map literal
	Features Features
	// Library is where the library itself is called, and InDependency is set if that is left to a dependency.
	Library      token.Position
	InDependency bool
}

// Features are those that a call uses. The first is its direction.
type Features []protocol.Feature

// IsStream reports whether the call goes through an Encoder or a Decoder, or indents as only an Encoder can.
func (all Features) IsStream() bool {
	return slices.Contains(all, protocol.Encoder) || slices.Contains(all, protocol.Decoder)
}

// Option returns one that its stream may have, other than an indent, or "".
func (all Features) Option() protocol.Feature {
	for _, f := range all {
		if f != protocol.Indenting && slices.Contains(protocol.StreamOptions(), f) {
			return f
		}
	}
	return ""
}

// Found is all that some packages do with serializers.
type Found struct {
	Calls []*Call // in the order of their positions
	// ErrorTests holds a place that names each of the libraries' errors, such as json.SyntaxError.
	ErrorTests map[string]token.Position
	// Delegating holds the types that have a marshaling method which calls a library.
	Delegating map[*types.TypeName]bool
}

// Find returns the calls in packages that have been loaded with their syntax, and have no errors.
func Find(loaded []*packages.Package, entries []catalog.Entry) Found {
	f := &finder{
		program: newProgram(loaded), entries: entries, calls: map[token.Pos]*Call{}, configs: map[string][]string{},
		Found: Found{ErrorTests: map[string]token.Position{}, Delegating: map[*types.TypeName]bool{}},
	}
	for _, p := range loaded {
		f.noteNames(p)
	}
	for _, fn := range f.functions {
		for instruction := range instructions(fn) {
			if call, ok := instruction.(ssa.CallInstruction); ok {
				f.visit(call)
			}
			f.noteFunctionValues(instruction)
		}
	}
	f.Calls = slices.SortedFunc(maps.Values(f.calls), func(a, b *Call) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Offset, b.Position.Offset))
	})
	return f.Found
}

type finder struct {
	Found
	*program
	entries []catalog.Entry
	calls   map[token.Pos]*Call
	// configs holds, by library, the names of the configurations and options that the module mentions.
	configs map[string][]string
	streams map[*ssa.Package][]streamCall // see [finder.streamCalls]
}

// at returns the Call for an instruction. The instances of a generic function share one.
func (f *finder) at(instruction ssa.Instruction) *Call {
	pos := instruction.Pos()
	if f.calls[pos] == nil {
		fn := declaration(instruction.Parent())
		f.calls[pos] = &Call{Position: f.Fset.Position(pos), Package: fn.Pkg.Pkg, Function: nameOf(fn)}
	}
	return f.calls[pos]
}

// visit records what a call carries, if it is one of a library.
func (f *finder) visit(call ssa.CallInstruction) {
	entry, isEntry := f.entryPoint(call)
	if !isEntry || !call.Pos().IsValid() || entry.value != nil && isNil(entry.value) {
		return
	}
	direct := f.at(call)
	direct.Codecs, direct.Features = append(direct.Codecs, entry.codec), entry.features
	if entry.refusal != "" {
		direct.Unresolved = entry.refusal
		return
	}
	f.noteDelegating(call.Parent(), map[*ssa.Function]bool{})
	use := Use{Codec: entry.codec, Features: entry.features, Library: direct.Position, InDependency: entry.inDependency}
	origins := []origin{{site: call, typ: types.Universe.Lookup("any").Type()}} // for a call that only reads tokens
	if entry.value != nil {
		origins = f.origins(entry.value, call)
	}
	for _, o := range origins {
		c := f.at(o.site)
		c.Codecs = append(c.Codecs, entry.codec)
		if direct.IsWrapped = direct.IsWrapped || c != direct; o.typ == nil {
			c.Unresolved = cmp.Or(c.Unresolved, o.unknown)
			continue
		}
		use.Type, use.Keys, use.Features = indirect(o.typ), o.keys, entry.features
		if use.Features[0] == protocol.Decoding && !isFresh(o.value, o.site, call) {
			use.Features = append(slices.Clip(use.Features), protocol.FilledTarget)
		}
		isKnown := func(u Use) bool {
			return u.Library == use.Library && types.Identical(u.Type, use.Type) && slices.Equal(u.Keys, use.Keys) && slices.Equal(u.Features, use.Features)
		}
		if !slices.ContainsFunc(c.Uses, isKnown) {
			c.Uses = append(c.Uses, use)
		}
	}
}

// noteDelegating records the types whose marshaling methods lead to a function.
func (f *finder) noteDelegating(fn *ssa.Function, seen map[*ssa.Function]bool) {
	if seen[fn] {
		return
	}
	seen[fn] = true
	if receiver := fn.Signature.Recv(); receiver != nil && marshalingMethod.MatchString(fn.Name()) {
		if named, ok := indirect(receiver.Type()).(*types.Named); ok {
			f.Delegating[named.Obj()] = true
		}
		return
	}
	if fn.Parent() != nil {
		f.noteDelegating(fn.Parent(), seen)
	}
	for _, call := range f.static[fn] {
		f.noteDelegating(call.Parent(), seen)
	}
}

var marshalingMethod = regexp.MustCompile(`^(Unm|M)arshal(JSON|Text|Binary|CBOR|Msgpack|BSON)`)

func indirect(t types.Type) types.Type {
	for {
		p, isPointer := types.Unalias(t).(*types.Pointer)
		if !isPointer {
			return types.Unalias(t)
		}
		t = p.Elem()
	}
}

// declaration returns the function of the source that a closure or an instance is from.
func declaration(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return cmp.Or(fn.Origin(), fn)
}

func nameOf(fn *ssa.Function) string {
	if receiver := fn.Signature.Recv(); receiver != nil {
		if named, ok := indirect(receiver.Type()).(*types.Named); ok {
			return named.Obj().Name() + "." + fn.Name()
		}
	}
	return fn.Name()
}
