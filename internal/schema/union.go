package schema

// A Variant is one of the things that an `any` can hold in a format that needs
// a schema. Such formats spell `any` as a union of all of them, and of nil.
type Variant struct {
	Name string
	Type *Type
	// Also lists common Go types that are converted to Type without reflection.
	Also []*Type
}

// Variants returns the members of the union. Their order is on the wire.
func Variants() []Variant {
	return []Variant{
		{Name: "Bool", Type: Basic(Bool, 0)},
		{Name: "Int", Type: Basic(Int, 64), Also: []*Type{Basic(Int, 0)}},
		{Name: "Uint", Type: Basic(Uint, 64)},
		{Name: "Float", Type: Basic(Float, 64)},
		{Name: "String", Type: Basic(String, 0)},
		{Name: "Bytes", Type: Basic(Bytes, 0)},
		{Name: "Time", Type: Basic(Time, 0)},
		{Name: "List", Type: ListOf(Basic(Any, 0))},
		{Name: "Map", Type: MapOf(Basic(String, 0), Basic(Any, 0))},
	}
}
