package values

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"serbench/support/values/fieldnames"
)

// A Field is a field of a struct or of a message.
type Field struct {
	// For a message's field, Type is that of the values that [Field.Get] returns. Name and Tag are
	// those of the generated Go field, if there is one.
	reflect.StructField
	// Step is its part of a path, such as ".Price".
	Step   string
	IsData bool

	// These are set only for a message's field.
	Accessor
	ProtoName string
	IsExtra   bool // it is an extension or the unknown fields, which the message does not declare
}

// An Accessor reads and writes one field of an addressable message.
type Accessor interface {
	Has(message reflect.Value) bool
	// Load returns the field as a Go value, which is zero if the field is not set.
	Load(message reflect.Value) reflect.Value
	Store(message, value reflect.Value)
}

// Get returns the field of the struct v. Only [Field.Update] may change it.
func (f *Field) Get(v reflect.Value) reflect.Value {
	if f.Accessor != nil {
		return f.Load(Addressable(v))
	}
	return v.Field(f.Index[0])
}

// IsUnset reports whether v is a message that lacks the field. A Go struct has all its fields.
func (f *Field) IsUnset(v reflect.Value) bool { return f.Accessor != nil && !f.Has(Addressable(v)) }

// Update lets change set the field of the addressable v, even if the field is unexported.
func (f *Field) Update(v reflect.Value, change func(field reflect.Value)) {
	if f.Accessor == nil {
		change(Settable(v.Field(f.Index[0])))
		return
	}
	field := ShallowCopy(f.Load(v))
	change(field)
	f.Store(v, field)
}

// goFields holds views of one struct type's fields.
type goFields struct {
	all, data []Field
	// stored is data, except that for a closed message it has the private fields that hold its data.
	stored []Field
}

var goFieldsByType sync.Map // from a reflect.Type to its *goFields

func goFieldsOf(t reflect.Type) *goFields {
	if known, ok := goFieldsByType.Load(t); ok {
		return known.(*goFields)
	}
	fields := new(goFields)
	for f := range AllFields(t) {
		field := Field{StructField: f, Step: Model{}.Step(f), IsData: IsData(f)}
		if fields.all = append(fields.all, field); field.IsData {
			fields.data = append(fields.data, field)
		}
		if name, ok := strings.CutPrefix(f.Name, ClosedFieldPrefix); ok {
			fields.stored = append(fields.stored, Field{StructField: f, Step: "." + name, IsData: true})
		}
	}
	if !IsClosedMessage(t) {
		fields.stored = fields.data
	}
	goFieldsByType.Store(t, fields)
	return fields
}

// DataFields returns the Go fields of a struct type that hold data. The caller must not change the slice.
func DataFields(t reflect.Type) []Field { return goFieldsOf(t).data }

// AllFields yields every field of a struct type. It stands in for [reflect.Type.Fields], because
// an exported package must build with Go 1.24.
func AllFields(t reflect.Type) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		for i := range t.NumField() {
			if !yield(t.Field(i)) {
				return
			}
		}
	}
}

// IsData is [fieldnames.IsData] for a field that is seen through reflection.
func IsData(f reflect.StructField) bool {
	return fieldnames.IsData(f.Tag, f.IsExported(), embedded(f) != nil)
}

// embedded returns the struct that a field embeds, or nil.
func embedded(f reflect.StructField) reflect.Type {
	if t := Indirect(f.Type); f.Anonymous && t.Kind() == reflect.Struct {
		return t
	}
	return nil
}

func identity(t reflect.Type) string { return t.PkgPath() + " " + t.String() }

// describer shows package fieldnames the fields that list returns.
func describer(list func(reflect.Type) []Field) func(Field) fieldnames.Field[Field] {
	return func(f Field) fieldnames.Field[Field] {
		described := fieldnames.Field[Field]{Name: f.Name, Tag: f.Tag}
		if t := embedded(f.StructField); t != nil {
			described.Embeds, described.Inner = identity(t), list(t)
		}
		return described
	}
}

// JSONMembers is [fieldnames.JSON] for a struct type.
func JSONMembers(t reflect.Type) []fieldnames.Member[Field] {
	return fieldnames.JSON(identity(t), DataFields(t), describer(DataFields))
}

// Flatten is [fieldnames.Flatten] for a struct type, with the shallowest fields first.
func (m Model) Flatten(t reflect.Type, enter func(fieldnames.Field[Field]) bool) [][]Field {
	paths := fieldnames.Flatten(identity(t), m.Fields(t), describer(m.Fields), enter)
	slices.SortStableFunc(paths, func(a, b []Field) int { return len(a) - len(b) })
	return paths
}

// IsClosedMessage reports whether t is a message in protobuf's opaque API. Its data is in
// private fields, which can be copied, but only its methods can set.
func IsClosedMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && IsClosingTag(t.Field(0).Tag)
}

// ClosedFieldPrefix starts the name of each field that holds such a message's data.
const ClosedFieldPrefix = "xxx_hidden_"

// IsClosingTag reports whether a struct's first field has the tag of such a message.
func IsClosingTag(tag reflect.StructTag) bool {
	return strings.HasPrefix(tag.Get("protogen"), "opaque.")
}
