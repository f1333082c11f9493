package emit

import (
	"iter"
	"slices"
	"strings"

	"serbench/internal/schema"
)

// A Worklist holds the types for which code has been called but not yet
// written. The zero value is empty.
type Worklist struct {
	seen  map[string]bool
	types []*schema.Type
	next  int
}

// Add lists [Plain](t), unless it has been listed before.
func (w *Worklist) Add(t *schema.Type) {
	if t = Plain(t); !w.seen[t.Go] {
		if w.seen == nil {
			w.seen = map[string]bool{}
		}
		w.seen[t.Go] = true
		w.types = append(w.types, t)
	}
}

// Drain yields the types not yet yielded, including those added meanwhile.
func (w *Worklist) Drain() iter.Seq[*schema.Type] {
	return func(yield func(*schema.Type) bool) {
		for w.next < len(w.types) {
			w.next++
			if !yield(w.types[w.next-1]) {
				return
			}
		}
	}
}

// Pending reports whether [Worklist.Drain] would yield anything.
func (w *Worklist) Pending() bool { return w.next < len(w.types) }

// All returns every type ever listed.
func (w *Worklist) All() []*schema.Type { return w.types }

// A Member is a field of a message, table or record in a schema language.
type Member struct {
	Name  string // in snake_case, and unique in its record
	Index int    // counts from 0
	Type  *schema.Type
	Expr  Expr // where its value is
}

// NilMarker names the member that marks a record as standing for a nil pointer.
// Formats whose lists can't hold a null give one to each [schema.Schema.Nilable]
// struct; it takes no space unless it is set.
const NilMarker = "nil_element"

// Members lays out the value that v points to as a record. A struct has a member
// for each field; any other type is wrapped as the only member. A name for which
// reserved, if given, returns true is changed.
func Members(t *schema.Type, reserved func(name string) bool) []Member {
	if t.Kind != schema.Struct {
		return []Member{{Name: "value", Type: t, Expr: "*v"}}
	}
	var names schema.Namespace
	names.Claim(NilMarker)
	members := make([]Member, len(t.Fields))
	for i, f := range t.Fields {
		name := schema.Snake(f.Name)
		if reserved != nil && reserved(name) {
			name = "the_" + name
		}
		members[i] = Member{Name: names.Claim(name), Index: i, Type: f.Type, Expr: Expr("v").Dot(f.Name)}
	}
	return members
}

// EntryMembers lays out one entry of a map, whose parts k and v point to.
func EntryMembers(t *schema.Type) []Member {
	return []Member{{Name: "key", Type: t.Key, Expr: "*k"}, {Name: "value", Index: 1, Type: t.Elem, Expr: "*v"}}
}

// VariantMembers lays out `any` as a union, whose current value is x.
func VariantMembers() []Member {
	var members []Member
	for i, v := range schema.Variants() {
		members = append(members, Member{Name: schema.Snake(v.Name) + "_value", Index: i, Type: v.Type, Expr: "x"})
	}
	return members
}

// SwitchAny writes a switch on what the `any` *v holds, which it calls x. It is
// given the code for nil and for other types, and has onVariant write the rest.
func SwitchAny(f *File, onNil string, onVariant func(m Member), onOther string) {
	f.P("switch x := (*v).(type) {\ncase nil:\n%s", strings.TrimSpace(onNil))
	for i, m := range VariantMembers() {
		for _, t := range append([]*schema.Type{m.Type}, schema.Variants()[i].Also...) {
			f.P("case %s:", t.Go)
			m.Type = t
			onVariant(m)
		}
	}
	f.P("default:\n%s\n}", strings.TrimSpace(onOther))
}

// Numbered gives a struct's members their slots as Index. Other types' are left as they are.
func Numbered(s *schema.Schema, t *schema.Type, members []Member) []Member {
	for i, slot := range s.Slots(t).Fields {
		members[i].Index = slot
	}
	return members
}

// Declared returns what a schema declares for numbered members: them and any nil
// marker in order of slot, and the slots that are retired.
func Declared(s *schema.Schema, t *schema.Type, members []Member) (all []Member, retired []int) {
	slots := s.Slots(t)
	if s.Nilable(t) {
		members = append(members, Member{Name: NilMarker, Index: slots.Nil, Type: schema.Basic(schema.Bool, 0)})
	}
	for slot := range slots.Count {
		if !slices.ContainsFunc(members, func(m Member) bool { return m.Index == slot }) {
			retired = append(retired, slot)
		}
	}
	slices.SortFunc(members, func(a, b Member) int { return a.Index - b.Index })
	return members, retired
}

// A Writer is a file that gets functions for each type that its code calls for.
type Writer struct {
	*File
	Schema    *schema.Schema
	Functions Worklist
}

// Need lists t among the types to write functions for, and returns its name.
func (w *Writer) Need(t *schema.Type) string {
	w.Functions.Add(t)
	return w.Schema.Name(t)
}
