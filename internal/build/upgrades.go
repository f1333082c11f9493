package build

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/gotool"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// A component is a codec's library or a compressor's, which a user may have to add to their go.mod.
type component struct {
	name     string
	modules  []string // those that they would go get
	packages []string
	goLine   string // the lowest that it works with, if no go.mod says so
	tooOld   bool   // the user's version is known not to work
}

func (b *Builder) codecComponent(e catalog.Entry) component {
	c := component{name: e.Name(), packages: e.Packages()}
	if standard := e.StandardIn(b.scratch.Env.Release()); standard != nil {
		c.goLine = standard.Since
	} else if e.Adapter.Kind == catalog.Generic {
		c.modules = b.pinnedModules(e.Module)
	} else {
		c.modules = b.pinnedModules(e.Adapter.Needs...)
	}
	return c
}

func compressorComponent(z catalog.Compressor) component {
	return component{name: "+" + string(z.Name), modules: []string{z.Module}, packages: []string{z.Package()}}
}

func (b *Builder) pinnedModules(packages ...string) []string {
	var modules []string
	for _, pkg := range packages {
		if path := b.scratch.PinnedModule(pkg); path != "" && !slices.Contains(modules, path) {
			modules = append(modules, path)
		}
	}
	return modules
}

// An attempt says how far the user's versions may be raised to build a component. Each is tried
// only if the one before it did not compile.
type attempt int

const (
	asTheyAre        attempt = iota // go get only the modules that the user lacks
	withLibrary                     // also the library itself, which is too old for serbench's adapter
	withDependencies                // also all that the library is built from
)

// modulesToGet returns the modules that an attempt takes at serbench's versions.
func (b *Builder) modulesToGet(c component, at attempt, listed []gotool.Package) []string {
	modules := slices.Clone(c.modules)
	switch {
	case at == asTheyAre && !c.tooOld:
		modules = slices.DeleteFunc(modules, b.scratch.Uses)
	case at == withDependencies:
		modules = slices.AppendSeq(modules, maps.Keys(gotool.Modules(listed, c.packages...)))
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

// findUpgrades returns, by name, what an attempt would raise for each of the components.
func (b *Builder) findUpgrades(ctx context.Context, components []component, at attempt, listed []gotool.Package) (map[string][]gotool.Upgrade, error) {
	type answer = func() ([]gotool.Upgrade, error)
	answers := map[string]answer{} // a library's variants share one
	found := make([][]gotool.Upgrade, len(components))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, c := range components {
		modules := b.modulesToGet(c, at, listed)
		key := fmt.Sprint(modules)
		if answers[key] == nil {
			answers[key] = sync.OnceValues(func() ([]gotool.Upgrade, error) { return b.scratch.UpgradesFor(ctx, modules) })
		}
		get := answers[key]
		group.Go(func() error {
			upgrades, err := get()
			if err != nil {
				return fmt.Errorf("cannot download the modules for %s (check the network and GOPROXY, or choose other -codecs): %w", c.name, err)
			}
			found[i] = gotool.MergeUpgrades(upgrades, b.scratch.RaiseGoLine(c.goLine))
			return nil
		})
	}
	err := group.Wait()
	byName := map[string][]gotool.Upgrade{}
	for i, c := range components {
		byName[c.name] = found[i]
	}
	return byName, err
}

// settleCompressor finds the first attempt at which a compressor compiles. That can be told
// without a worker, since a compressor does not depend on the type.
func (b *Builder) settleCompressor(ctx context.Context, z catalog.Compressor) error {
	c := compressorComponent(z)
	if _, settled := b.upgrades[c.name]; settled {
		return nil
	}
	if _, isOlder := b.scratch.Older(z.Module); isOlder {
		c.tooOld = b.compile(ctx, c.packages...) != nil
	}
	found, err := b.findUpgrades(ctx, []component{c}, asTheyAre, nil)
	maps.Copy(b.upgrades, found)
	return err
}

// failsCondition reports whether a codec's [catalog.Adapter.Condition] fails with the user's
// version of its library, where a later version might pass.
func (b *Builder) failsCondition(ctx context.Context, e catalog.Entry) bool {
	name := e.Adapter.Condition
	if _, isOlder := b.scratch.Older(e.Module); name == "" || !isOlder {
		return false
	}
	if _, known := b.conditions[name]; !known {
		f := emit.NewFile(b.scratch.Module+"/condition", "os")
		f.Package = "main"
		f.P("func main() {\nif %s() != nil {\nos.Exit(1)\n}\n}", schema.Qualify(catalog.CodecPackage(name), "Check"))
		source, err := f.Source()
		if err = cmp.Or(err, b.scratch.Write(emit.Files{"condition/main.go": source})); err == nil {
			_, err = b.scratch.Runner(ctx, "")(nil, "./condition")
		}
		b.conditions[name] = err == nil
	}
	return !b.conditions[name]
}

// rowUpgrades returns what a row's codec and compressor have been found to need.
func (b *Builder) rowUpgrades(row unit.Choice) []gotool.Upgrade {
	return gotool.MergeUpgrades(b.upgrades[row.Codec.String()], b.upgrades["+"+string(row.Compression)])
}

// Adopt makes all later work use the versions that the user would have after adopting a row,
// whose codec has been built. It returns what that raises.
func (b *Builder) Adopt(ctx context.Context, e catalog.Entry, compression unit.Compression) ([]gotool.Upgrade, error) {
	if z, ok := e.Compressor(compression); ok && b.scratch.Joined() {
		if err := b.settleCompressor(ctx, z); err != nil {
			return nil, err
		}
	}
	upgrades := b.rowUpgrades(unit.Choice{Codec: e.Codec, Compression: compression})
	return upgrades, b.scratch.SetUpgrades(upgrades)
}
