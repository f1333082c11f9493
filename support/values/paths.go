package values

import (
	"cmp"
	"reflect"
	"strings"
)

// WholeRecord is the path of a record itself.
const WholeRecord = "(record)"

// Path turns steps such as ".Lines[].SKU" into the name of a place.
func Path(steps string) string { return cmp.Or(strings.TrimPrefix(steps, "."), WholeRecord) }

// Step returns a Go field's part of a path. The fields of an unexported embedded struct
// are named as promoted. If the records are messages, so are a oneof's, and all go by
// their names in the .proto file.
func (m Model) Step(f reflect.StructField) string {
	switch {
	case f.Anonymous && !f.IsExported():
		return ""
	case m.Messages == nil:
		return "." + f.Name
	case f.Tag.Get("protobuf_oneof") != "":
		return ""
	}
	return "." + cmp.Or(ProtoName(f), f.Name)
}

// ProtoName returns the name that a generated Go field has in its .proto file, or "".
func ProtoName(f reflect.StructField) string {
	for option := range strings.SplitSeq(f.Tag.Get("protobuf"), ",") {
		if name, ok := strings.CutPrefix(option, "name="); ok {
			return name
		}
	}
	return ""
}

// Within reports whether path is outer, or a place inside it.
func Within(path, outer string) bool {
	rest, found := strings.CutPrefix(path, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
