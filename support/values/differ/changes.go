// Package differ compares what a library returned with what it was given.
//
// reflect.DeepEqual would only say that they differ, and nearly every library changes something, such as
// nil for an empty slice. So each difference gets a path and a kind, and each kind either loses information
// or changes only the value's Go form. Differences are counted by record, with one example each.
package differ

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
)

// A Change is one way in which decoded values differ from the originals.
type Change struct {
	Path    string
	Kind    string
	Lossy   bool
	Records int
	// Was and Got are an example from the first of those records, whose number from 1 up is Record.
	Was, Got string
	Record   int
}

// A kind is a class of difference. docs/verification.md lists them.
type kind struct {
	name  string
	lossy bool
}

// The names of the kinds that other packages treat specially.
const (
	ZoneName        = "zone-name" // a time keeps its instant and offset, and loses the name of its zone
	Dropped         = "dropped"
	TimePrecision   = "time-precision"
	NumberPrecision = "number-precision"
	NegativeZero    = "negative-zero"
	OtherType       = "type" // an interface holds a value of another type, which is not the same value
)

var (
	emptyToNil     = kind{"empty-to-nil", false}
	nilToEmpty     = kind{"nil-to-empty", false}
	dynamicType    = kind{"dynamic-type", false}
	timeZone       = kind{"time-zone", false}
	zoneName       = kind{ZoneName, false}
	representation = kind{"representation", false}

	timePrecision   = kind{TimePrecision, true}
	numberPrecision = kind{NumberPrecision, true}
	negativeZero    = kind{NegativeZero, true}
	pointerToNil    = kind{"pointer-to-nil", true}
	nilToValue      = kind{"nil-to-value", true}
	dropped         = kind{Dropped, true}
	length          = kind{"length", true}
	mapKey          = kind{"map-key", true}
	otherType       = kind{OtherType, true}
	otherValue      = kind{"value", true}
)

// A Comparer collects the changes over many records.
type Comparer struct {
	Model values.Model
	// Tag is the struct tag that the library reads. A field that it marks
	// with "-" was left out on purpose.
	Tag string
	// WithHidden compares the exported fields that are tagged json:"-" too.
	WithHidden bool
	// Only, if set, chooses the fields to compare, in place of Tag and WithHidden.
	Only func(f reflect.StructField) bool
	// IgnoresJSONSpelling passes over two strings that spell the same JSON object, as when a type keeps its input.
	IgnoresJSONSpelling bool
	// Ignores, if set, chooses types whose values are not compared.
	Ignores func(t reflect.Type) bool
	// Accepts, if set, chooses differences that are not reported. inAny is set inside an interface.
	Accepts func(path, kind string, inAny bool) bool

	record  int
	path    []string
	structs []openStruct
	inAny   int // how many interfaces enclose the current value
	types   map[reflect.Type]*typeInfo

	reports int // differences seen so far, counting repeats
	losses  int // the lossy ones among them
	found   map[place]*finding
}

// An openStruct is a struct being compared, and the length of the path to it.
type openStruct struct {
	typ   reflect.Type
	depth int
}

type place struct {
	path string
	kind kind
}

type finding struct {
	Change
	last int // record
}

// Compare notes how got differs from was. Both point to one record.
func Compare[T any](c *Comparer, was, got *T) {
	c.Values(reflect.ValueOf(was).Elem(), reflect.ValueOf(got).Elem())
}

// Values is [Compare] for records whose type is only known at run time.
func (c *Comparer) Values(was, got reflect.Value) {
	c.record++
	c.compare(was, got)
}

// Slices compares two slices record by record.
func Slices[T any](c *Comparer, was, got *[]T) {
	for i := range min(len(*was), len(*got)) {
		Compare(c, &(*was)[i], &(*got)[i])
	}
	if len(*was) != len(*got) {
		c.record++
		c.report(length, reflect.ValueOf(len(*was)), reflect.ValueOf(len(*got)))
	}
}

// Losses counts the lossy differences so far, repeats included.
func (c *Comparer) Losses() int { return c.losses }

// Changes returns what was found, losses first.
func (c *Comparer) Changes() []Change {
	var changes []Change
	for _, f := range c.found {
		changes = append(changes, f.Change)
	}
	slices.SortFunc(changes, func(a, b Change) int {
		if a.Lossy != b.Lossy {
			if a.Lossy {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.Records, a.Records), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind))
	})
	return changes
}

// Take returns the [Comparer.Changes], and forgets them.
func (c *Comparer) Take() []Change {
	changes := c.Changes()
	clear(c.found)
	return changes
}

// report notes a difference at the current path.
func (c *Comparer) report(k kind, was, got reflect.Value) {
	at := place{values.Path(strings.Join(c.path, "")), k}
	if c.Accepts != nil && c.Accepts(at.path, k.name, c.inAny > 0) {
		return
	}
	c.reports++
	if k.lossy {
		c.losses++
	}
	f := c.found[at]
	if f == nil {
		if c.found == nil {
			c.found = map[place]*finding{}
		}
		f = &finding{Change: Change{Path: at.path, Kind: k.name, Lossy: k.lossy, Record: c.record}}
		c.found[at] = f
	}
	if f.last != c.record {
		f.last = c.record
		f.Records++
	}
	if f.Record == c.record {
		// Maps come in random order; taking the least keeps the example stable.
		if w, g := c.examples(was, got); f.Was == "" || w < f.Was {
			f.Was, f.Got = w, g
		}
	}
}

// below compares two values one step further along the path. Steps inside an
// interface are not recorded, as they are no part of the type.
func (c *Comparer) below(step string, was, got reflect.Value) {
	if c.inAny > 0 {
		c.compare(was, got)
		return
	}
	c.path = append(c.path, step)
	c.compare(was, got)
	c.path = c.path[:len(c.path)-1]
}
