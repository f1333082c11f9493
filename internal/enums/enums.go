// Package enums follows a type's named constants from one version to the next. Stored bytes hold a
// constant's value, so they change their meaning if that is given to another name.
package enums

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"serbench/worker/protocol"
)

// Constants holds the value of each constant as text, by its name, and those by the import path and
// name of their type. Exports save it.
type Constants map[string]map[string]string

// Values returns the values alone, in order.
func (c Constants) Values() map[string][]string {
	all := map[string][]string{}
	for typ, named := range c {
		all[typ] = slices.Sorted(maps.Values(named))
	}
	return all
}

// Digest differs between two sets of values. It is "" if there are none.
func (c Constants) Digest() string {
	if len(c) == 0 {
		return ""
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, c))) // which prints a map in order
}

// Renumbered returns what each of the old values stands for now, where that is another value, and
// says so in words.
func Renumbered(old, current Constants) (moved protocol.Renumbering, words []string) {
	moved = protocol.Renumbering{}
	for _, typ := range slices.Sorted(maps.Keys(current)) {
		was, is := predecessor(typ, old, current), current[typ]
		for _, name := range slices.Sorted(maps.Keys(was)) {
			now, remains := is[name]
			if !remains || keepsMeaning(was[name], was, is) || isBound(name, was) {
				continue
			}
			if moved[typ] == nil {
				moved[typ] = map[string]string{}
			}
			moved[typ][was[name]] = now
			words = append(words, fmt.Sprintf("the constant %s was %s and is now %s", name, spell(was[name]), spell(now)))
		}
	}
	return moved, words
}

// predecessor returns the old constants of a type, which may have been renamed or moved.
func predecessor(typ string, old, current Constants) (best map[string]string) {
	if was, ok := old[typ]; ok {
		return was
	}
	most := 0
	for _, other := range slices.Sorted(maps.Keys(old)) {
		shared := 0
		for name := range old[other] {
			if _, ok := current[typ][name]; ok {
				shared++
			}
		}
		if current[other] == nil && shared > most {
			best, most = old[other], shared
		}
	}
	return best
}

// keepsMeaning reports whether one of the names that a value had still has it. The others were
// aliases, such as a default.
func keepsMeaning(value string, was, is map[string]string) bool {
	for name, old := range was {
		if now, ok := is[name]; ok && old == value && now == value {
			return true
		}
	}
	return false
}

var boundName = regexp.MustCompile(`^(Num|Max|Last|Count)[A-Z]|(Count|Max|Last|End|Sentinel)$`)

// isBound reports whether a constant only marks the end of the others, and so moves when one is added.
func isBound(name string, all map[string]string) bool {
	own, err := strconv.Atoi(all[name])
	for _, value := range all {
		if n, _ := strconv.Atoi(value); n > own {
			return false
		}
	}
	return err == nil && boundName.MatchString(name)
}

func spell(value string) string {
	if _, err := strconv.ParseInt(value, 10, 64); err == nil {
		return value
	}
	return strconv.Quote(value)
}
