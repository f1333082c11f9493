package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"strings"

	"serbench/internal/gotool"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/printable"
	"serbench/internal/revision"
	"serbench/worker/unit"
)

// An Earlier is the revision that the work tree is compared with.
type Earlier struct {
	Runner   Runner
	Checkout *revision.Checkout
	// Was names the type as the revision has it, if the user has said so. IsNew is their word
	// that the revision does not have it.
	Was   *gotype.Ref
	IsNew bool
}

// errNewType says that the revision has been found not to have the type.
var errNewType = errors.New("the type is new")

// An opener finds the work tree's type and codecs in a revision, and builds them as they were.
type opener struct {
	Earlier
	current *session
	config  Config
	home    string // the folder of the checkout from which they are loaded
	notes   []string
}

// open returns the revision's side of the comparison. It fails unless that is built as it really was.
func (o *opener) open(ctx context.Context) (*side, error) {
	if o.IsNew {
		return nil, errNewType
	}
	if err := o.Checkout.CheckAdded(ctx, o.current.input.Sources); err != nil {
		return nil, err
	}
	o.config = o.current.config
	o.config.Source.Spec = o.config.Source.Spec.WithDataFolder(o.counterpart)
	o.home = o.counterpart(".")
	found, err := o.findType()
	if err != nil {
		return nil, err
	}
	if err := o.findCodecs(); err != nil {
		return nil, err
	}
	if err := o.move(ctx); err != nil {
		return nil, o.Checkout.Explain(err)
	}

	old, err := o.build(ctx)
	switch inRepository := o.inRepository(o.current.input.Origin); {
	case err == nil:
		return old, o.Checkout.CheckInside(old.worker.Files)
	case ctx.Err() != nil:
		return nil, err
	case found || !isAbsent(err):
		return nil, o.Checkout.Explain(err)
	case inRepository:
		return nil, errNewType
	}
	return nil, revision.Errorf("cannot tell what the type was at %s: %w; name it with -was TYPE, or give -was none if it is new", o.Checkout.Name, err)
}

// isAbsent reports whether the type or its package is not there, as opposed to not building.
func isAbsent(err error) bool {
	missing, isMissing := errors.AsType[*gotype.NotFoundError](err)
	return isMissing && missing.What == "type" || errors.Is(err, gotype.ErrNoPackage)
}

func (o *opener) counterpart(dir string) string {
	if own, ok := o.Checkout.Counterpart(dir); ok {
		return own
	}
	return dir
}

func (o *opener) inRepository(origin input.Origin) bool {
	_, ok := o.Checkout.Counterpart(origin.Dir)
	return ok && origin.Dir != "" && !revision.IsVendored(o.Checkout.Shown(origin.Dir)+"/")
}

// findType points the spec at the type's old self, and reports whether the checkout has that. If
// not, the revision may still get it from a dependency, so its import path is tried.
func (o *opener) findType() (found bool, err error) {
	spec, in := &o.config.Source.Spec, o.current.input
	_, arguments, isGeneric := strings.Cut(spec.GoType().Name, "[")
	if isGeneric {
		arguments = "[" + arguments
	}
	if o.Was != nil {
		ref := *o.Was
		if ref.IsFolder() {
			ref.Package = o.counterpart(ref.Package)
			o.home = ref.Package
		}
		*spec = spec.WithType(ref)
		return true, nil
	}
	*spec = spec.WithType(gotype.Ref{Package: in.Origin.ImportPath, Name: in.Origin.Name + arguments})

	use := func(dir, name string) {
		o.home, *spec = dir, spec.WithType(gotype.Ref{Package: dir, Name: name + arguments})
	}
	for _, origin := range []input.Origin{in.Origin, in.Aliased} {
		if o.inRepository(origin) && o.Checkout.Has(revision.Declaration{Dir: origin.Dir, Name: origin.Name, IsType: true}) {
			use(o.counterpart(origin.Dir), origin.Name)
			return true, nil
		}
	}
	origin := cmp.Or(in.Aliased, in.Origin)
	candidates, err := o.Checkout.Predecessors(revision.Declaration{Dir: origin.Dir, Name: origin.Name, IsType: true, ImportPath: origin.ImportPath})
	if !o.inRepository(origin) { // most likely, the revision has the same dependency
		if len(candidates) != 1 || candidates[0].Name != origin.Name {
			return false, nil
		}
	}
	switch {
	case err != nil:
		return false, revision.Errorf("%w; or name the old type with -was TYPE, or give -was none if the type is new", err)
	case len(candidates) == 0:
		return false, nil
	case len(candidates) > 1:
		return false, revision.Errorf("cannot tell what the type was at %s, since it could be any of %s; name it with -was TYPE, or give -was none if it is new",
			o.Checkout.Name, o.list(candidates))
	}
	use(candidates[0].Dir, candidates[0].Name)
	o.note("The type is compared with %s, which %s has and the work tree no longer has. If that is not its old self, give -was TYPE or -was none.",
		o.list(candidates), o.Checkout.Name)
	return true, nil
}

// findCodecs points the spec at the old self of each of the user's codecs, and leaves out those
// that are new.
func (o *opener) findCodecs() error {
	spec := &o.config.Source.Spec
	for _, c := range spec.Codecs {
		origin := o.current.input.CodecOrigins[c.Name]
		if !o.inRepository(origin) {
			continue
		}
		d := revision.Declaration{Dir: origin.Dir, Name: cmp.Or(origin.Name, "Marshal"), ImportPath: origin.ImportPath}
		if o.Checkout.Has(d) {
			*spec = spec.WithCodec(c.Name, gotype.Ref{Package: o.counterpart(origin.Dir), Name: origin.Name})
			continue
		}
		switch candidates, err := o.Checkout.Predecessors(d); {
		case err != nil:
			return err
		case len(candidates) > 1:
			return revision.Errorf("cannot tell what the codec %q was at %s, since it could be any of %s; move the codec in a change of its own",
				c.Name, o.Checkout.Name, o.list(candidates))
		case len(candidates) == 1:
			ref := gotype.Ref{Package: candidates[0].Dir}
			if origin.Name != "" {
				ref.Name = candidates[0].Name
			}
			*spec = spec.WithCodec(c.Name, ref)
			o.note("The codec %q is compared with %s, which %s has and the work tree no longer has.", c.Name, o.list(candidates), o.Checkout.Name)
		default:
			o.dropCodec(c.Name)
		}
	}
	return nil
}

func (o *opener) dropCodec(name string) {
	o.config.Source.Spec = o.config.Source.Spec.WithoutCodec(name) // the plan passes over a name that no entry has
	if o.config.Plan.Baseline.Codec == (unit.Codec{Library: name}) {
		o.config.Plan.Baseline = unit.Choice{}
	}
}

func (o *opener) list(declarations []revision.Declaration) string {
	var names []string
	for _, d := range declarations {
		names = append(names, strings.TrimPrefix(o.Checkout.Shown(d.Dir)+"."+d.Name, "."))
	}
	return printable.List(names, 4)
}

func (o *opener) note(format string, args ...any) {
	o.notes = append(o.notes, fmt.Sprintf(format, args...))
}

// move takes the revision's builder to the checkout, with the Go that the revision asks for.
func (o *opener) move(ctx context.Context) error {
	now, err := o.current.Builder.Scratch(ctx)
	if err != nil {
		return err
	}
	place, err := o.Checkout.Place(ctx, o.home, now.Env.Workspace())
	if err != nil {
		return err
	}
	then, err := gotool.Find(ctx, place)
	if err != nil {
		return err
	}
	was, wasErr := then.DeclaredGo()
	is, err := now.DeclaredGo()
	if err := errors.Join(wasErr, err); err != nil {
		return err
	}
	// The go command moves up to a newer Go by itself, but never down to an older one.
	if release := then.Env.Release(); version.Lang(was) != version.Lang(is) && release == now.Env.Release() {
		older := place
		older.Settings = append([]string{"GOTOOLCHAIN=" + was}, place.Settings...)
		why := ""
		switch {
		case !now.Supports(was):
			why = "serbench cannot build with " + was
		case !strings.HasSuffix(then.Env.GOTOOLCHAIN, "auto"):
			why = "GOTOOLCHAIN is " + then.Env.GOTOOLCHAIN
		case !canRun(ctx, older):
			why = was + " could not be downloaded"
		default:
			place = older
		}
		if why != "" {
			o.note("%s asks for %s and the work tree for %s, but both were built with %s, because %s.", o.Checkout.Name, was, is, release, why)
		}
	}
	o.Runner.Builder.MoveTo(place)
	return nil
}

func canRun(ctx context.Context, place gotool.Place) bool {
	_, err := gotool.Find(ctx, place)
	return err == nil
}

// build opens and prepares the revision. That may lack the function that -data names, or refuse
// the file; it then starts from fakes. A codec from a module that it does not require is new.
func (o *opener) build(ctx context.Context) (*side, error) {
	s := &side{session: o.Runner.newSession(o.config)}
	err := s.open(ctx, func() (*input.Input, error) { return s.Load(ctx, s.config.Source) })
	if err == nil {
		err = s.prepare(ctx)
	}
	if err == nil {
		return s, nil
	}
	s.close()
	_, isInput := errors.AsType[*input.Error](err)
	_, isRecords := errors.AsType[*measure.InputError](err)
	switch lacking, isCodec := errors.AsType[*input.CodecError](err); {
	case isCodec && errors.Is(lacking.Err, gotype.ErrNoPackage):
		o.dropCodec(lacking.Name)
	case !isCodec && o.config.Source.Spec.HasData() && (isInput || isRecords):
		o.config.Source.Spec = o.config.Source.Spec.WithoutData()
	default:
		return nil, err
	}
	return o.build(ctx)
}
