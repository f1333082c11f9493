package exportproof

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"serbench/support/readback"
	"serbench/support/values/differ"
	"serbench/support/values/snapshot"
	"serbench/worker/check/roundtrip"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
)

// An examiner finds out, by trying them, which unusual values a package does not read back.
type examiner struct {
	sides
	rules    readback.Rules
	aliases  bool // a decoded value has referred to its input
	unmarked bool // invalid text has been changed without a trace in the bytes
	failed   map[readback.Hazard][]string
}

// examine fills in the proof's rules. ordinary is a record with every field filled.
func (s sides) examine(proof *protocol.Proof, job protocol.Proving, set *variation.Set, ordinary reflect.Value) {
	e := &examiner{sides: s, failed: map[readback.Hazard][]string{}}
	e.rules = readback.Rules{Tags: job.Traits.Tags, Generated: job.Generated, IsTable: s.isTable, IsMessage: job.Traits.ByDescriptor}
	if e.rules.IsMessage {
		proof.Rules = e.rules
		return
	}
	for _, site := range set.All {
		if t := site.Type; delegated(t, job.Methods) && !slices.Contains(e.rules.Delegated, t.String()) {
			e.rules.Delegated = append(e.rules.Delegated, t.String())
		}
	}
	if data, err := e.write(ordinary); err == nil {
		losses, _ := e.losses(ordinary, data) // verification has reported an error
		for _, loss := range losses {
			e.rules.Known = append(e.rules.Known, loss.Path+" "+loss.Kind)
		}
	}

	tried := map[string]bool{}
	for _, site := range set.All {
		if tried[site.Context()] || site.Inside(func(t reflect.Type) bool { return delegated(t, job.Methods) }) {
			continue
		}
		tried[site.Context()] = true
		for _, t := range trials(site) {
			// A key that is NaN, or a list, cannot be looked up at all.
			if !site.IsKey || t.value.Comparable() && t.hazard != readback.NotFinite {
				e.try(site.In(ordinary).With(t.value).Elem(), site, t.hazard)
			}
		}
	}
	e.rules.MarksText = e.rules.Changes&readback.InvalidText != 0 && job.Traits.Format == "JSON" && !e.unmarked
	e.rules.Always = slices.ContainsFunc(set.Small, e.slipsThrough)
	proof.Rules, proof.Aliases, proof.CannotHold = e.rules, e.aliases, e.cannotHold()
}

// delegated reports whether t has one of the methods with which the codec lets a type marshal itself.
func delegated(t reflect.Type, methods []string) bool {
	if t.PkgPath() == "" || t == reflect.TypeFor[time.Time]() || strings.HasPrefix(t.PkgPath(), "encoding/json") {
		return false
	}
	return slices.ContainsFunc(methods, func(name string) bool { _, ok := reflect.PointerTo(t).MethodByName(name); return ok })
}

func (e *examiner) try(record reflect.Value, site variation.Site, h readback.Hazard) {
	data, err := e.write(record)
	if err != nil {
		e.rules.Refuses |= h
	} else if losses, err := e.losses(record, data); err != nil || len(losses) > 0 {
		e.rules.Changes |= h
		e.unmarked = e.unmarked || h == readback.InvalidText && !readback.HasMarkedText(data)
	} else {
		return
	}
	const mostPaths = 4
	if paths := e.failed[h]; len(paths) < mostPaths && !slices.Contains(paths, site.Path()) {
		e.failed[h] = append(paths, site.Path())
	}
}

// slipsThrough reports whether the rules so far would let a record be written with a loss.
func (e *examiner) slipsThrough(record reflect.Value) bool {
	data, err := e.write(record)
	if err != nil {
		return false
	}
	losses, err := e.losses(record, data)
	return (err != nil || len(losses) > 0) && !e.rules.Flags(record)
}

func (e *examiner) write(record reflect.Value) ([]byte, error) {
	side, v := e.side(record)
	return side.Write(v.Addr())
}

// losses returns how what is read from data differs from record.
func (e *examiner) losses(record reflect.Value, data []byte) ([]differ.Change, error) {
	side, _ := e.side(record)
	input, back := bytes.Clone(data), reflect.New(side.Type)
	if err := panics.Catch(func() error { return side.Unmarshal(input, back.Interface()) }); err != nil {
		return nil, err
	}
	got := back.Elem()
	if e.isTable {
		if got.Len() != 1 {
			return nil, errors.New("the number of records has changed")
		}
		got = got.Index(0)
	}
	losses, before := e.rules.Losses(record, got), snapshot.Take(side.Model, got)
	roundtrip.Scramble(input)
	e.aliases = e.aliases || !reflect.DeepEqual(before, snapshot.Take(side.Model, got))
	return losses, nil
}

// cannotHold words the values that Go can put in the type, and that the package will refuse.
func (e *examiner) cannotHold() (lines []string) {
	for h := range (e.rules.Changes | e.rules.Refuses).Each() {
		lines = append(lines, fmt.Sprintf("may refuse to write %s, for example at %s", h, strings.Join(e.failed[h], ", ")))
	}
	return lines
}
