package sample

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"serbench/internal/schema"
)

// objects are the JSON objects found at one place, by key.
type objects struct {
	count   int
	entries int
	keys    []string // in order of appearance
	values  map[string][]string
}

func tabulate(values []string) *objects {
	o := &objects{values: map[string][]string{}}
	o.add(values)
	return o
}

func (o *objects) add(values []string) {
	o.count += len(values)
	for _, v := range values {
		gjson.Parse(v).ForEach(func(key, value gjson.Result) bool {
			if o.values[key.Str] == nil {
				o.keys = append(o.keys, key.Str)
			}
			o.values[key.Str] = append(o.values[key.Str], value.Raw)
			o.entries++
			return true
		})
	}
}

// density is the share of the keys that an average object has.
func (o *objects) density() float64 {
	return float64(o.entries) / float64(o.count) / float64(len(o.keys))
}

// fitStruct reports whether a struct could hold the objects.
func (o *objects) fitStruct() bool {
	return len(o.keys) > 0 && len(o.keys) <= MaxColumns &&
		!slices.ContainsFunc(o.keys, func(key string) bool { return !schema.FitsTag(key) })
}

// dataKey matches the keys that are data and not names: numbers, dates, addresses,
// UUIDs and hashes, numbered ids, paths and URLs, and e-mail addresses.
var dataKey = regexp.MustCompile(`^\d[\d.:/T Z+-]*$|^[0-9a-fA-F-]{16,}$|^\w*[-_:]?\d{4,}$|^\S*\w/\S{3,}$|^/|^\S+@\S+\.\w+$`)

// isMap guesses whether the objects are maps. Either answer loses nothing; the
// right one gives the type that the data's owner would have written.
func (o *objects) isMap() bool {
	if !o.fitStruct() {
		return true
	}
	var all []string
	dataKeys, commonest := 0, 0
	for _, key := range o.keys {
		if dataKey.MatchString(key) {
			dataKeys++
		}
		commonest = max(commonest, len(o.values[key]))
		all = append(all, o.values[key]...)
	}
	if 2*dataKeys > len(o.keys) {
		return true
	}

	all, kind, _ := survey(all)
	switch {
	case len(o.keys) >= 200 && o.density() < 0.02 && o.entries < 2*len(o.keys): // hardly a key recurs
		return true
	case kind == 0 || len(o.keys) < 10:
		return false
	case o.density() < 0.2 && 10*commonest < 9*o.count: // each object has keys of its own
		return true
	case kind == '{': // many members of one shape
		members := tabulate(all)
		return len(members.keys) > 0 && members.density() >= 0.3
	}
	return o.count == 1 && len(o.keys) >= 100
}

// A link is a field through which objects hold more of their own kind.
type link struct {
	route    []byte // the arrays ('[') and maps ('{') on the way
	followed int    // how many of the field's values have been merged
	nullable bool   // some route ends in null
	broken   bool   // some value doesn't follow the route
}

// follow returns the objects at the end of the route from values.
func (l *link) follow(values []string) []string {
	for step := 0; ; step++ {
		want := byte('{')
		if step < len(l.route) {
			want = l.route[step]
		}
		rest, kind, nullable := survey(values)
		switch {
		case len(rest) > 0 && kind != want:
			l.broken = true
			return nil
		case step == len(l.route):
			l.nullable = l.nullable || nullable
			return rest
		}
		values = children(rest)
	}
}

// typeAround returns the type of the field, given that of the objects.
func (l *link) typeAround(t *schema.Type) *schema.Type {
	if l.broken {
		return schema.Basic(schema.Any, 0)
	}
	if l.nullable || len(l.route) == 0 {
		t = schema.OptionalOf(t)
	}
	for _, step := range slices.Backward(l.route) {
		if step == '[' {
			t = schema.ListOf(t)
		} else {
			t = schema.MapOf(schema.Basic(schema.String, 0), t)
		}
	}
	return t
}

// mergeDescendants finds the fields that make the objects a tree, and adds all the
// objects below them, so that one recursive struct describes every level.
func (o *objects) mergeDescendants() map[string]*link {
	links := map[string]*link{}
	for grew := true; grew; {
		grew = false
		for i := 0; i < len(o.keys) && i < MaxColumns; i++ {
			key := o.keys[i]
			if links[key] == nil {
				links[key] = o.linkAt(key)
			}
			for l := links[key]; l != nil && l.followed < len(o.values[key]); grew = true {
				fresh := o.values[key][l.followed:]
				l.followed = len(o.values[key])
				o.add(l.follow(fresh))
			}
		}
	}
	return links
}

// linkAt returns a link if key leads to objects that are much like these, and
// that have the same key leading on in the same way.
func (o *objects) linkAt(key string) *link {
	l := new(link)
	values, kind, _ := survey(o.values[key])
	var below *objects
	for ; kind == '[' || kind == '{'; values, kind, _ = survey(children(values)) {
		if kind == '{' {
			if below = tabulate(values); !below.isMap() {
				break
			}
		}
		l.route = append(l.route, kind)
	}
	if kind != '{' || below.values[key] == nil {
		return nil
	}
	shared := 0
	for _, k := range below.keys {
		if o.values[k] != nil {
			shared++
		}
	}
	if l.follow(below.values[key]); l.broken || 2*shared < min(len(o.keys), len(below.keys)) {
		return nil
	}
	return l
}
