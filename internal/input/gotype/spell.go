package gotype

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/schema"
)

// Render spells the types that have no name and no fields, given how to spell the
// empty interface and each part.
func Render(t types.Type, empty string, part func(types.Type) string) (text string, ok bool) {
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return "unsafe.Pointer", true
		}
		return types.Typ[t.Kind()].Name(), true // byte is uint8
	case *types.Pointer:
		return "*" + part(t.Elem()), true
	case *types.Slice:
		return "[]" + part(t.Elem()), true
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), part(t.Elem())), true
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", part(t.Key()), part(t.Elem())), true
	case *types.Interface:
		return empty, t.Empty()
	}
	return "", false
}

// reflected spells t as package reflect does in the arguments of a generic type.
// Equal types are spelled alike.
func reflected(t types.Type) string {
	t = types.Unalias(t)
	if text, ok := Render(t, "interface {}", reflected); ok {
		return text
	}
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name() + reflectedArgs(named)
	}
	return types.TypeString(t, nil)
}

func reflectedArgs(t *types.Named) string { return arguments(t, ",", reflected) }

func arguments(t *types.Named, separator string, spell func(types.Type) string) string {
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, spell(arg))
	}
	if len(args) == 0 {
		return ""
	}
	return "[" + strings.Join(args, separator) + "]"
}

// Qualified spells t with every package marked.
func Qualified(t types.Type) string {
	text := types.TypeString(t, func(p *types.Package) string { return schema.Qualify(p.Path(), "") })
	return strings.ReplaceAll(text, schema.Qualify("", ".")[1:], schema.Qualify("", "")[1:])
}

// spell returns t as generated code spells it, and whether it is sealed.
func (l *Loader) spell(t types.Type) (text string, sealed bool) {
	t = types.Unalias(t)
	part := func(t types.Type) string {
		text, partSealed := l.spell(t)
		sealed = sealed || partSealed
		return text
	}
	if text, ok := Render(t, "any", part); ok {
		if text == "[]uint8" {
			text = "[]byte"
		}
		return text, sealed
	}

	open := true
	switch t := t.(type) {
	case *types.Named:
		obj := t.Obj()
		if obj.Pkg() == nil {
			return obj.Name(), false
		}
		open = obj.Exported() && CanImport(l.scratch.Module, obj.Pkg().Path())
		text = schema.Qualify(obj.Pkg().Path(), obj.Name()) + arguments(t, ", ", part)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			f := t.Field(i)
			field := part(f.Type())
			if open = open && f.Exported(); !f.Embedded() {
				field = f.Name() + " " + field
			} else {
				open = open && strings.Contains(field, f.Name()) // an alias would rename the field
			}
			if t.Tag(i) != "" {
				field += " " + strconv.Quote(t.Tag(i))
			}
			fields = append(fields, field)
		}
		text = "struct{" + strings.Join(fields, "; ") + "}"
	default:
		return Qualified(t), false
	}
	if open && !sealed {
		return text, false
	}
	if alias, ok := l.alias(t); ok {
		return alias, false
	}
	return text, true
}

// CanImport applies Go's rule on internal packages.
func CanImport(from, path string) bool {
	at := strings.LastIndex("/"+path+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(from+"/", path[:at])
}

// canSpell reports whether code in pkg could write out t.
func canSpell(pkg *types.Package, t types.Type) bool {
	can := true
	part := func(t types.Type) string {
		can = can && canSpell(pkg, t)
		return ""
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		obj := t.Obj()
		can = obj.Pkg() == nil || obj.Pkg().Path() == pkg.Path() ||
			obj.Exported() && CanImport(pkg.Path(), obj.Pkg().Path()) &&
				slices.ContainsFunc(pkg.Imports(), func(p *types.Package) bool { return p.Path() == obj.Pkg().Path() })
		arguments(t, "", part)
	case *types.Struct:
		for f := range t.Fields() {
			can = can && (f.Exported() || f.Pkg().Path() == pkg.Path())
			part(f.Type())
		}
	default:
		Render(t, "", part)
	}
	return can
}
