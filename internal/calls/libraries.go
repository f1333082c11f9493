package calls

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"serbench/internal/catalog"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// An entryPoint is a call that gives a value to a library.
type entryPoint struct {
	codec        unit.Codec
	value        ssa.Value
	features     []protocol.Feature
	inDependency bool
	// refusal says why serbench cannot repeat the call.
	refusal string
}

// Libraries name their functions alike, so none has to be listed.
var (
	encodes       = regexp.MustCompile(`^(Marshal|Encode)(Indent|String|ToString|Write|Encode|Context|NoEscape|WithOption|Append)?$`)
	decodes       = regexp.MustCompile(`^(Unmarshal|Decode)(String|FromString|Read|Decode|Context|NoEscape|WithOption)?$`)
	configuration = regexp.MustCompile(`^Config|(Enc|Dec)Options$|.Handle$`)
)

// callee returns the function or method that is called, and its arguments less any receiver. It sees through
// a variable that holds a single function, as in var Marshal = json.Marshal.
func (f *finder) callee(call ssa.CallInstruction) (*types.Func, []ssa.Value) {
	c := call.Common()
	if c.IsInvoke() {
		return c.Method, c.Args
	}
	fn := c.StaticCallee()
	if load, ok := c.Value.(*ssa.UnOp); ok {
		if stores := f.stores[f.locationOf(load.X)]; len(stores) == 1 {
			fn = functionIn(stores[0].Val)
		}
	}
	if fn == nil {
		return nil, nil
	}
	object, _ := fn.Object().(*types.Func)
	if fn.Signature.Recv() != nil {
		return object, c.Args[1:]
	}
	return object, c.Args
}

// functionIn returns the function or the bound method that a value is, or nil.
func functionIn(v ssa.Value) *ssa.Function {
	if closure, ok := v.(*ssa.MakeClosure); ok {
		v = closure.Fn
	}
	fn, _ := v.(*ssa.Function)
	return fn
}

func (f *finder) libraryOf(object types.Object) (e catalog.Entry, isExact, found bool) {
	if object.Pkg() == nil {
		return e, false, false
	}
	return catalog.Called(f.entries, object.Pkg().Path())
}

func (f *finder) entryPoint(call ssa.CallInstruction) (entryPoint, bool) {
	fn, args := f.callee(call)
	if fn == nil || fn.Pkg() == nil {
		return entryPoint{}, false
	}
	e := entryPoint{value: valueAmong(args)}
	for _, h := range catalog.Helpers() {
		if path, _, _ := module.SplitPathVersion(fn.Pkg().Path()); path == h.Package && slices.Contains(h.Methods, fn.Name()) && e.value != nil {
			e.codec, e.features, e.inDependency = catalog.DefaultBaseline(nil).Codec, h.Features, true
			return e, true
		}
	}
	library, isExact, isListed := f.libraryOf(fn)
	switch stream := streamOf(fn); {
	case !isListed:
		return e, false
	case fn.Name() == string(protocol.Tokens) && stream == protocol.Decoder:
		e.features = []protocol.Feature{protocol.Decoding}
	case e.value == nil:
		return e, false
	case encodes.MatchString(fn.Name()):
		e.features = []protocol.Feature{protocol.Encoding}
	case decodes.MatchString(fn.Name()):
		e.features = []protocol.Feature{protocol.Decoding}
	default:
		return e, false
	}
	if strings.HasSuffix(fn.Name(), "Indent") {
		e.features = append(e.features, protocol.Encoder, protocol.Indenting)
	}

	isConfigured := fn.Signature().Variadic() && !isNil(args[len(args)-1])
	if stream := streamOf(fn); stream != "" {
		options, others := f.options(call, fn)
		e.features, isConfigured = slices.Concat(e.features, []protocol.Feature{stream}, options), isConfigured || others
	}
	if names := f.configs[library.Codec.Library]; fn.Signature().Recv() != nil && len(names) > 0 {
		variant, isKnown := catalog.Configured(f.entries, library.Codec.Library, names)
		if isConfigured = isConfigured || !isKnown; isKnown {
			library = variant
		}
	}
	switch e.codec = library.Codec; {
	case !isExact:
		e.refusal = "it calls " + fn.Pkg().Path() + ", and serbench has only " + library.Module
	case library.APIPackage() == "":
		e.refusal = "it calls " + fn.Pkg().Path() + ", which needs a schema or generated code; name its type in serbench check TYPE"
	case isConfigured:
		e.refusal = "it calls " + fn.Pkg().Path() + " with options of your own; check its type with -baseline ours=./PACKAGE"
	}
	return e, true
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// valueAmong returns the argument that is encoded or decoded: the first interface that is no stream or context.
func valueAmong(args []ssa.Value) ssa.Value {
	for _, arg := range args {
		named, isNamed := types.Unalias(arg.Type()).(*types.Named)
		isOther := isNamed && named.Obj().Pkg() != nil && slices.Contains([]string{"io", "context"}, named.Obj().Pkg().Path())
		if types.IsInterface(arg.Type()) && !isOther {
			return arg
		}
	}
	return nil
}

// streamOf returns the Encoder or the Decoder, if a function is a method of one.
func streamOf(fn *types.Func) protocol.Feature {
	if receiver := fn.Signature().Recv(); receiver != nil {
		for _, stream := range []protocol.Feature{protocol.Encoder, protocol.Decoder} {
			if named, ok := indirect(receiver.Type()).(*types.Named); ok && strings.HasSuffix(named.Obj().Name(), string(stream)) {
				return stream
			}
		}
	}
	return ""
}

// options returns those that may be set on the stream of a call, and whether serbench lacks one. If the stream is
// not made in the same function, any in the package may be meant.
func (f *finder) options(call ssa.CallInstruction, method *types.Func) (known []protocol.Feature, others bool) {
	own := declaration(call.Parent())
	all := f.streamCalls(own.Pkg)
	isMadeHere := slices.ContainsFunc(all, func(use streamCall) bool {
		return use.in == own && use.fn.Pkg() == method.Pkg() && use.fn.Name() == "New"+string(streamOf(method))
	})
	for _, use := range all {
		switch name := protocol.Feature(use.fn.Name()); {
		case use.fn.Pkg() != method.Pkg(), streamOf(use.fn) != streamOf(method), isMadeHere && use.in != own:
		case name == protocol.SetEscapeHTML && isTrue(use.call.Common().Args): // as encoding/json does anyway
		case (name == protocol.More || name == protocol.Tokens) && isMadeHere && isOnlyAfter(use.call, call): // a test for trailing data
		case slices.Contains(protocol.StreamOptions(), name):
			known = append(known, name)
		case strings.HasPrefix(string(name), "Set") || strings.HasPrefix(string(name), "Use"):
			others = true
		}
	}
	return known, others
}

// isTrue reports whether the last argument is that constant.
func isTrue(args []ssa.Value) bool {
	if len(args) == 0 {
		return false
	}
	c, ok := args[len(args)-1].(*ssa.Const)
	return ok && c.Value != nil && c.Value.String() == "true"
}

// isOnlyAfter reports whether a call is in the same function as an earlier one, which cannot run again after it.
func isOnlyAfter(later, earlier ssa.CallInstruction) bool {
	next := slices.Clone(later.Block().Succs)
	for i := 0; i < len(next); i++ {
		for _, b := range next[i].Succs {
			if !slices.Contains(next, b) {
				next = append(next, b)
			}
		}
	}
	return later.Parent() == earlier.Parent() && later.Pos() > earlier.Pos() && !slices.Contains(next, earlier.Block())
}

// A streamCall makes an Encoder or a Decoder, or is a method of one.
type streamCall struct {
	fn   *types.Func
	in   *ssa.Function
	call ssa.CallInstruction
}

func (f *finder) streamCalls(pkg *ssa.Package) []streamCall {
	if f.streams == nil {
		f.streams = map[*ssa.Package][]streamCall{}
		for _, fn := range f.functions {
			for instruction := range instructions(fn) {
				call, isCall := instruction.(ssa.CallInstruction)
				if !isCall {
					continue
				}
				if callee, _ := f.callee(call); callee != nil && (streamOf(callee) != "" || strings.HasSuffix(callee.Name(), "coder")) {
					in := declaration(fn)
					f.streams[in.Pkg] = append(f.streams[in.Pkg], streamCall{callee, in, call})
				}
			}
		}
	}
	return f.streams[pkg]
}

// noteFunctionValues records a library's function that is passed around, so that its calls cannot be found.
func (f *finder) noteFunctionValues(instruction ssa.Instruction) {
	if store, ok := instruction.(*ssa.Store); ok && len(f.stores[f.locationOf(store.Addr)]) == 1 || !instruction.Pos().IsValid() {
		return // callee sees through it
	}
	call, isCall := instruction.(ssa.CallInstruction)
	for _, operand := range instruction.Operands(nil) {
		fn := functionIn(*operand)
		if _, isMaking := instruction.(*ssa.MakeClosure); fn == nil || fn.Object() == nil || isMaking || isCall && *operand == call.Common().Value {
			continue
		}
		if e, _, isListed := f.libraryOf(fn.Object()); isListed && (encodes.MatchString(fn.Object().Name()) || decodes.MatchString(fn.Object().Name())) {
			c := f.at(instruction)
			c.Codecs, c.Unresolved = append(c.Codecs, e.Codec), fn.Object().Pkg().Name()+"."+fn.Object().Name()+" is passed on as a value, so its calls cannot be found"
		}
	}
}

// noteNames records the libraries' configurations and errors that a package mentions.
func (f *finder) noteNames(p *packages.Package) {
	for _, file := range p.Syntax {
		importsLibrary := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			_, _, isListed := catalog.Called(f.entries, strings.Trim(spec.Path.Value, "\"`"))
			return isListed
		})
		for n := range ast.Preorder(file) {
			selector, isSelector := n.(*ast.SelectorExpr)
			if !importsLibrary || !isSelector || p.TypesInfo.Selections[selector] != nil {
				continue
			}
			object := p.TypesInfo.Uses[selector.Sel]
			name := object.Pkg().Name() + "." + object.Name()
			e, _, isListed := f.libraryOf(object)
			if _, known := f.ErrorTests[name]; !known && (isListed && strings.HasSuffix(name, "Error") || name == "io.ErrUnexpectedEOF") {
				f.ErrorTests[name] = f.Fset.Position(selector.Pos())
			}
			if isListed && configuration.MatchString(object.Name()) {
				f.configs[e.Codec.Library] = append(f.configs[e.Codec.Library], object.Name())
			}
		}
	}
}
