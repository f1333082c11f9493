package worker

import (
	"path/filepath"
	"reflect"

	"serbench/support/values/snapshot"
	"serbench/worker/check/evolution"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/unit"
)

// Two versions of a type can't be in one program, so their workers meet through files.

// withValues returns a record for each of the snapshots in a file. Where those have no value
// for a field, or one that doesn't fit, it keeps that of the loaded records.
func withValues[T any](loaded records.Loaded[T], path string) (records.Loaded[T], error) {
	snapshots, err := protocol.LoadFile[[]any](path)
	all := make([]T, len(snapshots))
	copy(all, loaded.Records)
	for i, snap := range snapshots {
		evolution.Restore(loaded.Model, reflect.ValueOf(&all[i]).Elem(), snap)
	}
	return records.Loaded[T]{Records: all, Model: loaded.Model}, err
}

func (w worker[T]) exchangeFile(u unit.Unit) string {
	return filepath.Join(w.Job.Exchange.Dir, u.Codec.FileName()+".json")
}

// leave saves the records' values, or what each unit writes.
func (w worker[T]) leave() error {
	if path := w.Job.Exchange.Values; path != "" {
		return protocol.SaveFile(path, snapshot.Take(w.Model, reflect.ValueOf(w.Records)))
	}
	keep := w.subject().Keeper(w.Job.Exchange)
	return w.eachUnit(func(u unit.Unit) (protocol.Verdict, error) {
		return protocol.Verdict{}, protocol.SaveFile(w.exchangeFile(u), keep(u.Codec))
	})
}

// collect reads what the other version left.
func (w worker[T]) collect(u unit.Unit) (v protocol.Verdict, err error) {
	kept, err := protocol.LoadFile[[]protocol.Kept](w.exchangeFile(u))
	v.Compared, v.Findings = len(kept), evolution.Check(w.subject().Codec(u.Codec), kept, w.Job.Exchange.Moved)
	return v, err
}
