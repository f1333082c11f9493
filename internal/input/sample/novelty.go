package sample

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"serbench/worker/records"
)

// This file tells whether a record shows anything that bears on the type, and that no
// record before it did. It sees every record, so it has to be quick.

// traits is a set of the things about a value that inference goes by.
type traits uint32

const (
	isNull traits = 1 << iota
	isBool
	isText
	isTime
	isArray
	isObject
	isNumber
	isZero
	notInt64
	notUint64
	notFloat
	isMissing    // a cell holds a word for no value
	firstReading // and one more for each of the other [readings] that takes a cell
)

// add reports whether t has gained a trait.
func (t *traits) add(more traits) bool {
	gained := more&^*t != 0
	*t |= more
	return gained
}

func numberTraits(n string) traits {
	t := isNumber
	whole := !strings.ContainsAny(n, ".eE") && n != "-0"
	if strings.Trim(n, "-0.") == "" {
		t |= isZero
	}
	if !whole || n[0] == '-' {
		t |= notUint64
	}
	if !whole {
		t |= notInt64
	}
	if len(n) <= 15 && !strings.ContainsAny(n, "eE") {
		return t
	}
	if _, err := strconv.ParseInt(n, 10, 64); err != nil {
		t |= notInt64
	}
	if _, err := strconv.ParseUint(n, 10, 64); err != nil {
		t |= notUint64
	}
	if !records.FitsFloat(n) {
		t |= notFloat
	}
	return t
}

// A place is what has been found at one path in JSON records.
type place struct {
	traits   traits
	members  map[string]*place
	children *place // the elements of arrays, and the members whose keys are data

	objects int // how many have been here
	always  int // how many of the members all of those had
	inARow  int // of a member: how many of the first objects had it
}

// jsonNovelty finds the novel ones among JSON records.
type jsonNovelty struct {
	root   place
	places int
}

// mostPlaces bounds the memory for a file whose paths never repeat.
const mostPlaces = 200_000

func (n *jsonNovelty) isNovel(record string) bool { return n.visit(&n.root, gjson.Parse(record)) }

func (n *jsonNovelty) visit(p *place, v gjson.Result) (novel bool) {
	switch v.Type {
	case gjson.Null:
		return p.traits.add(isNull)
	case gjson.True:
		return p.traits.add(isBool)
	case gjson.False:
		return p.traits.add(isBool | isZero)
	case gjson.Number:
		return p.traits.add(numberTraits(v.Raw))
	case gjson.String:
		switch {
		case v.Str == "":
			return p.traits.add(isText | isZero)
		case p.traits&isText == 0 && isTimestamp(strings.Trim(v.Raw, `"`)):
			return p.traits.add(isTime)
		}
		return p.traits.add(isText)
	}

	kind, children, present := isArray, 0, 0
	if v.IsObject() {
		kind = isObject
	}
	v.ForEach(func(key, child gjson.Result) bool {
		children++
		at := n.child(p, key)
		if at != p.children && at.inARow == p.objects {
			at.inARow++
			present++
		}
		novel = at != nil && n.visit(at, child) || novel
		return true
	})
	if kind == isObject {
		novel = novel || present < p.always // a member is absent for the first time
		p.objects, p.always = p.objects+1, present
	}
	if children == 0 {
		kind |= isZero
	}
	return p.traits.add(kind) || novel
}

// child returns the place for a member or an element of p, or nil if there are too many.
func (n *jsonNovelty) child(p *place, key gjson.Result) *place {
	isMember := key.Type == gjson.String
	if at := p.members[key.Str]; isMember && at != nil {
		return at
	}
	// A struct may have a few keys that look like data.
	const few = 50
	if n.places < mostPlaces && isMember && len(p.members) <= MaxColumns && (len(p.members) < few || !looksLikeData(key.Str)) {
		if p.members == nil {
			p.members = map[string]*place{}
		}
		n.places++
		p.members[strings.Clone(key.Str)] = new(place)
		return p.members[key.Str]
	}
	if p.children == nil && n.places < mostPlaces {
		n.places++
		p.children = new(place)
	}
	return p.children
}

func looksLikeData(key string) bool {
	return strings.ContainsAny(key, "0123456789/@") && dataKey.MatchString(key)
}

// tableNovelty finds the novel ones among the rows of a table.
type tableNovelty struct {
	nulls   []string
	columns []cellKinds
}

// cellKinds is what has been found in one column.
type cellKinds struct {
	kinds    map[traits]bool
	patterns map[string]bool // of the cells whose kind is known
	isText   bool
}

func (n *tableNovelty) isNovel(r row) (novel bool) {
	var pattern []byte
	for len(n.columns) < min(len(r.cells), MaxColumns) {
		n.columns = append(n.columns, cellKinds{kinds: map[traits]bool{}, patterns: map[string]bool{}})
	}
	for i := range n.columns {
		c, cell := &n.columns[i], ""
		if i < len(r.cells) && !slices.Contains(n.nulls, strings.TrimSpace(r.cells[i])) {
			cell = strings.TrimSpace(r.cells[i])
		}
		if c.isText && cell != "" {
			continue
		}
		if pattern = appendPattern(pattern[:0], cell); c.patterns[string(pattern)] {
			continue
		}
		if len(c.patterns) < 1000 {
			c.patterns[string(pattern)] = true
		}
		kind := cellTraits(cell)
		novel = novel || !c.kinds[kind]
		c.kinds[kind], c.isText = true, c.isText || kind == isText
	}
	return novel
}

// appendPattern spells a cell so that those which are read alike are spelled alike. Reading
// every cell in every way would take a hundred times as long.
func appendPattern(to []byte, cell string) []byte {
	for len(cell) > 0 {
		digits := 0
		for digits < len(cell) && '0' <= cell[digits] && cell[digits] <= '9' {
			digits++
		}
		run := cell[:max(digits, 1)]
		cell = cell[len(run):]
		switch {
		case digits == 0:
			to = append(to, run...)
		case digits > 15: // where it may no longer fit a type
			to = append(to, run[0], run[1], byte(min(digits, 127)))
		case digits == 2 && run > "12": // no month
			to = append(to, 'd')
		case run[0] == '0':
			to = append(to, '0', byte(digits))
		default:
			to = append(to, '1', byte(digits))
		}
	}
	return to
}

func cellTraits(cell string) (t traits) {
	switch {
	case cell == "":
		return isNull
	case isMarker(cell):
		return isMissing
	}
	for i, r := range readings() {
		if value, ok := r.parse(negative.ReplaceAllString(cell, "-$1$2")); ok {
			if t |= firstReading << i; r.what == "numbers" {
				t |= numberTraits(value) &^ isZero
			}
		}
	}
	return cmp.Or(t, isText)
}
