package exportproof

import (
	"cmp"
	"reflect"
	"slices"

	"serbench/support/migrate"
	"serbench/worker/check/evolution"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
)

// Counts has the form of the package's own type of that name.
type Counts = migrate.Counts

// A migration is the part of a package that deals with its old format.
type migration struct {
	reads func() Counts
	old   codec.Dynamic
}

// proveMigration writes values in each format, and goes by the package's own counters to see which one it
// takes them for. kept are those that the next export is to read too.
func (s sides) proveMigration(proof *protocol.Proof, from string, set *variation.Set, kept []reflect.Value, fakes reflect.Value) {
	proof.New.From = from
	var refusal error
	for _, v := range kept {
		k, err := evolution.KeepValue(s.migration.old, v)
		if refusal = cmp.Or(refusal, err); err == nil {
			proof.New.Old = append(proof.New.Old, k)
		}
	}
	if proof.New.Old == nil {
		proof.Confused = "the old codec carries none of the values that were tried: " + refusal.Error()
		return
	}

	all := slices.Clone(kept)
	for _, record := range fakes.Seq2() {
		all = append(all, record)
	}
	tried := map[string]bool{}
	for _, site := range set.All {
		if tried[site.Context()] {
			continue
		}
		tried[site.Context()] = true
		for _, t := range trials(site) {
			if !site.IsKey {
				all = append(all, site.In(kept[0]).With(t.value).Elem())
			}
		}
	}
	for _, v := range all {
		proof.Confused = cmp.Or(proof.Confused, s.confusion(proof, v))
	}
}

func (s sides) confusion(proof *protocol.Proof, v reflect.Value) string {
	m := s.migration
	if data, err := m.old.Write(v.Addr()); err == nil {
		if _, err := m.old.Read(data); err == nil && s.counted(data) != (Counts{Old: 1}) {
			return "an old value is taken for a new one"
		}
	}
	data, err := s.message.Write(v.Addr())
	isAmbiguous := err != nil && err.Error() == migrate.ErrAmbiguous.Error() // the package has its own copy of that
	if isAmbiguous || err == nil && s.counted(data).Old > 0 {
		return "a new value is taken for an old one"
	}
	if err == nil {
		_, err = m.old.Read(data)
		proof.OldMisreads = proof.OldMisreads || err == nil
	}
	return ""
}

// counted returns the reads that the package counts for data.
func (s sides) counted(data []byte) Counts {
	before := s.migration.reads()
	_, _ = s.message.Read(data) // a failure counts as neither
	after := s.migration.reads()
	return Counts{Old: after.Old - before.Old, New: after.New - before.New}
}
