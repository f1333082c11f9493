package run

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// startDocument fills in all that is known before anything is measured.
func (s *session) startDocument(worker *build.Worker) {
	var access []string
	for _, f := range schema.AccessPath(s.input.Type) {
		access = append(access, f.Name)
	}
	s.doc = &result.Document{
		Version:  result.Version,
		Serbench: catalog.OwnVersion(),
		Started:  time.Now().Truncate(time.Second),
		Command:  s.config.Command,
		Input: result.Input{
			Name: input.Shown(s.config.Source.Spec.Name), Values: s.input.Values, MadeUp: s.input.IsMadeUp, Stored: s.input.Stored != nil,
			Args: s.config.Args, DataArgs: s.config.DataArgs, AccessField: strings.Join(access, "."),
		},
		Environment: s.environment(worker),
		Seed:        s.config.Source.Seed,
		Fsync:       s.config.Fsync,
		LiveHeap:    s.liveHeap(),
		Baseline:    s.plan.Baseline,
		Screened:    s.plan.Screens(),
		Probes:      []result.Probe{},
	}
	s.doc.Input.BaselineArg, s.doc.Input.Names = s.config.BaselineArg, schema.Names(s.input.Type)
	s.doc.Input.HasHidden = slices.ContainsFunc(schema.Reachable(s.input.Type), func(t *schema.Type) bool { return len(t.Ignored) > 0 })
	for _, e := range s.plan.Codecs {
		s.doc.Codecs = append(s.doc.Codecs, s.describeCodec(e))
		if e.HiddenCaveat != "" && s.doc.Input.HasHidden {
			s.note(e.HiddenCaveat)
		}
		if e.Caveat != "" {
			s.note(e.Caveat)
		}
	}
	s.note(s.input.Notes...)
	s.noteOwnMethods()
	s.noteAdapters()
	s.noteUpgrades(worker)
}

func (s *session) environment(worker *build.Worker) result.Environment {
	env := worker.Env
	e := result.Environment{
		Go:       env.GOVERSION,
		OS:       runtime.GOOS,
		Arch:     runtime.GOARCH,
		Cores:    runtime.NumCPU(),
		CPUModel: cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown CPU"),
		Modules:  userVersions(worker),
		Settings: map[string]string{
			"GOEXPERIMENT": env.GOEXPERIMENT,
			"GOAMD64":      env.GOAMD64,
			"GOARM64":      env.GOARM64,
			"CGO_ENABLED":  env.CGO,
			"godebug":      env.Godebug,
			"GOFLAGS":      env.Tags(),
		},
	}
	maps.DeleteFunc(e.Settings, func(_, value string) bool { return value == "" })
	switch {
	case s.server == nil:
	case s.server.Private:
		e.Redis = s.server.Version + ", started for this run"
	default:
		e.Redis = s.server.Version + ", given by -redis-addr"
	}
	return e
}

func (s *session) describeCodec(e catalog.Entry) result.Codec {
	untried := []unit.Codec{}
	for _, v := range s.Catalog {
		_, isTried := catalog.Find(s.plan.Codecs, v.Codec)
		if v.Codec.Library == e.Codec.Library && v.Options != "" && v.Codec.Variant != unit.Sorted && !isTried {
			untried = append(untried, v.Codec)
		}
	}
	c := e.Describe()
	c.Untried = untried
	return c
}

// describeRecords adds what only a worker can tell about the input.
func (s *session) describeRecords(d protocol.Description) {
	declarations, _ := describeType(s.input.Type) // text that can't be formatted hashes as well
	s.doc.Input.Records = d.Records
	s.doc.Environment.Go = cmp.Or(d.Go, s.doc.Environment.Go)
	s.doc.Input.Fingerprint = fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, declarations, d.Bytes)))
	s.note(d.Notes...)
	if len(d.Unfilled) > 0 {
		s.note("No record fills " + printable.List(d.Unfilled, 12) + ", so the verdicts do not cover that.")
	}
}

func (s *session) note(notes ...string) {
	for _, note := range notes {
		note = printable.Line(schema.Unaliased(note))
		if !slices.Contains(s.doc.Notes, note) {
			s.doc.Notes = append(s.doc.Notes, note)
		}
	}
}

// noteAdapters says which rows do more than call their library.
func (s *session) noteAdapters() {
	var inBatch, inFile, mirrored []string
	for _, e := range s.plan.Codecs {
		if e.Codec.Variant != unit.Plain && !s.config.Plan.Named() || e.Adapter.Prefixed && e.Refusal(s.input.Type) != "" {
			continue
		}
		if e.Adapter.Prefixed {
			inBatch = append(inBatch, e.Name())
		}
		if e.Adapter.Kind == catalog.Own {
			inFile = append(inFile, e.Name())
		}
		if e.ViaMirror {
			mirrored = append(mirrored, e.Name())
		}
	}
	if inBatch != nil && s.plan.HasMode(bench.Spec.IsBatch) {
		s.note("In a batch, these encode one record at a time, each behind a varint length prefix: " + strings.Join(inBatch, ", ") + ".")
	}
	if inFile != nil && s.plan.HasMode(func(m bench.Spec) bool { return m.WritesFile }) {
		s.note("In a file, these put each record behind a varint length prefix: " + strings.Join(inFile, ", ") + ".")
	}
	if mirrored != nil {
		s.note("These carry a oneof as optional fields, in a copy of the message whose making is timed too: " + strings.Join(mirrored, ", ") + ".")
	}
}

// noteOwnMethods says which rows are timed on the user's code as well as the library's.
func (s *session) noteOwnMethods() {
	var lists []string
	callers := map[string][]string{} // by the list of methods that they call
	for _, e := range s.plan.Codecs {
		list := printable.List(e.Delegates(s.input.Type), 6)
		if list == "" || e.Codec.Variant != unit.Plain && !s.config.Plan.Named() {
			continue
		}
		if callers[list] == nil {
			lists = append(lists, list)
		}
		callers[list] = append(callers[list], e.Name())
	}
	for _, list := range lists {
		s.note(fmt.Sprintf("The types' own methods do part of the work for %s: %s.", strings.Join(callers[list], ", "), list))
	}
}
