package swap

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"serbench/internal/calls"
	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// ReadProfile reads a CPU profile.
func ReadProfile(name string) (*profile.Profile, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseData(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a profile that pprof can read: %w", name, err)
	case cpuIndex(p) < 0 && len(p.SampleType) > 0:
		return nil, fmt.Errorf("%s is a profile of %s, and not a CPU profile; get one from /debug/pprof/profile or go test -cpuprofile", name, p.SampleType[len(p.SampleType)-1].Type)
	case len(p.Sample) < leastSamples && total(p) < leastCPU:
		return nil, fmt.Errorf("%s has too few samples; profile the program for some seconds while it is busy", name)
	}
	return p, nil
}

// With less than these, one sample is several points of the answer.
const (
	leastSamples = 20
	leastCPU     = float64(500 * time.Millisecond)
)

func cpuIndex(p *profile.Profile) int {
	return slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == "cpu" })
}

func total(p *profile.Profile) (ns float64) {
	for _, sample := range p.Sample {
		ns += float64(sample.Value[cpuIndex(p)])
	}
	return ns
}

// A workload is a profile's time in encoding/json, as shares of all its time.
type workload struct {
	sites map[site]*spending
	// The patch does not change the calls in dependencies, those in packages of the module that were not
	// named, and those that the added package leaves to encoding/json.
	dependencies, unnamed, left spending
	samples                     float64
	// collector is the time of the background collector, and allocating all the time in the allocator. The
	// former is divided among calls in proportion to the latter.
	collector, allocating float64
}

// A site is a call and a direction. Its call is nil if no type is known for it.
type site struct {
	call     *calls.Call
	op       unit.Op
	isStream bool
}

// gainIn returns the gain of a type, or of all of them, that applies to the site.
func (at site) gainIn(ops map[unit.Op]result.OpGain) (result.OpGain, bool) {
	stream := map[unit.Op]unit.Op{unit.Encode: unit.EncodeStream, unit.Decode: unit.DecodeStream}[at.op]
	if g, isTimed := ops[stream]; isTimed && at.isStream {
		return g, true
	}
	g, isTimed := ops[at.op]
	return g, isTimed
}

type spending struct {
	time, allocating float64
	types            []*module.Type // that the call may carry
}

func (w *workload) collecting(s spending) float64 {
	return w.collector * s.allocating / max(w.allocating, 1e-9)
}

func (w *workload) cost(s spending) float64 { return s.time + w.collecting(s) }

// stackOf returns the frames of a sample, the outermost first.
func stackOf(sample *profile.Sample) (frames []profile.Line) {
	for _, location := range slices.Backward(sample.Location) {
		for _, line := range slices.Backward(location.Line) {
			frames = append(frames, line)
		}
	}
	return frames
}

func inJSON(frame profile.Line) bool { return strings.HasPrefix(frame.Function.Name, standardJSON) }

func passesThrough(stack []profile.Line, prefixes ...string) bool {
	return slices.ContainsFunc(stack, func(frame profile.Line) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(frame.Function.Name, prefix) })
	})
}

// isIO reports whether a stack is in the reader or the writer of a stream, which no library makes faster.
func isIO(stack []profile.Line) bool {
	for i := 1; i < len(stack); i++ {
		name, caller := stack[i].Function.Name, stack[i-1].Function.Name
		if inJSON(stack[i-1]) && !inJSON(stack[i]) && strings.Contains(caller, "coder") && (strings.HasSuffix(name, ".Read") || strings.HasSuffix(name, ".Write")) {
			return true
		}
	}
	return false
}

// attribute divides a profile's samples among the module's calls.
func (s *swapper) attribute(p *profile.Profile) (*workload, error) {
	const usualPeriod = int64(10 * time.Millisecond)
	places, all := s.places(), total(p)
	if !places.areOf(p) {
		return nil, &module.Error{Reason: "the profile is of another program: its functions are not those of these packages"}
	}
	w := &workload{sites: map[site]*spending{}, samples: all / float64(cmp.Or(p.Period, usualPeriod))}
	for _, sample := range p.Sample {
		stack := stackOf(sample)
		spent := spending{time: float64(sample.Value[cpuIndex(p)]) / all}
		if passesThrough(stack, "runtime.mallocgc") {
			spent.allocating = spent.time
		}
		if w.allocating += spent.allocating; passesThrough(stack, "runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.bgscavenge") {
			w.collector += spent.time
		}
		if !slices.ContainsFunc(stack, inJSON) || isIO(stack) {
			continue
		}
		at, isReached := s.siteOf(stack, places)
		if isReached && w.sites[at] == nil {
			w.sites[at] = &spending{types: slices.DeleteFunc(slices.Clone(s.Types), func(t *module.Type) bool { return !carries(at, t) })}
		}
		to, caller := &w.dependencies, packageOf(stack[max(slices.IndexFunc(stack, inJSON)-1, 0)])
		switch {
		// Indenting gets no faster, which only a ratio that includes it allows for.
		case isReached && (!passesThrough(stack, standardJSON+".appendIndent") || slices.ContainsFunc(w.sites[at].types, isTimedIndenting)):
			to = w.sites[at]
		case isReached || places.packages[strings.TrimSuffix(caller, "_test")]:
			to = &w.left
		case s.isUnnamed(caller):
			to = &w.unnamed
		}
		to.time, to.allocating = to.time+spent.time, to.allocating+spent.allocating
	}
	return w, nil
}

func isTimedIndenting(t *module.Type) bool {
	return slices.Contains(t.Usage().Timed, protocol.Indenting)
}

// isUnnamed reports whether a package that was not loaded would be, given ./... at the module's root.
func (s *swapper) isUnnamed(pkg string) bool {
	if slices.Contains(s.Patterns, "./...") {
		return false
	}
	folder, isBelow := strings.CutPrefix(pkg+"/", s.Packages[0].Module.Path+"/")
	if !isBelow {
		return pkg == "main"
	}
	_, err := os.Stat(filepath.Join(s.Root, folder))
	return pkg == "main" || err == nil
}

func carries(at site, t *module.Type) bool {
	for i, call := range t.Calls {
		if call == at.call && opOf(t.Uses[i].Features) == at.op {
			return true
		}
	}
	return false
}

func opOf(features calls.Features) unit.Op {
	if features[0] == protocol.Encoding {
		return unit.Encode
	}
	return unit.Decode
}

// patched holds the functions of encoding/json that the added package can pass to the library.
var patched = map[string]site{
	"Marshal": {op: unit.Encode}, "MarshalIndent": {op: unit.Encode, isStream: true}, "(*Encoder).Encode": {op: unit.Encode, isStream: true},
	"Unmarshal": {op: unit.Decode}, "(*Decoder).Decode": {op: unit.Decode, isStream: true},
}

// siteOf returns the outermost call in a stack that the patch changes, so that a nested call counts once.
func (s *swapper) siteOf(stack []profile.Line, places places) (site, bool) {
	for i := 1; i < len(stack); i++ {
		name := strings.TrimPrefix(stack[i].Function.Name, standardJSON+".")
		at, isPatched := patched[name]
		if !isPatched || inJSON(stack[i-1]) || s.rewrite.edited[places.fileOf(stack[i-1])] == nil {
			continue
		}
		fits := func(features calls.Features) bool {
			return features != nil && opOf(features) == at.op && features.IsStream() == at.isStream
		}
		direct := places.callAt(stack[i-1], func(c *calls.Call) bool { return fits(c.Features) })
		if strings.Contains(name, "coder") && s.rewrite.keepsStreams != "" || direct != nil && direct.Features.Option() != "" {
			continue
		}
		for j := i - 1; j >= 0 && at.call == nil && !inJSON(stack[j]); j-- { // a wrapper's callers have the types
			call := places.callAt(stack[j], func(c *calls.Call) bool {
				return fits(c.Features) || slices.ContainsFunc(c.Uses, func(u calls.Use) bool { return fits(u.Features) })
			})
			if call != nil && len(call.Uses) > 0 {
				at.call = call
			}
		}
		return at, true
	}
	return site{}, false
}
