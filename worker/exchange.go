package worker

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
	"serbench/worker/restore"
	"serbench/worker/unit"
)

// Two versions of a type can't be in one program, so their workers meet through files.

// mostExchanged is how many of the records are read across versions.
const mostExchanged = 1000

func saveFile[T any](path string, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return protocol.Halt(os.WriteFile(path, data, 0o600))
}

func loadFile[T any](path string) (v T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	return v, protocol.Halt(err)
}

// withValues returns a record for each of the snapshots in a file. Where those have no value
// for a field, or one that doesn't fit, it keeps that of records.
func withValues[T any](records []T, path string) ([]T, error) {
	snapshots, err := loadFile[[]any](path)
	all := make([]T, len(snapshots))
	copy(all, records)
	for i, snap := range snapshots {
		restore.Onto(reflect.ValueOf(&all[i]).Elem(), snap, nil)
	}
	return all, err
}

func (w worker[T]) side(c unit.Codec) compat.Side {
	return compat.Side{Dynamic: w.row(c).dynamic(), Traits: w.job.Checking.Codecs[c]}
}

func (w worker[T]) exchangeFile(u unit.Unit) string {
	return filepath.Join(w.job.Exchange.Dir, u.Codec.FileName()+".json")
}

// leave saves the records' values, or what each unit writes for them and for a record that
// has every field filled.
func (w worker[T]) leave(records []T) error {
	if path := w.job.Exchange.Values; path != "" {
		return saveFile(path, values.Snapshot(reflect.ValueOf(records)))
	}
	set := variation.New(reflect.ValueOf(records), w.job.Input.Seed)
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		side := w.side(u.Codec)
		works := func(record reflect.Value) bool { _, err := side.KeepValue(record); return err == nil }
		full := set.Full(works)
		if w.job.Exchange.Extremes {
			full = append(full, set.Constants(w.job.Exchange.Declared, works)...)
		} else {
			full = full[:1]
		}
		var kept []protocol.Kept
		keep := func(record reflect.Value) {
			if k, err := side.KeepValue(record); err == nil { // verifying reports on one that fails
				kept = append(kept, k)
			}
		}
		for i := 0; i < len(records); i += 1 + len(records)/(mostExchanged+1) {
			keep(reflect.ValueOf(&records[i]).Elem())
		}
		for _, record := range full {
			keep(record)
		}
		if err := saveFile(w.exchangeFile(u), kept); err != nil {
			return err
		}
		w.send(protocol.Event{Unit: u, Verdict: new(protocol.Verdict)})
	}
	return nil
}

// collect reads what the other version left.
func (w worker[T]) collect() error {
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		kept, err := loadFile[[]protocol.Kept](w.exchangeFile(u))
		if err != nil {
			return err
		}
		crossing := protocol.Crossing{Compared: len(kept), Differences: w.side(u.Codec).ReadKept(kept, w.job.Exchange.Moved)}
		w.send(protocol.Event{Unit: u, Verdict: &protocol.Verdict{Crossing: &crossing}})
	}
	return nil
}
