package swap

import (
	"fmt"
	"go/ast"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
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
	// unreached is the time in calls that the patch does not change.
	unreached spending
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
	w, places, all := &workload{sites: map[site]*spending{}}, s.places(), total(p)
	isOurs := false
	for _, sample := range p.Sample {
		stack := stackOf(sample)
		spent := spending{time: float64(sample.Value[cpuIndex(p)]) / all}
		if passesThrough(stack, "runtime.mallocgc") {
			spent.allocating = spent.time
		}
		if w.allocating += spent.allocating; passesThrough(stack, "runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.bgscavenge") {
			w.collector += spent.time
		}
		isOurs = isOurs || slices.ContainsFunc(stack, func(frame profile.Line) bool { return places.fileOf(frame) != "" })
		if !slices.ContainsFunc(stack, inJSON) || isIO(stack) {
			continue
		}
		to := &w.unreached
		if at, isReached := s.siteOf(stack, places); isReached {
			if w.sites[at] == nil {
				w.sites[at] = &spending{types: slices.DeleteFunc(slices.Clone(s.Types), func(t *module.Type) bool { return !carries(at, t) })}
			}
			to = w.sites[at]
		}
		to.time, to.allocating = to.time+spent.time, to.allocating+spent.allocating
	}
	if !isOurs {
		return nil, &module.Error{Reason: "the profile is of another program: none of its functions is in these packages"}
	}
	return w, nil
}

func carries(at site, t *module.Type) bool {
	for i, call := range t.Calls {
		if call == at.call && (t.Uses[i].Features[0] == protocol.Encoding) == (at.op == unit.Encode) {
			return true
		}
	}
	return false
}

// siteOf returns the outermost call in a stack that the patch changes, so that a nested call counts once.
func (s *swapper) siteOf(stack []profile.Line, places places) (site, bool) {
	for i := 1; i < len(stack); i++ {
		if !inJSON(stack[i]) || inJSON(stack[i-1]) || s.rewrite.edited[places.fileOf(stack[i-1])] == nil {
			continue
		}
		at, name := site{op: unit.Decode}, stack[i].Function.Name
		switch at.isStream = strings.Contains(name, "coder"); {
		case at.isStream && s.rewrite.keepsStreams != "" || !at.isStream && !strings.Contains(name, "arshal"):
			continue
		case strings.Contains(name, ".Marshal") || strings.Contains(name, "Encode"):
			at.op = unit.Encode
		}
		for j := i - 1; j >= 0 && at.call == nil && !inJSON(stack[j]); j-- { // a wrapper's callers have the types
			if call := places.callAt(stack[j]); call != nil && len(call.Uses) > 0 {
				at.call = call
			}
		}
		return at, true
	}
	return site{}, false
}

// places finds the module's source for the frames of a profile. That was built elsewhere, and perhaps from an
// earlier revision, so its paths and lines need not be the same.
type places struct {
	files    map[string]string        // by package and name, as in example.com/shop/order/store.go
	programs map[string]string        // those of main packages, by the path within the module
	calls    map[string][]*calls.Call // that have types or are in a wrapper, by file
	// declared holds the functions of each file of a main package.
	declared map[string][]string
}

func (s *swapper) places() places {
	all := places{map[string]string{}, map[string]string{}, map[string][]*calls.Call{}, map[string][]string{}}
	for _, p := range s.Packages {
		for _, file := range p.Syntax {
			name := p.Fset.File(file.Pos()).Name()
			if all.files[p.PkgPath+"/"+filepath.Base(name)] = name; p.Name != "main" {
				continue
			}
			all.programs["/"+filepath.ToSlash(s.Shown(name))] = name
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name != "main" {
					all.declared[name] = append(all.declared[name], f.Name.Name)
				}
			}
		}
	}
	for _, c := range s.Found.Calls {
		if len(c.Uses) > 0 || c.IsWrapped {
			all.calls[c.Position.Filename] = append(all.calls[c.Position.Filename], c)
		}
	}
	return all
}

var symbolParts = regexp.MustCompile(`^((?:[^\[(]*/)?[^./]*)\.(?:\(\*?(\w+)[^)]*\)\.)?(\w+)`)

// fileOf returns the module's file that a frame is in, or "".
func (p places) fileOf(frame profile.Line) string {
	parts := symbolParts.FindStringSubmatch(frame.Function.Name)
	if parts == nil {
		return ""
	}
	if pkg := strings.ReplaceAll(parts[1], "%2e", "."); pkg != "main" {
		return p.files[pkg+"/"+path.Base(frame.Function.Filename)]
	}
	// Every program has a main.go, so its function has to fit too.
	for suffix, name := range p.programs {
		isDeclared := slices.ContainsFunc(p.declared[name], func(declared string) bool { return strings.Contains(frame.Function.Name+".", "."+declared+".") })
		isOnACall := slices.ContainsFunc(p.calls[name], func(c *calls.Call) bool { return int64(c.Position.Line) == frame.Line })
		if strings.HasSuffix("/"+frame.Function.Filename, suffix) && (isDeclared || isOnACall) {
			return name
		}
	}
	return ""
}

// callAt returns the call on a frame's line, or else the nearest one in its function.
func (p places) callAt(frame profile.Line) (nearest *calls.Call) {
	distance := func(c *calls.Call) float64 { return math.Abs(float64(int64(c.Position.Line) - frame.Line)) }
	symbol := strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(frame.Function.Name) + "."
	for _, c := range p.calls[p.fileOf(frame)] {
		if (distance(c) == 0 || strings.Contains(symbol, "."+c.Function+".")) && (nearest == nil || distance(c) < distance(nearest)) {
			nearest = c
		}
	}
	return nearest
}
