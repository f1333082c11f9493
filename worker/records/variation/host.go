package variation

import (
	"iter"
	"reflect"
	"slices"

	"serbench/support/values"
)

// A Host is a record in which a site can be given any value.
type Host struct {
	site   Site
	record reflect.Value
	filled bool // the structs that have to be made get example values, and not zeros
}

// Hosts yields records for a site, the plainest first. A type's own methods may write a
// field only when its neighbours have certain values, or refuse a zero, so no one will do.
func (s *Set) Hosts(site Site) iter.Seq[Host] {
	return func(yield func(Host) bool) {
		_ = yield(Host{site, reflect.Zero(s.root), false}) &&
			yield(Host{site, filled(s.model, s.root, 0), true}) &&
			yield(s.Host(site))
	}
}

// Host returns one of the user's records, if possible one that fills the site.
func (s *Set) Host(site Site) Host {
	i := slices.IndexFunc(s.Small, site.FilledIn)
	return Host{site, s.Small[max(i, 0)], true}
}

// In returns a given record as the site's host.
func (s Site) In(record reflect.Value) Host { return Host{s, record, true} }

// With returns a pointer to a copy of the record that has v at the site.
func (h Host) With(v reflect.Value) reflect.Value {
	return h.change(h.site.steps, func(at reflect.Value) { at.Set(v) })
}

// WithKeys is [Host.With] for a map's keys: it gets an entry for each.
func (h Host) WithKeys(keys []reflect.Value) reflect.Value {
	return h.change(h.site.steps[:len(h.site.steps)-1], func(at reflect.Value) {
		_, elem := h.entry(at)
		at.Set(reflect.MakeMap(at.Type()))
		for _, key := range keys {
			at.SetMapIndex(key, elem)
		}
	})
}

func (h Host) change(steps []step, change func(reflect.Value)) reflect.Value {
	record := h.site.model.ShallowCopy(h.record)
	h.descend(record, steps, change)
	return record.Addr()
}

// descend follows steps from the addressable v. It copies what it passes through, so
// that the host stays as it is, and makes what is missing.
func (h Host) descend(v reflect.Value, steps []step, change func(reflect.Value)) {
	if len(steps) == 0 {
		change(v)
		return
	}
	next, rest := steps[0], steps[1:]
	switch next.kind {
	case intoField:
		next.field.Update(v, func(field reflect.Value) { h.descend(field, rest, change) })
	case intoElement:
		if v.Kind() == reflect.Slice {
			elem := h.fresh(next.typ)
			if v.Len() > 0 {
				elem = v.Index(0)
			}
			v.Set(reflect.Append(reflect.Zero(v.Type()), elem))
		}
		h.descend(v.Index(0), rest, change)
	case intoPointer, intoInterface:
		inner := h.fresh(next.typ)
		if !v.IsNil() && v.Elem().Type() == next.typ {
			inner = h.site.model.ShallowCopy(v.Elem())
		}
		h.descend(inner, rest, change)
		if next.kind == intoPointer {
			inner = inner.Addr()
		}
		v.Set(inner)
	case intoKey, intoValue:
		key, elem := h.entry(v)
		if next.kind == intoKey {
			h.descend(key, rest, change)
		} else {
			h.descend(elem, rest, change)
		}
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, elem)
	}
}

// entry returns a copy of an entry of a map, or else a new one.
func (h Host) entry(m reflect.Value) (key, elem reflect.Value) {
	if entries := m.MapRange(); entries.Next() {
		return values.ShallowCopy(entries.Key()), values.ShallowCopy(entries.Value())
	}
	elem = h.fresh(m.Type().Elem())
	if elem.Kind() == reflect.Pointer { // some libraries refuse a nil there
		elem.Set(h.fresh(elem.Type().Elem()).Addr())
	}
	return filled(h.site.model, m.Type().Key(), 0), elem
}

func (h Host) fresh(t reflect.Type) reflect.Value {
	if h.filled {
		return filled(h.site.model, t, 0)
	}
	return reflect.New(t).Elem()
}

// FilledIn reports whether a record has a value other than zero at the site.
func (s Site) FilledIn(record reflect.Value) bool {
	_, found := find(record, s.steps)
	return found
}

// find returns a value other than zero that steps lead to from v.
func find(v reflect.Value, steps []step) (reflect.Value, bool) {
	if len(steps) == 0 {
		return v, !v.IsZero()
	}
	next, rest := steps[0], steps[1:]
	switch next.kind {
	case intoField:
		field := next.field.Get(values.Addressable(v))
		if !field.CanInterface() {
			field = values.Settable(field)
		}
		return find(field, rest)
	case intoPointer, intoInterface:
		if !v.IsNil() && v.Elem().Type() == next.typ {
			return find(v.Elem(), rest)
		}
	default:
		for key, inner := range v.Seq2() {
			if next.kind == intoKey {
				inner = key
			}
			if found, ok := find(inner, rest); ok {
				return found, true
			}
		}
	}
	return v, false
}
