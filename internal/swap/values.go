package swap

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/worker/protocol"
	"serbench/worker/swap"
)

// mostData is how many values are taken from -data, and mostDataBytes how much of the file is read for them.
const (
	mostData      = 200
	mostDataBytes = 64 << 20
)

// useValues leaves the real values where the workers find them, and gives the libraries what the tests' calls showed.
// The values are in the temporary folder, so they last only as long as the run.
func (s *swapper) useValues(observed []swap.Observation, libraries []*target) error {
	s.result.Observed = len(observed)
	for _, o := range observed {
		for _, t := range libraries {
			for _, f := range o.Findings[t.name] {
				t.add(result.Located{Finding: f, Type: o.Name, Position: s.Position(token.Position{Filename: filepath.FromSlash(o.File), Line: o.Line}), FromTests: true})
			}
		}
	}
	samples := swap.SamplesOf(observed)
	if s.config.Data != "" {
		values, err := readValues(s.config.Data)
		if err != nil {
			return &module.Error{Reason: "-data: " + err.Error()}
		}
		samples[swap.AnyType] = swap.Sample{Read: values}
	}
	if len(samples) == 0 {
		return nil
	}
	s.samples = filepath.Join(s.Temp, "samples.json")
	return protocol.SaveFile(s.samples, samples)
}

// readValues returns the first JSON values in a file. The elements of a list are values too.
func readValues(name string) (values [][]byte, err error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	dec := json.NewDecoder(transform.NewReader(io.LimitReader(f, mostDataBytes), unicode.BOMOverride(transform.Nop)))
	for len(values) < mostData {
		var value json.RawMessage
		if err := dec.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: value %d: %w; swap takes JSON or JSON Lines, and reads at most %d MB", name, len(values)+1, err, mostDataBytes>>20)
		}
		var elements []json.RawMessage
		_ = json.Unmarshal(value, &elements) // it need not be a list
		values = append(values, value)
		for _, element := range elements[:min(len(elements), mostData)] {
			values = append(values, element)
		}
	}
	return values, nil
}

// add gives the target a finding, or the option that removes it.
func (t *target) add(l result.Located) {
	if l.FixedBy == "" {
		l.Severity = l.Class().Severity
		t.Findings = append(t.Findings, l)
		return
	}
	if field := l.Field(); !slices.Contains(t.fields[l.FixedBy], field) {
		t.options[l.FixedBy], t.fields[l.FixedBy] = true, append(t.fields[l.FixedBy], field)
	}
}
