package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/schema"
	"serbench/support/values/fieldnames"
)

// A Rule returns why a library can't express a type, or "" if it can.
type Rule func(t *schema.Type) string

// Refusal returns why the row can't carry values of type root, naming the
// field, or "" if it can.
func (e Entry) Refusal(root *schema.Type) string {
	root = e.Carried(root)
	reason := ""
	if e.RefuseRoot != nil {
		reason = e.RefuseRoot(root)
	}
	if e.seesNoFields() {
		return reason
	}
	e.walk(root, func(path string, t *schema.Type) {
		why := ""
		switch {
		case t.Sealed && e.Generated():
			why = t.String() + " is private to its package, so generated code cannot name it"
		case e.delegatesTo(t) != "":
		case len(t.Shadowed) > 0 && e.Generated():
			why = fmt.Sprintf("%s embeds an unexported struct whose field %s is hidden by another, so generated code cannot reach it", t, t.Shadowed[0])
		case t.Kind == schema.Unsupported && !slices.Contains(e.Tolerates, t.Is):
			why = fmt.Sprintf("%s is %s", t, t.Is)
			if t.Is == schema.Oneof { // whose type has no name that the user gave it
				why = "it is " + string(t.Is)
			}
		default:
			for _, rule := range e.Refuse {
				why = cmp.Or(why, rule(t))
			}
		}
		if reason == "" && why != "" {
			reason = path + ": " + why
		}
	})
	return reason
}

// Takes reports whether the row has functions for a type. Those of the user's may be for one alone.
func (e Entry) Takes(t *schema.Type) bool {
	if e.Adapter.Kind != Own {
		return true
	}
	if e.Adapter.Functions.Spell == nil {
		return false
	}
	_, _, ok := e.Adapter.Functions.Spell(t)
	return ok
}

// seesNoFields reports whether the row's code isn't written from the model of the type.
func (e Entry) seesNoFields() bool { return e.Adapter.Kind == Own || e.Adapter.ByDescriptor }

// Delegates returns the methods in root, such as order.Status.MarshalText, that the row
// calls although it could see their types' fields. Its figures then time those too.
func (e Entry) Delegates(root *schema.Type) []string {
	var methods []string
	e.walk(root, func(_ string, t *schema.Type) {
		if method := e.delegatesTo(t); method != "" && t.Kind != schema.Opaque && t.Kind != schema.Time {
			methods = append(methods, t.String()+"."+method)
		}
	})
	return methods
}

// MarshalMethods names the methods with which the library lets a type marshal itself.
func (e Entry) MarshalMethods() (names []string) {
	for _, c := range slices.Concat(e.OwnMethods, schema.Conventions()) {
		if c.Methods == 0 || e.Calls.Has(c.Methods) {
			names = append(names, c.Marshal)
		}
	}
	return names
}

// Carried returns the type as the row's code is written for it. Generated code leaves out the
// fields that JSON hides, except for those that a tag keeps.
func (e Entry) Carried(root *schema.Type) *schema.Type {
	if !e.Generated() || e.ReadsJSONTags() || e.seesNoFields() {
		return root
	}
	return schema.Keeping(root, func(f schema.Field) bool { return fieldnames.IsKept(f.Tag, e.Tags) })
}

// delegatesTo returns the method of t's that the library encodes it with, or "".
func (e Entry) delegatesTo(t *schema.Type) string {
	if i := slices.IndexFunc(e.OwnMethods, t.Follows); i >= 0 {
		return e.OwnMethods[i].Marshal
	}
	return (t.Methods & e.Calls).Preferred().Marshal
}

// walk visits the types in root that the row gets to see.
func (e Entry) walk(root *schema.Type, visit func(path string, t *schema.Type)) {
	tags := e.Tags
	if e.Generated() {
		tags = append([]string{"json"}, tags...) // generated code carries only the data
	}
	schema.Walk(root, tags, func(path string, t *schema.Type) bool {
		visit(path, t)
		return e.delegatesTo(t) == ""
	})
}

func refuseInJSON(t *schema.Type) string {
	if t.Kind != schema.Map {
		return ""
	}
	if k := t.Key; k.Kind == schema.String || k.Kind == schema.Int || k.Kind == schema.Uint || k.Methods.Has(schema.TextMethods) {
		return ""
	}
	return "a " + t.Key.String() + " cannot be a key in JSON"
}

func refuseRecursion(t *schema.Type) string {
	if t.IsRecursive() {
		return t.String() + " is recursive, and columns have a fixed depth"
	}
	return ""
}

func refuseAllButStructs(t *schema.Type) string {
	if t.Kind != schema.Struct {
		return "its rows are structs, and a record is a " + t.String()
	}
	return ""
}
