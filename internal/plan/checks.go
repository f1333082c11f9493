package plan

import (
	"serbench/internal/catalog"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// Checks returns the units that hold one codec against the baseline. A JSON codec always
// has a sample's own bytes to read, if there are any.
func (p Plan) Checks(e catalog.Entry, jsonSample bool) []unit.Unit {
	checks := []unit.Check{unit.Inspect}
	switch {
	case e.IsTable(): // it shares its format with no other codec
	case e.Format.Name == p.BaselineEntry.Format.Name:
		checks = append(checks, unit.CompareRecords, unit.CompareEdgeCases, unit.CompareStreams)
	case jsonSample && e.Format.Syntax == wireformat.JSON:
		checks = append(checks, unit.CompareRecords)
	}
	var units []unit.Unit
	for _, check := range checks {
		units = append(units, unit.Unit{Codec: e.Codec, Check: check})
	}
	return units
}

// SameFormat reports whether what reads the baseline's bytes could read a row's: they
// are in one format, inside one kind of compression or none.
func (p Plan) SameFormat(e catalog.Entry, compression unit.Compression) bool {
	ours, _ := e.Compressor(compression)
	theirs, _ := p.BaselineEntry.Compressor(p.Baseline.Compression)
	return e.Format.Name == p.BaselineEntry.Format.Name && ours.Extension == theirs.Extension
}
