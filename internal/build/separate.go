package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/worker/unit"
)

// Build returns the program with as many of the rows as can be built.
//
// In the user's module, it is built at their versions. A program holds one version of each module,
// so a row that needs a newer version of something that the program links gets a separate
// program; see [Worker.For]. The baseline and the user's own codecs are never upgraded.
func (b *Builder) Build(ctx context.Context, p Program, entries []catalog.Entry) (*Worker, error) {
	s, err := b.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	if !s.Joined() || len(entries) == 0 {
		return b.buildOne(ctx, p, entries)
	}
	d := &divider{Builder: b, program: p, entries: entries}
	undo := s.Checkpoint()
	err = d.build(ctx)
	return d.main, errors.Join(err, undo())
}

// A divider divides rows among programs.
type divider struct {
	*Builder
	program Program
	entries []catalog.Entry

	listed []gotool.Package // at the user's versions
	shared []string         // the packages that every program imports
	main   *Worker
}

// A group is the rows that can share a program.
type group struct {
	rows     []unit.Choice
	upgrades []gotool.Upgrade
}

func (d *divider) build(ctx context.Context) error {
	if err := d.list(ctx); err != nil {
		return err
	}
	for _, z := range d.program.parts.Compressors {
		if err := d.settleCompressor(ctx, z); err != nil {
			return err
		}
	}
	// What an earlier program has settled stays, so that the probes try the versions that are measured.
	open := slices.DeleteFunc(slices.Clone(d.entries), func(e catalog.Entry) bool {
		_, settled := d.upgrades[e.Name()]
		return settled
	})
	found, err := d.find(ctx, open, asTheyAre)
	if err != nil {
		return err
	}
	maps.Copy(d.upgrades, found)
	if err := d.buildFirst(ctx); err != nil {
		return err
	}
	for _, at := range []attempt{withLibrary, withDependencies} {
		if err := d.retry(ctx, open, at); err != nil {
			return err
		}
	}
	d.excuseBaseline()
	return nil
}

// excuseBaseline rewords the failure of a baseline whose version is too old for serbench's adapter.
// That is no fault of the library's.
func (d *divider) excuseBaseline() {
	e, _ := catalog.Find(d.entries, d.program.parts.Baseline)
	failure, missing := d.main.Missing[e.Codec]
	if version, isOlder := d.scratch.Older(e.Module); missing && !failure.Unsupported && isOlder {
		d.main.Missing[e.Codec] = Failure{Reason: fmt.Sprintf("serbench cannot build its adapter with your %s %s. If your own code builds, "+
			"give that as the baseline, for example with -baseline ours=./wire. The adapter %s", e.Module, version, failure.Reason)}
	}
}

// list finds out what the type and each row link at the user's versions.
func (d *divider) list(ctx context.Context) error {
	if err := d.scratch.SetUpgrades(nil); err != nil {
		return err
	}
	bare := &Worker{Missing: map[unit.Codec]Failure{}}
	fixed := slices.DeleteFunc(slices.Clone(d.entries), func(e catalog.Entry) bool { return !d.isFixed(e) || e.ViaMirror })
	sources, err := d.program.sources(d.scratch.Module, fixed, bare)
	if err != nil {
		return err
	}
	if d.shared, err = d.imports(sources, bare.rows); err != nil {
		return err
	}
	needs := slices.Clone(d.shared)
	var rows []linked
	for _, e := range d.entries {
		needs, rows = append(needs, e.Packages()...), append(rows, linked{Entry: e})
	}
	d.listed, err = d.download(ctx, needs, rows)
	return err
}

// isFixed reports whether a codec is what the user runs, and so has to be at their versions.
func (d *divider) isFixed(e catalog.Entry) bool {
	return e.Codec == d.program.parts.Baseline || e.Adapter.Kind == catalog.Own
}

func (d *divider) find(ctx context.Context, entries []catalog.Entry, at attempt) (map[string][]gotool.Upgrade, error) {
	var components []component
	for _, e := range entries {
		c := d.codecComponent(e)
		if d.isFixed(e) {
			c = component{name: c.name}
		} else if at == asTheyAre {
			c.tooOld = d.failsCondition(ctx, e)
		}
		components = append(components, c)
	}
	return d.findUpgrades(ctx, components, at, d.listed)
}

// groups sorts the rows of some codecs by the upgrades that they would link. The key of those
// that link none is "".
func (d *divider) groups(entries []catalog.Entry) map[string]group {
	groups := map[string]group{}
	for _, e := range entries {
		linked := gotool.Modules(d.listed, slices.Concat(d.shared, e.Packages())...)
		rows := []unit.Choice{e.Codec.Uncompressed()}
		for _, z := range d.program.parts.Compressors {
			rows = append(rows, unit.Choice{Codec: e.Codec, Compression: z.Name})
		}
		for _, z := range e.Compressions { // a columnar format needs no compressor for these
			if row := (unit.Choice{Codec: e.Codec, Compression: z}); !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
		for _, row := range rows {
			key, upgrades := "", d.upgradesOf(row)
			for _, u := range upgrades {
				if linked[u.Module] {
					key += u.Module + "@" + u.To + " "
				}
			}
			groups[key] = group{append(groups[key].rows, row), gotool.MergeUpgrades(groups[key].upgrades, upgrades)}
		}
	}
	return groups
}

func (d *divider) upgradesOf(row unit.Choice) []gotool.Upgrade {
	if e, _ := catalog.Find(d.entries, row.Codec); e.IsTable() {
		row.Compression = unit.None
	}
	return d.rowUpgrades(row)
}

// buildFirst builds the program at the user's versions, and one for each other group.
func (d *divider) buildFirst(ctx context.Context) (err error) {
	groups := d.groups(d.entries)
	if d.main, err = d.buildGroup(ctx, group{rows: groups[""].rows}); err != nil {
		return err
	}
	d.main.separate, d.main.Upgrades = map[unit.Choice]*Worker{}, map[unit.Choice][]gotool.Upgrade{}
	for _, p := range d.listed { // a library that refuses the type is in no program
		if p.Module != nil && d.main.Versions[p.Module.Path] == "" {
			d.main.Versions[p.Module.Path] = d.scratch.Built(p.Module)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		w := d.main
		if key != "" {
			if w, err = d.buildSeparately(ctx, groups[key]); err != nil {
				return err
			}
		}
		for _, row := range groups[key].rows {
			d.assign(row, w)
		}
	}
	return nil
}

func (d *divider) assign(row unit.Choice, w *Worker) {
	if d.main.Upgrades[row] = d.upgradesOf(row); w != d.main {
		d.main.separate[row] = w
	}
}

// retry makes a further attempt at the codecs that failed to build. One that fails again keeps
// its first failure.
func (d *divider) retry(ctx context.Context, entries []catalog.Entry, at attempt) error {
	failed := slices.DeleteFunc(slices.Clone(entries), func(e catalog.Entry) bool {
		failure, missing := d.main.Failure(e.Codec.Uncompressed())
		return !missing || failure.Unsupported
	})
	found, err := d.find(ctx, failed, at)
	if err != nil {
		return err
	}
	before := maps.Clone(d.upgrades)
	maps.Copy(d.upgrades, found)
	groups := d.groups(slices.DeleteFunc(failed, func(e catalog.Entry) bool { return slices.Equal(found[e.Name()], before[e.Name()]) }))
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		w, err := d.buildSeparately(ctx, groups[key])
		if err != nil {
			return err
		}
		for _, row := range groups[key].rows {
			if _, missing := w.Missing[row.Codec]; !missing {
				d.assign(row, w)
				before[row.Codec.String()] = found[row.Codec.String()]
			}
		}
	}
	d.upgrades = before
	return nil
}

// buildSeparately builds a group with its upgrades. If those break the user's own code, that is
// a failure of the group's rows, and not of the run.
func (d *divider) buildSeparately(ctx context.Context, g group) (*Worker, error) {
	w, err := d.buildGroup(ctx, g)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil {
		baseline := d.program.parts.Baseline
		failure, broken := w.Missing[baseline]
		if _, wasMissing := d.main.Missing[baseline]; !broken || wasMissing {
			return w, nil
		}
		err = fmt.Errorf("%s %s", baseline, failure.Reason)
	}
	w = &Worker{Env: d.main.Env, Missing: map[unit.Codec]Failure{}}
	for _, row := range g.rows {
		w.Missing[row.Codec] = Failure{Reason: "with the upgrades that it needs, " + err.Error()}
	}
	return w, nil
}

func (d *divider) buildGroup(ctx context.Context, g group) (*Worker, error) {
	p := d.program
	p.parts.Compressors = slices.DeleteFunc(slices.Clone(p.parts.Compressors), func(z catalog.Compressor) bool {
		return !slices.ContainsFunc(g.rows, func(row unit.Choice) bool {
			e, _ := catalog.Find(d.entries, row.Codec)
			return row.Compression == z.Name && !e.IsTable()
		})
	})
	entries := slices.DeleteFunc(slices.Clone(d.entries), func(e catalog.Entry) bool {
		return e.Codec != p.parts.Baseline && !slices.ContainsFunc(g.rows, func(row unit.Choice) bool { return row.Codec == e.Codec })
	})
	if err := d.scratch.SetUpgrades(g.upgrades); err != nil {
		return nil, err
	}
	w, err := d.buildOne(ctx, p, entries)
	if err == nil {
		w.upgrades = g.upgrades
	}
	return w, err
}
