package sample

import (
	"go/token"
	"slices"
	"strings"
	"unicode"

	"serbench/internal/schema"
)

// structs declares the structs of an inferred type. A user's key reaches Go source
// only as a tag that [schema.FitsTag] allows, or reduced to letters and digits.
type structs struct {
	pkg       string
	libraries schema.Libraries
	names     schema.Namespace
	fields    int // in all of them
}

// A declaration is a struct that is being given its fields.
type declaration struct {
	*schema.Type
	names schema.Namespace
	all   *structs
}

func (s *structs) declare(name string) *declaration {
	name = s.names.Claim(name)
	d := &declaration{Type: &schema.Type{Kind: schema.Struct, Go: schema.Qualify(s.pkg, name), Declared: name}, all: s}
	// Generators add these methods, and a field can't share a method's name.
	for _, method := range s.libraries.Reserved {
		d.names.Claim(method)
	}
	for _, c := range slices.Concat(schema.Conventions(), s.libraries.Conventions) {
		d.names.Claim(c.Marshal)
		d.names.Claim(c.Unmarshal)
	}
	return d
}

// name returns a new field name for a key.
func (d *declaration) name(key string) string {
	if len(key) > 1 && (key[0] == '+' || key[0] == '-') && unicode.IsDigit(rune(key[1])) {
		key = map[byte]string{'+': "plus ", '-': "minus "}[key[0]] + key[1:]
	}
	var name []rune
	for _, word := range schema.Words(key) {
		runes := []rune(strings.ToLower(word))
		if upper := strings.ToUpper(word); slices.Contains(strings.Fields("ID UID UUID URL URI API HTTP IP JSON HTML SQL CPU SKU"), upper) {
			runes = []rune(upper)
		}
		runes[0] = unicode.ToUpper(runes[0])
		name = append(name, runes...)
	}
	text := string(name[:min(len(name), 60)])
	switch {
	case !token.IsIdentifier("X" + text), text == "":
		text = "Field"
	case !token.IsExported(text):
		text = "X" + text
	}
	return d.names.Claim(text)
}

// add gives the struct a field, with the same key in every self-describing format.
func (d *declaration) add(name, key string, t *schema.Type, omit schema.Omit) {
	d.Fields = append(d.Fields, schema.Field{Name: name, Type: t, Tag: d.all.libraries.FieldTag(key, t, omit)})
	d.all.fields++
}

// singular names the elements of a collection.
func singular(name string) string {
	endsIn := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(strings.ToLower(name), word) })
	}
	switch {
	case endsIn("series", "species", "news", "alias", "canvas", "bias"):
	case endsIn("cookies", "movies", "caches"):
		return strings.TrimSuffix(name, "s")
	case endsIn("sses", "xes", "ches", "shes", "statuses", "aliases"):
		return strings.TrimSuffix(name, "es")
	case len(name) > 4 && strings.HasSuffix(name, "ies"):
		return strings.TrimSuffix(name, "ies") + "y"
	case len(name) > 3 && strings.HasSuffix(name, "s") && !strings.ContainsAny(name[len(name)-2:len(name)-1], "sui"):
		return strings.TrimSuffix(name, "s")
	}
	return name
}
