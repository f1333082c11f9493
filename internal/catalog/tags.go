package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench/internal/schema"
)

// Libraries returns what an input has to know about the entries.
func Libraries(entries []Entry) schema.Libraries {
	l := schema.Libraries{Reserved: []string{"Msgsize"}, FieldTag: fieldTag}
	for _, e := range entries {
		for _, c := range e.OwnMethods {
			if !slices.Contains(l.Conventions, c) {
				l.Conventions = append(l.Conventions, c)
			}
		}
	}
	return l
}

// fieldTag returns the tags for a field of an inferred type. The libraries that aren't
// named here read the json tag.
func fieldTag(key string, t *schema.Type, omit schema.Omit) reflect.StructTag {
	var json, msgp, others string
	// To msgpack and bson, omitempty means both nil and empty. Where only nil is to be left
	// out they don't get it, or the loss would be the tag's doing and not theirs.
	switch omit {
	case schema.OmitEmpty:
		json, msgp, others = ",omitempty", ",omitempty", ",omitempty"
	case schema.OmitNil:
		json, msgp = ",omitzero", ",omitempty"
	case schema.OmitNilAny:
		json, msgp = ",omitempty", ",omitempty"
	}
	msgpackKey := key
	if strings.Contains(key, ":") { // which would start an option's value
		msgpackKey = "'" + key + "'"
	}
	return reflect.StructTag(fmt.Sprintf(`json:"%s" msgpack:"%s" msg:"%s" bson:"%s" %s`,
		key+json, msgpackKey+others, key+msgp, key+others, parquetTags(key, t)))
}

// parquetTags returns the tags without which parquet-go refuses a collection of
// collections or of pointers.
func parquetTags(key string, t *schema.Type) string {
	switch {
	case t.Kind == schema.List && t.Elem.Kind == schema.List:
		return fmt.Sprintf(`parquet:"%s,list" parquet-element:",list"`, key)
	case t.Kind == schema.List && t.Elem.Kind == schema.Optional:
		return fmt.Sprintf(`parquet:"%s,list" parquet-element:",optional"`, key)
	case t.Kind == schema.Map && t.Elem.Kind == schema.List:
		return fmt.Sprintf(`parquet:"%s" parquet-value:",list"`, key)
	}
	return fmt.Sprintf(`parquet:"%s"`, key)
}
