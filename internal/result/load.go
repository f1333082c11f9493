package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"serbench/worker/bench"
	"serbench/worker/unit"
)

// Parse reads a saved document, and checks all that its renderings rely on.
func Parse(data []byte) (*Document, error) {
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, fmt.Errorf("not a result, or a damaged one: %w", err)
	}
	if head.Version > Version {
		return nil, fmt.Errorf("a result of version %d, and this serbench reads up to %d; upgrade it", head.Version, Version)
	}
	d := new(Document)
	if err := json.Unmarshal(data, d); err != nil {
		return nil, fmt.Errorf("a damaged result: %w", err)
	}
	if d.Version < 1 || len(d.Rows) == 0 {
		return nil, errors.New("not a result: it has no version or no rows")
	}
	for i, r := range d.Rows {
		if err := r.check(); err != nil {
			return nil, fmt.Errorf("a damaged result: row %d %w", i+1, err)
		}
		if !slices.ContainsFunc(d.Codecs, func(c Codec) bool { return c.Name == r.Codec }) {
			d.Codecs = append(d.Codecs, Codec{Name: r.Codec, Label: r.Codec.String()})
		}
		if r.Findings == nil {
			d.migrate(&d.Rows[i])
		}
		if d.Rows[i].ReleasedFields = (ReleasedFields{}); r.Switch != nil {
			r.Switch.Differences = nil
		}
	}
	d.Complete()
	return d, nil
}

func (r Row) check() error {
	switch {
	case r.Codec.Library == "" || r.Mode == "" || r.Records < 1 || r.TotalBytes < 0:
		return errors.New("lacks a codec, a mode, records or a size")
	case !slices.Contains(bench.Modes(), r.Mode):
		return fmt.Errorf("has the mode %q, which this serbench does not know", r.Mode)
	case !r.Status.Works() && r.Status != Unsupported && r.Status != Failed:
		return fmt.Errorf("has the status %q", r.Status)
	case !r.Status.Works() && len(r.Ops) > 0:
		return errors.New("has times, though it did not work")
	}
	for name, op := range r.Ops {
		bad := len(op.SamplesNS) == 0 || op.MedianNS <= 0 || slices.ContainsFunc(op.SamplesNS, func(ns float64) bool { return ns <= 0 })
		if bad || len(op.SamplesNS) != r.Rounds() || len(r.Decoding().SamplesNS) != r.Rounds() {
			return fmt.Errorf("has missing or impossible times for %q", name)
		}
	}
	return nil
}

// Codec returns the description of a row's codec.
func (d *Document) Codec(name unit.Codec) Codec {
	if i := slices.IndexFunc(d.Codecs, func(c Codec) bool { return c.Name == name }); i >= 0 {
		return d.Codecs[i]
	}
	return Codec{Name: name, Label: name.String()}
}

// Probe returns what a codec did on a probe, if that was run.
func (d *Document) Probe(codec unit.Codec, name unit.Probe) (Probe, bool) {
	i := slices.IndexFunc(d.Probes, func(p Probe) bool { return p.Codec == codec && p.Probe == name })
	if i < 0 {
		return Probe{}, false
	}
	return d.Probes[i], true
}

// probeOf is [Document.Probe] for one that could apply. A :reuse variant shares the plain codec's.
func (d *Document) probeOf(codec unit.Codec, name unit.Probe) (Probe, bool) {
	p, found := d.Probe(codec, name)
	if !found {
		p, found = d.Probe(codec.Wire(), name)
	}
	return p, found && p.Verdict != NotRun
}
