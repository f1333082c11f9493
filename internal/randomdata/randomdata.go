// Package randomdata makes random JSON shapes and Go types for property tests.
package randomdata

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// JSON picks a shape of at most the given depth, and returns a function that
// makes values of it.
func JSON(rng *rand.Rand, depth int) func() string {
	oneOf := func(values ...string) func() string { return func() string { return pick(rng, values...) } }
	kinds := 14
	if depth == 0 {
		kinds = 6
	}
	switch rng.IntN(kinds) {
	case 0:
		return oneOf("true", "false")
	case 1:
		return oneOf("0", "-1", "7", "4294967296", "-9007199254740992")
	case 2:
		return oneOf("0.5", "3", "-1e-7", "0.30000000000000004", "0")
	case 3, 4:
		return oneOf(`""`, `"a"`, `"\"\\\n\u0000<>"`, `"日本語 🙂"`, `"007"`)
	case 5:
		return oneOf(`"2024-03-01T12:00:00Z"`, `"1999-12-31T23:59:59-04:00"`)
	case 6: // nullable
		value := JSON(rng, depth-1)
		return func() string { return pick(rng, value, value, oneOf("null"))() }
	case 7: // of two shapes
		a, b := JSON(rng, depth-1), JSON(rng, depth-1)
		return func() string { return pick(rng, a, b)() }
	case 8, 9:
		elem := JSON(rng, depth-1)
		return func() string { return "[" + repeat(rng.IntN(4), func(int) string { return elem() }) + "]" }
	case 10: // a map
		elem := JSON(rng, depth-1)
		return func() string {
			return "{" + repeat(rng.IntN(3), func(i int) string { return fmt.Sprintf(`"%d%d":%s`, 1+i, rng.IntN(99), elem()) }) + "}"
		}
	}
	return object(rng, depth)
}

// object makes a struct, which may be a tree.
func object(rng *rand.Rand, depth int) func() string {
	keys := strings.Fields(`id ID _id name type string reset value size get_id +1 a.b $ref dc:title 100% 名前 entry nil_element kind`)
	if rng.IntN(8) == 0 {
		keys[0] = pick(rng, "", "a,b", "-", "`", "\x1b[2J", " x", `"`)
	}
	rng.Shuffle(len(keys)-1, func(i, j int) { keys[i+1], keys[j+1] = keys[j+1], keys[i+1] })
	keys = keys[:1+rng.IntN(5)]
	values, optional := make([]func() string, len(keys)), rng.IntN(len(keys)+1)
	for i := range values {
		values[i] = JSON(rng, depth-1)
	}
	isTree := rng.IntN(5) == 0

	var node func(level int) string
	node = func(level int) string {
		var members []string
		for i, key := range keys {
			if quoted, _ := json.Marshal(key); i < optional || rng.IntN(3) > 0 {
				members = append(members, string(quoted)+":"+values[i]())
			}
		}
		if isTree && level < 3 {
			members = append(members, `"children":[`+repeat(rng.IntN(3), func(int) string { return node(level + 1) })+"]")
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	return func() string { return node(0) }
}

func repeat(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// GoTypes returns the source of a package with n random types, and a struct All
// that has a field of each. Every format can express them.
func GoTypes(rng *rand.Rand, pkg string, n int) string {
	var named []string
	var expr func(depth int) string
	expr = func(depth int) string {
		kinds := 9
		if depth == 0 {
			kinds = 4
		}
		switch kind := rng.IntN(kinds); {
		case kind == 0 && len(named) > 0:
			return pick(rng, named...)
		case kind < 4:
			return pick(rng, strings.Fields("bool int int8 int16 int32 int64 uint uint16 uint32 uint64 float32 float64 string string []byte time.Duration")...)
		case kind == 4:
			return "[]" + expr(depth-1)
		case kind == 5:
			return fmt.Sprintf("[%d]%s", 1+rng.IntN(3), expr(depth-1))
		case kind == 6:
			return "map[string]" + expr(depth-1)
		case kind == 7:
			return "*" + expr(0)
		}
		return fmt.Sprintf("struct{ A %s; B %s }", expr(depth-1), expr(depth-1))
	}

	var out, all strings.Builder
	fmt.Fprintf(&out, "package %s\n\nimport \"time\"\n\nvar _ time.Time\n", pkg)
	for i := range n {
		name, body := fmt.Sprint(pick(rng, "T", "t"), i), expr(3)
		if strings.HasPrefix(body, "*") || rng.IntN(2) == 0 {
			body = fmt.Sprintf("struct{ V %s; W %s; Next *%s }", body, expr(2), name)
		}
		fmt.Fprintf(&out, "\ntype %s %s\n", name, body)
		fmt.Fprintf(&all, "\tF%d %s\n", i, name)
		named = append(named, name)
	}
	return out.String() + "\ntype All struct {\n" + all.String() + "}\n"
}
