package run

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/result"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// probed returns the entries for the prober. A listed library is given the probes' own types,
// so it is as the catalog has it.
func (s *session) probed() []catalog.Entry {
	entries := slices.Clone(s.plan.Codecs)
	for i, e := range entries {
		if listed, ok := catalog.Find(s.Catalog, e.Codec); ok {
			entries[i] = listed
		}
	}
	return entries
}

// probe puts the codecs through the probes. Those don't depend on the input, and the hostile
// ones take seconds, so the verdicts are kept with the prober that gave them.
func (s *session) probe(ctx context.Context, prober *build.Worker) error {
	stage := s.Progress.Start("probing", 0)
	defer stage.End()
	var codecs []unit.Codec
	for _, codec := range s.plan.Probed() {
		if failure, missing := prober.Failure(codec.Uncompressed()); missing {
			s.note(fmt.Sprintf("%s was not probed: %s", codec, failure.Reason))
		} else {
			codecs = append(codecs, codec)
		}
	}

	question := fmt.Sprint(codecs, s.config.MemoryGB)
	if json.Unmarshal(s.Builder.Recall(prober, question), &s.doc.Probes) == nil {
		return nil
	}
	d, err := measure.Describe(ctx, s.executor(prober), protocol.Input{})
	if err != nil {
		return err
	}
	var units []unit.Unit
	for _, codec := range codecs {
		for _, name := range d.Probes {
			units = append(units, unit.Unit{Codec: codec, Probe: name})
		}
	}

	found, timedOut := map[unit.Unit]result.Probe{}, false
	lanes := plan.Lanes(units, min(runtime.GOMAXPROCS(0), 4))
	err = measure.VerifyLanes(ctx, s.executor(prober), protocol.Job{Task: protocol.Verify}, lanes, func(u unit.Unit, v protocol.Verdict) {
		found[u] = measure.Probe(u, v)
		timedOut = timedOut || v.TimedOut
	})
	if err != nil {
		return err
	}
	for _, u := range units {
		s.doc.Probes = append(s.doc.Probes, found[u])
	}
	if timedOut {
		return nil
	}
	answer, err := json.Marshal(s.doc.Probes)
	if err != nil {
		return err
	}
	return s.Builder.Remember(prober, question, answer)
}
