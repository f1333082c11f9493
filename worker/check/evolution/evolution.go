// Package evolution finds out whether one version of a type reads the bytes of another.
//
// Two versions cannot be in one program. So the writer keeps its bytes with a snapshot of what it reads
// from them, and the reader restores that snapshot into its own type to learn what it should get. The
// same mechanism serves a second export and compare -rev.
package evolution

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/support/values/snapshot"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// Keep returns bytes along with what c reads from them.
func Keep(c codec.Dynamic, data []byte) (protocol.Kept, error) {
	v, err := c.Read(data)
	if err != nil {
		return protocol.Kept{}, err
	}
	return protocol.Kept{Data: data, Value: snapshot.Take(c.Model, v)}, nil
}

// KeepValue is [Keep] of what c writes for an addressable value.
func KeepValue(c codec.Dynamic, v reflect.Value) (protocol.Kept, error) {
	data, err := c.Write(v.Addr())
	if err != nil {
		return protocol.Kept{}, err
	}
	return Keep(c, data)
}

// Check returns the kept values that c's type still has, and that c loses, changes or refuses:
// the worst finding at each path.
func Check(c codec.Dynamic, kept []protocol.Kept, moved protocol.Renumbering) (worst finding.List) {
	comparer := &differ.Comparer{Model: c.Model, WithHidden: true}
	if len(c.Tags) > 0 {
		comparer.Tag = c.Tags[0]
	}
	var all compat.Tally
	for _, k := range kept {
		// What the type has gained since is whatever c makes of it.
		want := compat.Read(c, k.Data)
		if want.Err != nil {
			want = compat.Reading{Value: reflect.New(c.Type).Elem()}
		}
		r := restorer{model: c.Model, moved: moved}
		r.set(want.Value, k.Value, "")
		var found finding.List
		for _, m := range r.misfits {
			f := finding.Finding{Kind: finding.Refusal, Step: finding.Reading, Path: m.Path, Cause: finding.DoesNotFit}
			f.Was, f.Got = differ.Excerpts(fmt.Sprint(m.Was), "a "+m.Type.String())
			found = append(found, f)
		}
		for _, f := range compat.Readings(comparer, finding.Reading, want, compat.Read(c, k.Data)) {
			if f.Path = cmp.Or(f.Path, values.WholeRecord); f.Kind == finding.Silent && r.hasRenumbered(f.Was) {
				f.Cause = finding.Renumbered
			}
			found = append(found, f)
		}
		all.Add("", 0, found)
	}
	for _, f := range all.Findings() {
		if !f.SameValue && !slices.Contains(worst.Paths(), f.Path) {
			worst = append(worst, f)
		}
	}
	return worst
}

// Removed returns the fields that hold a kept value, and that c's type no longer has.
func Removed(c codec.Dynamic, kept []protocol.Kept) (found finding.List) {
	r := restorer{model: c.Model}
	for _, k := range kept {
		r.set(reflect.New(c.Type).Elem(), k.Value, "")
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(r.removed))) {
		found = append(found, finding.Finding{Kind: finding.Silent, Step: finding.Reading, Cause: finding.Removed, Path: path})
	}
	return found
}

// hasRenumbered reports whether an example shows the new value of a constant that was just restored.
func (r *restorer) hasRenumbered(example string) bool {
	return slices.ContainsFunc(r.renumbered, func(now string) bool { return example == now || example == strconv.Quote(now) })
}

// Describe words a finding of [Check].
func Describe(f finding.Finding) string {
	switch {
	case f.Cause == finding.DoesNotFit:
		return fmt.Sprintf("%s held %s, and is read into %s", f.Path, f.Was, f.Got)
	case f.Cause == finding.Removed:
		return f.Path + " is gone"
	case f.Cause == finding.Renumbered:
		return fmt.Sprintf("%s held the constant that is now %s, and reads as %s", f.Path, f.Was, f.Got)
	case f.Kind == finding.Refusal || f.Kind == finding.Crash:
		return fmt.Sprintf("%s gives %s", f.Path, f.Got)
	}
	return fmt.Sprintf("%s held %s, and reads as %s", f.Path, f.Was, f.Got)
}
